"""Checks on variables: unused ones, and symbols that were meant to be variables or sums."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from acting.check.findings import Finding
from acting.check.sites import Site
from acting.statements.lookalikes import lookalikes, mock_defaults
from kr.lists import is_list, spread
from kr.records import NamedTuple
from kr.statements import (
    Ask,
    NamedCondition,
    Normally,
    Prior,
    PriorOne,
    PriorTable,
    Statement,
    Tell,
    terms_of,
)
from kr.terms import (
    ENTAILS,
    GROUP,
    NEXISTS,
    QUANTIFIERS,
    THRESH,
    Term,
    Var,
    bound_by,
    free_variables,
    functor_of,
    parts_of,
    subterms,
)

_LOOKS_LIKE_A_VARIABLE = r"[x-zX-Z]\d?|_"


class _Study(NamedTuple):
    """`suspects` look like variables, unless they are among some statement's `individuals`."""

    findings: list[Finding]
    individuals: Sequence[str] = ()
    suspects: Sequence[str] = ()


def variable_findings(sites: list[Site]) -> Iterator[Finding]:
    """The findings about the variables of these statements."""
    studies = [site.kept(_study) for site in sites]
    individuals = {name for study in studies for name in study.individuals}
    for site, (findings, _, suspects) in zip(sites, studies, strict=True):
        yield from findings
        for name in suspects:
            if name not in individuals and (node := site.bare(name)):
                advice = f"for a variable, write ?{name} or bind it with all"
                yield site.finding("unbound", f"{name} is a constant here; {advice}", node)


def _study(site: Site) -> _Study:
    statement, parts = site.statement, list(subterms(_whole(site.statement)))
    findings = [
        site.finding(kind, slip, site.find(term))
        for kind, slips in (("arithmetic", lookalikes), ("spelling", mock_defaults))
        for term, slip in slips(statement)
    ]
    if _is_plain(statement, parts):
        return _Study(findings, [part for part in parts if type(part) is str])
    findings += list(_hyphenated_sums(site, parts)) or _unused(site, parts)
    return _Study(findings, suspects=list(_meant_as_variables(site, parts)))


def _whole(statement: Statement) -> Term:
    """The terms of a statement, as one."""
    match statement:
        case NamedCondition(_, first, second) | PriorOne(_, first, second):
            return (GROUP, first, second)
        case PriorTable(_, shares):
            return (GROUP, *(part for share in shares for part in share), *terms_of(statement))
    return (GROUP, *terms_of(statement))


def _is_plain(statement: Statement, parts: list[Term]) -> bool:
    """Whether the statement is about named things only, and neither a rule nor a question."""
    is_general = any(type(part) is Var or part is ENTAILS or part is THRESH for part in parts)
    return not is_general and not isinstance(statement, Ask) and not _head_and_body(statement)


def _head_and_body(statement: Statement) -> tuple[Term, ...]:
    """What a condition or prior is about, and what says where it applies."""
    match statement:
        case NamedCondition(_, head, body) | PriorOne(_, head, body) | Prior(_, head, _, body):
            return () if body is None else (head, body)
        case PriorTable(_, shares, body) if body is not None:
            return (GROUP, *(member for member, _ in shares)), body
    return ()


def _hyphenated_sums(site: Site, parts: list[Term]) -> Iterator[Finding]:
    variables = {part.name for part in parts if type(part) is Var}
    for part in dict.fromkeys(part for part in parts if isinstance(part, str | Var)):
        name = part.name if isinstance(part, Var) else part
        operands = re.split("[-/]", name)
        if len(operands) == 1 or variables.isdisjoint(operands):
            continue
        written = f"?{name}" if isinstance(part, Var) else name
        is_sum = all(each in variables or each.isdigit() for each in operands)
        if is_sum and (node := site.find(part) if isinstance(part, Var) else site.bare(part)):
            spaced = re.sub("([-/])", r" \1 ", written)
            message = f"{written} is one name; for arithmetic, write {spaced}"
            yield site.finding("arithmetic", message, node)


def _unused(site: Site, parts: list[Term]) -> Iterator[Finding]:
    for part in parts:
        if type(part) is not tuple or not (names := bound_by(part)):
            continue
        scope = part[5:] if part[0] is NEXISTS else part[2:3]
        used = free_variables((GROUP, *scope))
        what = "the formula" if part[0] in QUANTIFIERS else f"the condition of {part[0]}"
        for variable in (each for each in names if each not in used):
            message = f"{what} does not use {variable.name}"
            yield site.finding("unused", message, site.find(variable, part))
    match site.statement:
        case NamedCondition(_, head, body):
            # One that comes twice in the head makes two arguments agree.
            in_head = list(subterms(head))
            once = [each for each in free_variables(head) if in_head.count(each) == 1]
            yield from _only_in(site, (GROUP, *once), body, "the condition does not use ?{}")
        case Tell(_, (functor, _, antecedents, _) as rule) | Normally(
            _, (functor, _, antecedents, _) as rule
        ) if functor is ENTAILS:
            lone = [v for v in free_variables(rule) if parts.count(v) == 1]
            message = "?{} is in no antecedent, so the rule holds for every value of it"
            # A lone variable on each side suggests one name spelt in two ways.
            if set(lone) & set(free_variables(antecedents)):
                yield from _only_in(site, (GROUP, *lone), antecedents, message)


def _only_in(site: Site, term: Term, other: Term, message: str) -> Iterator[Finding]:
    elsewhere = free_variables(other)
    for variable in (each for each in free_variables(term) if each not in elsewhere):
        yield site.finding("unused", message.format(variable.name), site.find(variable))


def _meant_as_variables(site: Site, parts: list[Term]) -> Iterator[str]:
    variables = {part.name for part in parts if type(part) is Var}
    functors = {functor_of(part) for part in parts if type(part) is tuple}
    arguments = (argument for part in parts for argument in _arguments_of(part))
    sides = [list(subterms(side)) for side in _head_and_body(site.statement)]
    for name in dict.fromkeys(argument for argument in arguments if type(argument) is str):
        # A gloss's pattern needs no `?`, so it is easily left off a prior's or a condition's.
        links_sides = sides and not variables and all(name in side for side in sides)
        is_suspect = name in variables or links_sides or re.fullmatch(_LOOKS_LIKE_A_VARIABLE, name)
        if is_suspect and name not in functors:
            yield name


def _arguments_of(term: Term) -> Sequence[Term]:
    if is_list(term):
        return spread(term)[0]
    return parts_of(term)[1:] if type(functor_of(term)) is str else ()
