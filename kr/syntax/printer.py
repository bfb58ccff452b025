"""Terms and statements as text that parses back to them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from kr.arithmetic import is_too_long
from kr.figures import significant
from kr.lists import spread
from kr.statements import (
    HOLE,
    QUESTIONS,
    USUAL_SOLUTIONS,
    Ask,
    AskLikeliest,
    AskPlan,
    AskSolutions,
    AskWorking,
    CaseFrame,
    ChangeContext,
    Command,
    Cost,
    Draw,
    Gloss,
    Load,
    LoadTable,
    NamedCondition,
    Normally,
    Prefer,
    Prior,
    PriorOne,
    PriorTable,
    Replies,
    Save,
    SaveTable,
    Show,
    Skipped,
    Statement,
    Tell,
    terms_of,
    words_of,
)
from kr.syntax.abbreviations import ABBREVIATIONS, binds_names
from kr.syntax.lexicon import COMMAND_TERMINALS, RESERVED_FUNCTORS, pattern, quote
from kr.syntax.text import normalise
from kr.terms import (
    ALL,
    ANDOR,
    ENTAILS,
    GIVEN,
    GROUP,
    LIST,
    NEXISTS,
    NOT,
    TESTS,
    THRESH,
    Compound,
    Op,
    Term,
    TermList,
    TermSet,
    Var,
    members_of,
    split_given,
    subterms,
)

# How tightly each form binds. A part that binds less tightly than its place needs gets brackets.
_ARROW, _JUNCTION, _NEGATION, _TEST, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
_INFIX_WORDS = {"and": " and ", "or": " or ", "iff": " <=> "}
_LAST_WORD = re.compile(rf"(?:^|[ ~])(?:{'|'.join(ABBREVIATIONS)})$")
_MOST_PLACES = 100
_DIGITS_SHOWN = 15
_NOTHING: frozenset[str] = frozenset()


def show(term: Term) -> str:
    """The term in the language's own syntax. A number too long to write is cut: `0.8833...`."""
    return _show(term, _NOTHING)


def _show(term: Term, bound: frozenset[str], needed: int = _ARROW) -> str:
    """`bound` holds the names that would be read as variables here."""
    if type(term) is str:
        return quote(term) if term in bound else _symbol(term)
    if type(term) is tuple:
        if type(term[0]) is not Op:
            return _compound(term, bound)
        text, binding = _operation(term, bound)
        return text if binding >= needed else f"({text})"
    if type(term) is int and not term >> 62:
        return str(term)
    if isinstance(term, Var):
        is_bare = term.name in bound and _functor(term.name) == term.name != "_"
        return term.name if is_bare else f"?{term.name}"
    if isinstance(term, TermSet):
        return f"{{{_list(term.members, bound)}}}"
    if isinstance(term, int | Fraction) and is_too_long(term):
        return re.sub("(?=e)|$", "...", significant(term, _DIGITS_SHOWN), count=1)
    if isinstance(term, Fraction):
        text = _fraction(term)
        return f"({text})" if "/" in text and needed > _PRODUCT else text
    if isinstance(term, TermList):
        return _bracketed(term, bound)
    return term.value if isinstance(term, Op) else str(term)


def _bracketed(term: Term, bound: frozenset[str]) -> str:
    items, rest = spread(term)
    return f"[{_list(items, bound)}{'' if rest is None else f' | {_show(rest, bound)}'}]"


def _list(terms: Iterable[Term], bound: frozenset[str]) -> str:
    return ", ".join([_show(term, bound) for term in terms])


@lru_cache(maxsize=1 << 16)
def _symbol(name: str) -> str:
    if name.isascii() and name.isidentifier() and name not in ("and", "or"):
        return name
    is_plain = (
        re.fullmatch(pattern("NAME"), name)
        and not re.match(r"[0-9]+(?![\w/-])", name)
        and name not in ("and", "or")
        and name.isprintable()
        and normalise(name) == name
    )
    return name if is_plain else quote(name)


def _functor(name: str) -> str:
    return quote(name) if name in RESERVED_FUNCTORS else _symbol(name)


def _fraction(value: Fraction) -> str:
    for places in range(1, _MOST_PLACES):
        if 10**places % value.denominator == 0:
            whole, part = divmod(abs(value.numerator) * 10**places // value.denominator, 10**places)
            return f"{'-' * (value < 0)}{whole}.{part:0{places}}"
    return f"{value.numerator} / {value.denominator}"


def _compound(term: Compound, bound: frozenset[str]) -> str:
    functor = term[0]
    is_free_symbol = type(functor) is str and functor not in bound
    name = _functor(functor) if is_free_symbol else _show(functor, bound, _ATOM)
    if len(term) > 3 and binds_names(functor, len(term) - 1):
        bound |= _names_in_scope(term)
    return f"{name}({_list(term[1:], bound)})"


def _names_in_scope(term: Compound) -> set[str]:
    """The names that the parser would bind in `withsome` and its like."""
    named = [part for part in members_of(term[1]) if isinstance(part, str | Var)]
    names = {part.name if isinstance(part, Var) else part for part in named}
    if term[0] not in ("count", "sum"):
        return names
    used = subterms(term[2]) if isinstance(term[2], tuple | TermSet) else ()
    return {
        part.name if isinstance(part, Var) else str(part)
        for part in used
        if isinstance(part, str | Var) and part in named
    }


def _operation(term: Compound, bound: frozenset[str]) -> tuple[str, int]:
    """The text of a connective, quantifier or operator, and how tightly it binds."""
    functor = term[0]
    if functor is NOT:
        return f"~{_show(term[1], bound, _SUM)}", _NEGATION
    if functor is ANDOR or functor is THRESH:
        return _counted(term, bound)
    if functor is ENTAILS:
        _, needed, antecedents, consequents = term
        arrow = "=>" if needed == 1 else "&=>" if needed == len(antecedents) - 1 else f"{needed}=>"
        return f"{_side(antecedents, bound)} {arrow} {_side(consequents, bound)}", _ARROW
    if functor is ALL:
        bound = bound.union(variable.name for variable in term[1][1:])
        return f"all({_list(term[1][1:], bound)})({_show(term[2], bound)})", _ATOM
    if functor is NEXISTS:
        inner = bound.union(variable.name for variable in term[4][1:])
        sides = f"{_show(term[5], inner)}: {_show(term[6], inner)}"
        return f"nexists({_list(term[1:4], bound)})({_list(term[4][1:], inner)})({sides})", _ATOM
    if functor is GIVEN:
        return f"{_before_word(term[1], bound)} given {_show(term[2], bound)}", _ARROW
    if functor is GROUP:
        return f"{{{_list(term[1:], bound)}}}", _ATOM
    if functor is Op.TEST:
        return _show(term[1], bound), _ATOM
    if functor is LIST:
        return _bracketed(term, bound), _ATOM
    if functor is Op.POWER:
        base = _show(term[1], bound, _ATOM)
        base = f"({base})" if base[0] == "-" else base
        return f"{base} ** {_show(term[2], bound, _POWER)}", _POWER
    binding = _TEST if functor in TESTS else _SUM if functor.value in "+-" else _PRODUCT
    left, right = _show(term[1], bound, max(binding, _SUM)), _show(term[2], bound, binding + 1)
    return f"{left} {functor.value} {right}", binding


def _before_word(term: Term, bound: frozenset[str]) -> str:
    """A final `xor` or its like would take the next word for its one member."""
    text = _show(term, bound)
    return f"({text})" if _LAST_WORD.search(text) else text


def _side(group: Compound, bound: frozenset[str]) -> str:
    return _show(group[1] if len(group) == 2 else group, bound, _JUNCTION)


def _counted(term: Compound, bound: frozenset[str]) -> tuple[str, int]:
    functor, least, most, *members = term
    size = len(members)
    word = next((word for word, meaning in ABBREVIATIONS.items() if meaning(size) == term[:3]), "")
    if word in _INFIX_WORDS and size > 1:
        parts = [_show(member, bound, _NEGATION) for member in members]
        return _INFIX_WORDS[word].join(parts), _JUNCTION
    bounds = least if functor is THRESH and most == size - 1 else f"{least}, {most}"
    return f"{word or f'{functor.value}({bounds})'}{{{_list(members, bound)}}}", _ATOM


def show_statement(statement: Statement) -> str:
    """The statement on one line. What is skipped becomes a comment."""
    match statement:
        case Tell(_, formula, forward):
            return _opening(formula) + ("!" if forward else ".")
        case Ask():
            return _question(statement)
        case Gloss(_, glossed, affirmed, denied):
            texts = [affirmed] if denied is None else [affirmed, denied]
            holes = frozenset(name for text in texts for name in re.findall(HOLE, text))
            return " ".join(["gloss", _gloss_pattern(glossed, holes), *map(quote, texts)])
        case NamedCondition(_, head, body):
            return f"condition {show(head)} := {show(body)}"
        case Prior(_, proposition, chance, among, given):
            return f"prior {_prior_parts(proposition, show(chance))}{_clauses(given, among)}"
        case PriorOne(_, proposition, among, size):
            count = "" if size is None else f" of {show(size)}"
            return f"prior one {_show(proposition, _NOTHING, _ATOM)} for {show(among)}{count}"
        case PriorTable(_, shares, among, given):
            table = ", ".join(f"{show(member)}: {show(share)}" for member, share in shares)
            return f"prior one {{{table}}}{_clauses(given, among)}"
        case CaseFrame(_, name, slots, text):
            ending = "" if text is None else f" {quote(text)}"
            return f"define-frame {_symbol(name)}({' '.join(map(_symbol, slots))}){ending}"
        case Draw(_, shape, among):
            return f"draw {show(shape)}" + ("" if among is None else f" for {show(among)}")
        case Skipped(_, reason):
            return f"; {reason}"
        case Replies(_, words):
            return f"; {' '.join(words)}"
    return _command(statement)


def _opening(formula: Term) -> str:
    """A formula at the start of a statement, where a bare command word would be a command."""
    return (
        quote(formula) if type(formula) is str and formula in COMMAND_TERMINALS else show(formula)
    )


def _question(ask: Ask) -> str:
    ending = "?" if ask.most is None else f"?({ask.most})"
    for word, meaning in QUESTIONS.items():
        if meaning == (ask.positive, ask.negative, ask.show_bindings):
            return f"{word} {show(ask.formula)}{ending}"
    return _opening(ask.formula) + ending


def _gloss_pattern(glossed: Term, holes: frozenset[str]) -> str:
    """A hole never stands for a functor, so a variable there must keep its `?`."""
    has_variable_functor = any(type(t) is tuple and type(t[0]) is Var for t in subterms(glossed))
    if not has_variable_functor:
        return _show(glossed, holes)
    return _show(glossed, holes.intersection(t for t in subterms(glossed) if type(t) is str))


def _prior_parts(proposition: Term, chance: str) -> str:
    text = _show(proposition, frozenset({"one"} if proposition == "one" else ()), _ATOM)
    # A bracket straight after a bare name would be read as its arguments.
    return f"({text}) {chance}" if chance[0] == "(" and text[-1] != ")" else f"{text} {chance}"


def _clauses(given: Term | None, among: Term | None) -> str:
    clauses = (("given", given), ("for", among))
    return "".join(f" {word} {show(term)}" for word, term in clauses if term is not None)


def _command(command: Command) -> str:
    terms = _list(terms_of(command), _NOTHING)
    match command:
        case Load(_, file) | Save(_, file):
            parts = [f'"{file}"']
        case Show(_, _, of_proof, picture):
            parts = ["why" * of_proof, terms and f"{{{terms}}}", f'"{picture}"' if picture else ""]
        case LoadTable(_, file) | SaveTable(_, file):
            parts = [f'"{file}"', "as" if command.word == "load" else "from", terms]
        case Normally(_, _, name):
            parts = [f"{name}:" if name else "", terms]
        case Prefer(_, better, worse):
            parts = [better, "to", worse]
        case AskSolutions(most=most):
            parts = ["all" if most is None else str(most) * (most != USUAL_SOLUTIONS), terms]
        case AskLikeliest(_, patterns, evidence):
            parts = [f"{{{_list(patterns, _NOTHING)}}}"]
            parts += [] if evidence is None else ["given", show(evidence)]
        case AskWorking(_, formula) if terms[0] == "(" and split_given(formula)[1] is None:
            parts = [f"~~{terms}"]  # A bracket straight after `chance` would make it a predicate.
        case AskPlan(is_best=is_best):
            parts = ["best" * is_best, terms]
        case Cost(_, proposition, amount, among):
            parts = [_prior_parts(proposition, show(amount)), f"for {show(among)}" if among else ""]
        case ChangeContext(_, context):
            parts = [_functor(context), f"{{{terms}}}"]
        case _:
            parts = [", ".join(map(_word, words_of(command))), terms]
    return " ".join(filter(None, [command.word, *parts]))


def _word(word: str) -> str:
    """After a command that takes words, a string ends at the next `"`, as a path must."""
    if word.isalnum():
        # Bare, these would make the command the first member of a formula.
        return quote(word) if word in ("and", "or") else word
    return re.sub(r"\\.", lambda escape: escape[0].replace('"', "u0022"), _symbol(word))
