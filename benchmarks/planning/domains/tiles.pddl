; The sliding puzzle.
(define (domain tiles) (:requirements :strips :typing) (:types tile cell)
  (:predicates (beside ?a ?b - cell) (at ?t - tile ?a - cell) (gap ?a - cell))
  (:action slide :parameters (?t - tile ?a ?b - cell)
    :precondition (and (at ?t ?a) (gap ?b) (beside ?a ?b))
    :effect (and (at ?t ?b) (gap ?a) (not (at ?t ?a)) (not (gap ?b)))))
