"""Random programs, as text, whose rules build terms and feed one another by every route."""

TERMS = ["a", "b", "c", "f(a)", "g(b)", "f(f(a))", "0", "1", "40"]
BUILT = ["f({x})", "g({x})", "h({x}, {y})", "h({x}, {x})", "f(g({x}))", "{x} + 1", "{x} - 2"]
BUILT += ["1 - {x}", "{x} * 2", "{x} + {y}"]
SHAPES = [
    "({} or {})",
    "({} and {})",
    "({} => {})",
    "xor{{{}, {}}}",
    "~({} <=> {})",
    "andor(1, 2){{{}, {}, {}}}",
    "thresh(1, 2){{{}, {}, {}}}",
]
ODD = [
    "all(p)(Says(p) => p)",
    "all(x)(P(x) => Says(P(f(x))))",
    "all(p)({Says(p), p} &=> Says(Knows(p)))",
    "all(p)({Says(p), p} &=> Knows(p))",
    "all(p)(Knows(p) => Says(Knows(p)))",
    "Says(P(a))",
    "all(r, x)({Grows(r), r(x)} &=> r(g(x)))",
    "Grows({P, Q})",
    "all(x, y)(P({x, y}) => P({x, h(x, y)}))",
    "all(x)(Q(x) => P({x, f(x)}))",
    "P({a, b, c})",
    "all(x)(nand{P(x), ~P(f(x))})",
    "all(x)(Q(f(x)) => Q(x))",
    "all(x)(~Q(f(x)) => ~Q(x))",
    "all(x)(P(x) <=> P(f(x)))",
    "all(x, y, z)({R(x, y), R(y, z)} &=> R(x, z))",
    "all(x, y)({S(x), y = x + 1, y < 30} &=> S(y))",
    "nexists(_, 2, _)(x)(Q(x): S(x))",
    "all(x)(P(x) => nexists(1, 1, 2)(y)(R(x, y): Q(f(y))))",
]
OPEN = ["P(?x)", "Q(?x)", "S(?x)", "R(?x, ?y)", "Says(?x)"]


def literal(rng, term, denied=0.2):
    name = rng.choice("PPQQSR")
    arguments = ", ".join(term() for _ in range(1 + (name == "R")))
    return f"{'~' * (rng.random() < denied)}{name}({arguments})"


def formula(rng, term, compound=0.3):
    if rng.random() >= compound:
        return literal(rng, term)
    return rng.choice(SHAPES).format(*(formula(rng, term, compound / 4) for _ in range(3)))


def ground(rng, compound=0.3):
    return formula(rng, lambda: rng.choice(TERMS), compound)


def rule(rng):
    names, used = rng.choice(["x", "x", "x", "xy"]), []

    def variable():
        used.append("?" + rng.choice(names))
        return used[-1]

    def built():
        if rng.random() < 0.45:
            return variable()
        return rng.choice(BUILT).format(x=rng.choice(used), y=rng.choice(used))

    kind = rng.random()
    if kind < 0.2:
        return formula(rng, variable, 0.5)
    given = [formula(rng, variable) for _ in range(rng.choice([1, 1, 1, 2]))]
    arrow = rng.choice(["=>", "&=>"])
    return f"{{{', '.join(given)}}} {arrow} {formula(rng, built, 0.2)}"


def statement(rng):
    kind = rng.random()
    return ground(rng) if kind < 0.4 else rule(rng) if kind < 0.85 else rng.choice(ODD)
