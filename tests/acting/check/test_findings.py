"""Each check finds its mistake where it is written, and leaves sound programs alone."""

import pytest

from acting.check import Given, Rehearsal, check
from kr.errors import InputError

PEOPLE = f"Person({{{', '.join(f'p{n}' for n in range(100))}}}).\n"


def findings(text, **given):
    return check(Rehearsal.from_text(text), Given(**given))


# The text to which the finding points follows the `@`.
@pytest.mark.parametrize(
    ("marked", "kind", "advice"),
    [
        ("perform snsequence(say(a),\n  @fly())", "no-plan", "neither a plan nor a primitive"),
        ("ActPlan(greet(), say(hi)). perform @gret()", "no-plan", "did you mean greet?"),
        ("perform @beleive(p)", "no-plan", "did you mean believe?"),
        ("p. whendo(p, snif({if(p, noop()), else(@run())})).", "no-plan", "run"),
        ("ActPlan(go(?x), say(?x)). perform @go(a, b)", "arity", "2 arguments here, but has 1"),
        ("ActPlan(go(), noop()). perform @go", "arity", "no brackets"),
        ("perform @believe(p, q)", "arity", "takes 1 argument, not 2"),
        ("perform @snif({say(a)})", "misuse", "if(condition, act)"),
        ("all(x)(@Owl(x) => Hunts(x)).", "never-given", "nothing can make it true"),
        ("Owl(a). all(x)(@owl(x) => Hunts(x)).", "never-given", "did you mean Owl?"),
        ("Parent(a, b). @Parnet(?x, b)?", "never-given", "did you mean Parent?"),
        ("Bird(a). all(x)(~@Bird(x) => Walks(x)).", "never-given", "unknown is not false"),
        ("Safe(a). perform snif({if(unless(@Saef(a)), noop())})", "never-given", "Safe?"),
        (
            "Safe(a). Says(b, q). Says(b, ?p) => ?p. whendo(@Saef(a), noop()).",
            "never-given",
            "Safe?",
        ),
        ("Likes(a, b). Likes(b, c). @Likes(c).", "arity", "1 argument here, but has 2"),
        ("Rain(). @Rain => Wet().", "arity", "no brackets"),
        ("In(cell(1, 1)). In(cell(1, 2)). In(@cell(3)).", "arity", "cell"),
        ('Likes(a, b). gloss @Likes(x) "{x} is fond"', "arity", "where it is used"),
        ("Parent(a, b). Parent(b, c). @parent(c, d).", "spelling", "did you mean Parent?"),
        ("Parent(a, b). Parent(b, c). @Praent(c, d).", "spelling", "did you mean Parent?"),
        ("@Actplan(go(), noop()).", "spelling", "did you mean ActPlan?"),
        ("Dog(rex). Dog(@Rex).", "spelling", "different things"),
        ("Facing(north). Facing(@nroth)?", "spelling", "north"),
        ("Facing(north).\nfluent @Facng", "spelling", "did you mean Facing?"),
        ("ActPlan(greet(), noop()). perform greet()\nEffect(@gret(), p).", "spelling", "greet?"),
        ("Room(a). prior Pit(@c) 0.2 for Room(c)", "unbound", "write ?c"),
        ("Room(a). condition Known(@r) := Room(r)", "unbound", "write ?r"),
        ("@xor(P(a), P(b)).", "spelling", "xor{...}"),
        ("P(a). all(x, @y)(P(x) => Q(x)).", "unused", "does not use y"),
        ("P(a). perform withall(@?x, P(a), noop())", "unused", "does not use x"),
        ("P(a). condition C(@?x) := P(a)", "unused", "does not use ?x"),
        ("P(a). condition C([?h | ?t], [?h, @?y]) := P(?t)", "unused", "does not use ?y"),
        ("P(1). collect(@?x, P(?y), ?all)?", "unbound", "before collect"),
        ("P(1). P(?n) and most(?n + @?m, P(?y), ?top)?", "unbound", "before most"),
        ("P(a). P(?person) => Q(@?persn).", "unused", "in no antecedent"),
        ("perform say(@?x)", "unbound", "before an act"),
        ("P(a). perform withsome(?x, P(?x), say(?x),\n say(@?y))", "unbound", "y"),
        ("ActPlan(go(), believe(Q(@?z))).", "unbound", "z"),
        ("P(1). perform snif({if(P(?m) and @?n > ?m, noop())})", "unbound", "before a test"),
        ("Owl(a). Owl(@X) => Hunts(X).", "unbound", "write ?X"),
        ("Door(a). perform snif({if(Door(?way), say(@way))})", "unbound", "write ?way"),
        ("N(3). all(n)(N(n) => M(@n-1)).", "arithmetic", "write n - 1"),
        ("N(3). N(?n) => M(@?n/2).", "arithmetic", "write ?n / 2"),
        ("P(a, b). all(x, y, z)({P(x, y), P(y, z)} @=> G(x, z)).", "arrow", "&=>"),
        ("N(1). all(n)({N(n), n > 0} @=> Big(n)).", "arrow", "&=>"),
        ("Bird(a). Well(a). all(x)({Bird(x), Well(x)} @=> Flies(x)).", "arrow", "&=>"),
        ("p. @all(w, x, y, z)(p => Q(w, x, y, z)).", "grounding", "w, x, y, z"),
        (
            PEOPLE + "@{Person(?x), Person(?y), Person(?z)} &=> T(?x, ?y, ?z).",
            "grounding",
            "1,000,000",
        ),
        ("N(0). @all(n)(N(n) => N(n + 1)).", "grounding", "feeds itself"),
        ("P(a). all(x)(P(x)) and all(@x)(P(a)).", "unused", "does not use x"),
        ("L(a, b). L(b, c). L(c, a) and @L(c).", "arity", "1 argument here"),
        ("P(a). perform snsequence(withall(?x, P(?x), say(?x)), say(a, @?x))", "unbound", "x"),
        ("N(1). {N(?n), ?n > 0} v=> ({N(?n), ?n > 1} @=> Big(?n)).", "arrow", "&=>"),
        ("P(a). perform snsequence(say(fly), @fly(wff1))", "no-plan", "fly"),
        ("Q([a]). Q([@X | ?t])?", "unbound", "write ?X"),
        ("perform withsome(?x, member(?x, @?l), say(?x))", "unbound", "before a test"),
        ("Q(a). {Q(?x), @member([?x], b)} &=> R(?x).", "misuse", "the list comes second"),
        ("Q([a]). {Q(?l), @lenght(?l, ?n)} &=> R(?n).", "never-given", "did you mean length?"),
        ("@member(?x, club) => Pays(?x).", "never-given", "the built-in member(?x, L)"),
        ("member(a, b). member(c, d). @member(e).", "arity", "1 argument here"),
        ("P(a). @nexists(_, 1, _)(y)(P(y): P(y)) or ?x < 3?", "misuse", "has no value"),
        ("@~all(x)(P(x)).", "refused", "cannot be negated"),
        ("p. @all(n)(p => Q(n + 1)).", "refused", "nothing gives n a value"),
    ],
)
def test_a_mistake_is_found_where_it_is_written(marked, kind, advice):
    before = marked[: marked.index("@")].split("\n")
    (finding,) = findings(marked.replace("@", ""))
    assert (finding.kind, finding.place[1:3]) == (kind, (len(before), len(before[-1]) + 1))
    assert advice in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "~Hunts(a). Owl(b). all(x)(Owl(x) => Hunts(x)). ~Owl(a)?",
        "all(x)(Rich(x) => Worries(x)). all(x)(~Rich(x) => Worries(x)). Worries(bo)?",
        "xor{Tea(a), Milk(a)}. Tea(?x) => Hot(?x). ~Milk(?x) => Dry(?x).",
        "Claims(al, Round(earth)). all(w, p)(Claims(w, p) => p). Round(earth)?",
        "Transitive(Above). all(r)(Transitive(r) => r(a, b)). Above(a, b)?",
        "Cat(a). Dog(b). all(x)({Cat(x), Dog(x)} => Pet(x)).",
        "Cat(a). Old(a). all(x)({Cat(x), Old(x)} v=> Slow(x)).",
        "Likes(a, b). Lives(a, b). Room1(a). Room2(a). Parent(a). Parents(b). Male(a). Mate(a).",
        "Person(jon). Person(john). Person(joan). Person(john)?",
        "Room(room(1)). Axis(x). Axis(x) => Flat(x).",
        "N(0). all(n)({N(n), n < 9} &=> N(n + 1)).",
        "P(a). all(x)(P(x) => half-brother(x, x-ray)).",
        PEOPLE + "all(x, y)({Person(x), Person(y)} &=> Met(x, y)). all(x, y)(W(x, y) <=> W(y, x)).",
        "expect unknown(P(a)) and unless(Q(a)) and fails(fly()) and said(x).",
        "count(apples, 3). sum(a, b, c). count(apples, ?n)?",
        "prior Rain() 0.2\nRain() => Wet(). perform withsome(?p, Chance(Wet(), ?p), say(?p))",
        "P(1). perform snif({if(?n > 0 and ?m = ?n + 1 and P(?n), say(?m))})",
        "P(a). P(?x) => Q(?x). perform disbelieve(P(?x) => Q(?x))",
        "Wet(grass) => Slippery(grass). wff1!",
        "andor(0, 1){nor{p, q}}.",
        "P(a). perform adopt(whendo(P(?x), say(?x)))",
        "all(a)(ActPlan(twice(a), snsequence2(a, a))). perform twice(say(hi))",
        "^(attach-primaction go go-fn)\nperform go(a)",
        "Len([], 0). all(h, t, n)(Len(t, n) => Len([h | t], n + 1)). Len([a], ?n)?",
        "Q([a]). length(?l, ?n) and ~member(?y, ?l) and Q(?l) and ?n > 0?",
        "{between(1, 3, ?i), between(1, ?i, ?j), between(1, ?j, ?k)} &=> T(?i, ?j, ?k).",
        "condition Long() := length(?r, ?km) and ?km > 9\nlength(nile, 6650). length(?r, ?km)?",
        "member(?x, [?x | ?t]). member(a, [?h | ?t])?",
        'gloss main() "the game"',
        "Member(ann, club). Length(nile, 6650).",
        "P(a).\nclearkb\nP(a, b). wff1?",
        "Loud(a). Effect(clap(?x), Awake(?y), Loud(?y)). Awake(a)?",
    ],
)
def test_sound_programs_are_left_alone(text):
    assert findings(text) == []


def test_what_is_given_counts_with_its_arities():
    text = "whendo(Feel(wind), go(north))."
    assert [finding.kind for finding in findings(text)] == ["never-given", "no-plan"]
    assert findings(text, acts={"go": frozenset({1})}, predicates={"Feel": frozenset()}) == []
    wrong = findings(text, acts={"go": frozenset({0})}, predicates={"Feel": frozenset({2})})
    assert [finding.kind for finding in wrong] == ["arity", "arity"]


def test_loaded_files_are_checked_with_the_program(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "main.snlog").write_text("load lib/rules.snlog\nOwl(hoot).\nHunts(?x)?")
    (tmp_path / "lib/rules.snlog").write_text("\nall(x)(Owl(x) or Fox(x) => Hunts(x)).")
    program = Rehearsal()
    program.read(tmp_path / "main.snlog")
    assert check(program) == []
    (tmp_path / "lib/rules.snlog").write_text("\nall(x)({Owl(x), Old(x)} &=> Hunts(x)).")
    program = Rehearsal()
    program.read(tmp_path / "main.snlog")
    (finding,) = check(program)
    assert finding.place[:3] == (str(tmp_path / "lib/rules.snlog"), 2, 17)


def test_a_load_cycle_is_an_error_at_the_load(tmp_path):
    (tmp_path / "a").write_text("load b")
    (tmp_path / "b").write_text("p.\nload a")
    with pytest.raises(InputError, match=r"a -> .*b -> .*a") as caught:
        Rehearsal().read(tmp_path / "a")
    assert caught.value.place.line == 2
