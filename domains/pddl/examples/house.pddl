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

;@ gloss In(r) "I am in the {r}" "I am not in the {r}"
;@ gloss Door(from, to) "a door leads from the {from} to the {to}"
;@ gloss Locked(r) "the {r} is locked" "the {r} is not locked"
;@ gloss Key-in(r) "the key is in the {r}" "the key is not in the {r}"
;@ gloss Have-key() "I have the key" "I do not have the key"
;@ gloss IsRoom(r) "the {r} is a room"
;@ gloss Initially(p) "at the start, {p}" "it was not so at the start that {p}"
;@ gloss Untouched(p) "I have not changed whether {p}" "I may have changed whether {p}"
;@ gloss walk(?from, to) "walk to the {to}"
;@ gloss search(r) "search the {r}"
;@ gloss take-key(?r) "take the key"
;@ gloss unlock(?from, to) "unlock the {to}"
;@ gloss pursue(In(r)) "get into the {r}"
