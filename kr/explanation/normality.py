"""Presumptions and their rivals in English: "Tweety presumably flies: birds normally do"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from kr.defaults.catalogue import opened
from kr.explanation.english import MOST_LISTED, English, listed
from kr.explanation.steps import OVERRULED, By, Dispute, Proof, Side, Step
from kr.explanation.ways import ways_to
from kr.terms import Term, parts_of, split_sign

_MOST_SAID = 2
_MOST_FOLLOWED = 50
_OF_TESTS = (By.CHECK, By.PARTS, By.DEFINITION)
_UNOPPOSED = "and I know of nothing against it"
# A verb that "presumably" comes after, and that can stand for the rest of its clause.
_AUXILIARY = re.compile(r"(is|was|can|will)(n't|'t| not|not)? ")
_DENIAL = re.compile(r"does(n't| not) |never ")
_KIND = re.compile(r"is (an? ([A-Za-z -]+))")
# Any noun that adding an "s" might get wrong is left in the singular.
_IRREGULAR = re.compile(
    r" (of|in|on|at|with|from|for) |([fhosxyz]|fe|man|ouse|oose|child|um|on|eep|eer)$"
)
_PLURALS = {"is": "are", "was": "were", "does": "do"}


def presumption(proof: Proof, english: English) -> str:
    """A sentence for a presumed goal, and for the nearest presumptions that it follows from."""
    formulas, sentences = [proof.goals[0]], list[str]()
    for step in map(proof.steps.__getitem__, islice(formulas, _MOST_FOLLOWED)):
        if _defaults(step, proof.steps):
            sentences.append(
                f"{presumed_claim(step.formula, english)}{_grounds(step, proof.steps, english)}."
            )
        elif not sentences and step.grounds and step.by is not By.PARTS:
            because = _few(step.premises or step.rules, english)
            sentences.append(f"{presumed_claim(step.formula, english)}, because {because}.")
        if len(sentences) > _MOST_SAID or (sentences and step.beats):
            break
        formulas += [each for each in step.premises if each in proof.presumed]
    return " ".join(dict.fromkeys(sentences))


def _few(formulas: Sequence[Term], english: English) -> str:
    more = len(formulas) - MOST_LISTED
    if more > 1:
        return listed([*map(english.member, formulas[:MOST_LISTED]), f"{more} more"])
    return english.joined(formulas) if formulas else ""


def _subject(formula: Term, english: English) -> tuple[str, str]:
    """The thing that a glossed literal begins with, if it does, and the rest."""
    clause = english.clause(formula)
    if english.glossary.gloss(formula) is not None:
        for name in map(english.glossary.phrase, parts_of(split_sign(formula)[0])[1:]):
            if clause.startswith(f"{name} "):
                return name, clause[len(name) + 1 :]
    return "", clause


def presumed_claim(formula: Term, english: English) -> str:
    subject, rest = _subject(formula, english)
    if not subject:
        return f"Presumably {rest}"
    verb = _AUXILIARY.match(rest)
    cut = len(verb[1]) + 1 if verb and verb[2] in (None, " not") else 0
    return f"{subject[0].upper()}{subject[1:]} {rest[:cut]}presumably {rest[cut:]}"


def unopposed(step: Step, steps: Mapping[Term, Step], english: English) -> str:
    """What follows the claim of a step by a default that had nothing to beat."""
    if step.beats or not _applies_a_default(step, steps) or _has_tests(step, steps):
        return ""
    kind = _as_a_kind(step, english)
    return f": {kind}, {_UNOPPOSED}" if kind else f", {_UNOPPOSED}"


def _defaults(step: Step, steps: Mapping[Term, Step]) -> list[Term]:
    return [each for each in step.rules if steps[each].by is By.DEFAULT]


def _applies_a_default(step: Step, steps: Mapping[Term, Step]) -> bool:
    """Whether it uses its first default forwards, and takes no cases."""
    if step.by is not By.RULE or not (defaults := _defaults(step, steps)):
        return False
    ways = ways_to(step.formula, opened(parts_of(defaults[0])[1]))
    return any(not each.backwards for each in ways)


def _has_tests(step: Step, steps: Mapping[Term, Step]) -> bool:
    return any(steps[each].by in _OF_TESTS for each in step.premises)


def _grounds(step: Step, steps: Mapping[Term, Step], english: English) -> str:
    """What follows the claim."""
    given = _few(step.premises, english)
    if not _applies_a_default(step, steps):
        defaults = _defaults(step, steps)
        norms = ", and ".join(map(english.clause, defaults[:_MOST_SAID]))
        others = ", among other defaults" * (len(defaults) > _MOST_SAID)
        return f", because {given}{', and ' * bool(given)}{norms}{others}"
    return f": {_by_a_default(step, given, steps, english)}"


def _by_a_default(step: Step, given: str, steps: Mapping[Term, Step], english: English) -> str:
    if _has_tests(step, steps):
        return given
    if not (wins := {each.standing for each in step.beats} - {OVERRULED}):
        rest = "and what speaks against it is overruled" if step.beats else _UNOPPOSED
        return f"{_as_a_kind(step, english) or _as_a_case(given)}, {rest}"
    if given and wins == {"more specific"}:
        return f"{given}, which is more specific"
    return f"{_as_a_case(given)}, and I prefer that to the default against it"


def _as_a_case(given: str) -> str:
    return f"that is normally so when {given}" if given else "that is normally so"


def _as_a_kind(step: Step, english: English) -> str | None:
    """ "birds normally do", for a conclusion about something that "is a bird"."""
    subject, rest = _subject(step.formula, english)
    same, predicate = _subject(step.premises[0], english) if len(step.premises) == 1 else ("", "")
    if not subject or same != subject or not (kind := _KIND.fullmatch(predicate)):
        return None
    if auxiliary := _AUXILIARY.match(rest):
        verb, denial = auxiliary[1], auxiliary[2] or ""
    elif _DENIAL.match(rest) or re.match(r"[a-z]+s\b", rest):
        verb, denial = "does", "n't" if _DENIAL.match(rest) else ""
    else:
        return None
    if _IRREGULAR.search(kind[2]):
        return f"{kind[1]} normally {verb}{denial}"
    return f"{kind[2]}s normally {_PLURALS.get(verb, verb)}{denial}"


def beaten(side: Side, english: English, cited: bool = True) -> str:
    """A line for a default that a step has won against."""
    default = the_default(side.formula, english)
    default += _source(side if cited else side._replace(place=None), english)
    if side.standing == OVERRULED:
        return f"{default} is against that, but is overruled here"
    relation = "preferred to" if side.standing == "preferred" else "more specific than"
    return f"that is {relation} {default}"


def the_default(default: Term, english: English) -> str:
    return f"the default that {english.clause(default).removeprefix('normally, ')}"


def sides(dispute: Dispute, goal: Term, english: English) -> Iterator[str]:
    """The lines that set an instance against what opposes it."""
    if dispute.claim != goal:
        yield f"It could follow if I believed that {english.clause(dispute.claim)}."
    yield f"For it: {_applied(dispute.side, english)}."
    rivals = [each for each in dispute.against if each.standing != "certain"]
    certain = dispute.against[len(rivals) :]
    yield from (f"Against it: {each}." for each in _some(rivals, english))
    if len(certain) == 1:
        lead = "They conflict, given that" if rivals else "Against it:"
        yield f"{lead} {_applied(certain[0], english)}."
    elif certain:
        yield "They conflict, given that:" if rivals else "Against it, taken together:"
        yield from (f"- {each}" for each in _some(certain, english))
    standings = dict.fromkeys(each.standing for each in dispute.against)
    wins = [each for each in standings if each not in ("certain", "tied")]
    if dispute.is_tie and wins:
        yield f"One against it is {listed(wins, 'or')}, but another may be the exception instead."
    elif dispute.is_tie:
        yield "They tie: none is more specific or preferred, so any may be the exception."
    elif wins:
        yield f"The default against it is {listed(wins, 'or')}, so this is an exception."
    elif standings:
        yield "What is certain outweighs a default, so this is an exception."
    else:
        yield "What it rests on cannot all be kept with it, so this is an exception."


def _some(sides: Sequence[Side], english: English) -> Iterator[str]:
    yield from (_applied(each, english) for each in sides[:MOST_LISTED])
    if (more := len(sides) - MOST_LISTED) > 0:
        yield f"{more} more of the kind"


def _source(side: Side, english: English) -> str:
    return (f" [{side.name}]" if side.name else "") + english.cite(side.place)


def _applied(side: Side, english: English) -> str:
    given = f"{english.joined(side.given)}, and " if side.given and not side.instance else ""
    return given + english.clause(side.instance or side.formula) + _source(side, english)
