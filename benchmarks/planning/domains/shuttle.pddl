; Riders get on and off wherever a shuttle opens its doors. Rivals will not share it.
(define (domain shuttle) (:requirements :adl) (:types rider stop)
  (:predicates (from ?r - rider ?s - stop) (to ?r - rider ?s - stop) (rivals ?r ?q - rider)
    (at ?s - stop) (riding ?r - rider) (home ?r - rider))
  (:action go :parameters (?a ?b - stop)
    :precondition (and (at ?a) (not (= ?a ?b)))
    :effect (and (at ?b) (not (at ?a))))
  (:action open :parameters (?s - stop)
    :precondition (and (at ?s)
      (forall (?r ?q - rider)
        (imply (and (rivals ?r ?q) (from ?r ?s) (riding ?q)) (or (home ?r) (to ?q ?s)))))
    :effect (forall (?r - rider) (and
      (when (and (from ?r ?s) (not (home ?r))) (riding ?r))
      (when (and (to ?r ?s) (riding ?r)) (and (home ?r) (not (riding ?r))))))))
