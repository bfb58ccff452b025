; A mower has to pass over every patch of a lawn.
(define (domain mowing) (:requirements :strips :typing) (:types cell)
  (:predicates (beside ?a ?b - cell) (at ?a - cell) (mown ?a - cell))
  (:action mow :parameters (?a ?b - cell)
    :precondition (and (at ?a) (beside ?a ?b))
    :effect (and (at ?b) (mown ?b) (not (at ?a)))))
