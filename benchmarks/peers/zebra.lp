house(1..5).
kind(colour, (red; green; ivory; yellow; blue)).
kind(nation, (english; spanish; ukrainian; norwegian; japanese)).
kind(pet, (dog; snails; fox; horse; zebra)).
kind(drink, (coffee; tea; milk; juice; water)).
kind(smoke, (old_gold; kools; chesterfields; lucky_strike; parliaments)).
1 { at(T, H) : house(H) } 1 :- kind(_, T).
:- kind(K, _), house(H), not 1 { at(T, H) : kind(K, T) } 1.

same(english, red; spanish, dog; coffee, green; ukrainian, tea; old_gold, snails).
same(kools, yellow; lucky_strike, juice; japanese, parliaments).
next(chesterfields, fox; kools, horse; norwegian, blue).
at(milk, 3; norwegian, 1).
:- same(A, B), at(A, H), not at(B, H).
:- next(A, B), at(A, H), not at(B, H - 1), not at(B, H + 1).
:- at(ivory, H), not at(green, H + 1).

#show.
#show zebra(H) : at(zebra, H).
#show water(H) : at(water, H).
