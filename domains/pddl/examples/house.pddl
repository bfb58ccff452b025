; Rooms, some of them locked, and a key that can be seen only from the room where it lies.
(define (domain house)
  (:requirements :strips :typing :negative-preconditions :contingent)
  (:types room)
  (:predicates (in ?r - room) (door ?from ?to - room) (locked ?r - room)
               (key-in ?r - room) (have-key))

  (:action walk
    :parameters (?from ?to - room)
    :precondition (and (in ?from) (door ?from ?to) (not (locked ?to)))
    :effect (and (in ?to) (not (in ?from))))

  (:action search
    :parameters (?r - room)
    :precondition (in ?r)
    :observe (key-in ?r))

  (:action take-key
    :parameters (?r - room)
    :precondition (and (in ?r) (key-in ?r))
    :effect (and (have-key) (not (key-in ?r))))

  (:action unlock
    :parameters (?from ?to - room)
    :precondition (and (in ?from) (door ?from ?to) (have-key))
    :effect (not (locked ?to))))
