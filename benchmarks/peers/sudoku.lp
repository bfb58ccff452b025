n(1..9).
box(R, C, (R - 1) / 3 * 3 + (C - 1) / 3) :- n(R), n(C).
1 { at(R, C, D) : n(D) } 1 :- n(R), n(C).
:- n(R), n(D), not 1 { at(R, C, D) } 1.
:- n(C), n(D), not 1 { at(R, C, D) } 1.
:- B = 0..8, n(D), not 1 { at(R, C, D) : box(R, C, B) } 1.
#show at/3.
