"""Which instance beats which, and the limit on conflicts."""

import pytest

from kr.defaults.preferences import Preferences
from thinkaloud import InputError, LimitError, Limits, Mind, Truth

CASES = {
    "a proposition among the antecedents": """
        normally Bird(?x) => Flies(?x)
        normally {Bird(?x), Storm} &=> ~Flies(?x)
        Bird(a).  Storm.
        expect ~Flies(a).""",
    "facts set aside": """
        normally Bird => Flies
        normally Penguin => ~Flies
        Penguin => Bird.  Penguin.  Bird.
        expect ~Flies.""",
    "one individual": """
        normally Bird(?x) => Flies(?x)
        normally Penguin(opus) => ~Flies(opus)
        all(x)(Penguin(x) => Bird(x)).  Penguin(opus).
        expect ~Flies(opus).""",
    "a tighter bound": """
        normally {Age(?x, ?n), ?n >= 18} &=> Works(?x)
        normally {Age(?x, ?n), ?n > 66} &=> ~Works(?x)
        Age(ann, 30).  Age(bo, 70).
        expect Works(ann) and ~Works(bo).""",
    "either of two kinds": """
        normally {Cat(?x), Dog(?x)} v=> Tame(?x)
        normally Cat(?x) => ~Tame(?x)
        Cat(tom).
        expect ~Tame(tom).""",
    "a hierarchy that changes": """
        all(x, k, l)({Isa(x, k), Kind(k, l)} &=> Isa(x, l)).
        normally Isa(?x, mammal) => OnLand(?x)
        normally Isa(?x, whale) => ~OnLand(?x)
        Isa(willy, {whale, mammal}).
        expect unknown(OnLand(willy)).
        Kind(whale, mammal).
        expect ~OnLand(willy).
        perform disbelieve(Kind(whale, mammal))
        expect unknown(OnLand(willy)).""",
    "prefer against specificity": """
        normally birds: Bird(?x) => Flies(?x)
        normally penguins: Penguin(?x) => ~Flies(?x)
        all(x)(Penguin(x) => Bird(x)).  Penguin(opus).
        prefer birds to penguins
        expect Flies(opus).""",
    "through one that is abandoned or restated": """
        normally a: P
        normally b: Q
        normally c: ~P
        prefer a to b
        prefer b to c
        abandon b
        normally a: P and R
        expect P and R.""",
    "two ties that no one order breaks the wrong way": """
        normally a: P
        normally d: ~P
        normally c: Q
        normally b: ~Q
        prefer a to b
        prefer c to d
        expect unknown(P) and unknown(Q) and (P or Q).""",
    "a lottery": """
        normally Ticket(?t) => ~Wins(?t)
        Ticket({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}).
        or{Wins(1), Wins(2), Wins(3), Wins(4), Wins(5), Wins(6), Wins(7), Wins(8), Wins(9)}.
        expect unknown(Wins(1)) and nand{Wins(1), Wins(2)} and ~Wins(10).""",
    "a question about a stranger leaves no trace": """
        normally Seated(?x)
        nexists(_, 2, _)(x)(Seated(x): Seated(x)).
        Guest({a, b}).
        expect Seated(a) and unless(Seated(c)) and Seated(a).""",
    "time goes on": """
        normally {Holds(?f, ?t), ?t < 50} &=> Holds(?f, ?t + 1)
        Holds({lit, open}, 0).  Holds(open, 9).  ~Holds(open, 10).
        expect Holds(lit, 50) and Holds(open, 5) and unless(Holds(open, 11)).""",
}


@pytest.mark.parametrize("name", CASES)
def test_every_expect_holds(name):
    assert "expect" in CASES[name]
    Mind(CASES[name])


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("prefer hawks to doves", "this prefers hawks to doves to hawks"),
        ("prefer doves to doves", "cycle"),
        ("prefer dovs to hawks", "no default named dovs; did you mean doves?"),
        ("abandon owls", "name one with `normally owls: ...`"),
        ("normally 3", "expected a formula"),
        ("normally P => unless(Q(a))", "only an antecedent can test"),
        ("normally P => ActPlan(go(), noop())", "cannot conclude a plan"),
        ("normally Short([?head | ?rest])", "add an antecedent that binds it"),
    ],
)
def test_a_slip_is_refused_at_its_line(statement, message):
    with pytest.raises(InputError) as caught:
        Mind(f"normally doves: P\nnormally hawks: ~P\nprefer doves to hawks\n{statement}")
    assert message in caught.value.message
    assert caught.value.place.line == 4


def test_too_many_conflicts_name_the_default_and_the_limit():
    guests = ", ".join(f"g{n}" for n in range(12))
    program = f"""normally Guest(?x) => Seated(?x)
        Guest({{{guests}}}).  nexists(_, 3, _)(x)(Guest(x): Seated(x)).
        expect unknown(Seated(g0))."""
    Mind(program)
    with pytest.raises(LimitError, match="default_conflicts") as caught:
        Mind(program, limits=Limits(default_conflicts=100))
    assert caught.value.place.line == 1


def test_circles_among_instances_come_and_go_with_their_own_conflicts(monkeypatch):
    """With two minors, each instance of the last default beats only one of those before it."""
    mind = Mind("""
        normally {Party(?c, ?p), Minor(?p)} &=> ~Valid(?c)
        normally {Party(?c, ?p), Minor(?p), Food(?c)} &=> Valid(?c)
    """)
    size = 60
    for n in range(size):
        mind.tell(f"Party(c{n}, {{p{n}, q{n}}}). Minor({{p{n}, q{n}}}). Food(c{n}).")
    assert len(mind.ask("Valid(?c)")) == size
    compared, beats = [], Preferences.beats

    def counted(self, one, other):
        compared.append(one)
        return beats(self, one, other)

    monkeypatch.setattr(Preferences, "beats", counted)
    for contract in ("c0", "c1"):
        compared.clear()
        mind.disbelieve(f"Food({contract})")
        assert mind.ask(f"Valid({contract})").truth is Truth.FALSE
        mind.believe(f"Food({contract})")
        assert mind.ask(f"Valid({contract})").truth is Truth.TRUE
    assert 0 < len(compared) < size
