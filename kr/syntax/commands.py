"""Lowering sentences to statements."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from kr.errors import Place
from kr.records import NamedTuple
from kr.statements import (
    HOLE,
    QUESTIONS,
    USUAL_SOLUTIONS,
    Abandon,
    Ask,
    AskChance,
    AskLikeliest,
    AskPlan,
    AskSolutions,
    AskWhy,
    AskWorking,
    Attach,
    CaseFrame,
    ChangeContext,
    Clear,
    Cost,
    Display,
    Draw,
    Emphasis,
    EnterContext,
    Expect,
    Fluent,
    Format,
    Gloss,
    ListBeliefs,
    ListContexts,
    ListTerms,
    Load,
    LoadTable,
    NamedCondition,
    Normally,
    Part,
    Perform,
    Prefer,
    Prior,
    PriorOne,
    PriorTable,
    RandomState,
    Save,
    SaveTable,
    Setting,
    Show,
    Skipped,
    Spent,
    Statement,
    Taken,
    Tell,
    Trace,
)
from kr.syntax.formulas import TermBuilder, spread
from kr.syntax.lexicon import unquote
from kr.syntax.nodes import Application, Conditional, Node, Sentence, Symbol, Word
from kr.syntax.source import Source
from kr.terms import Term, Var, conjunction, free_variables

_MANY = 1 << 30


class _Shape(NamedTuple):
    """A command that takes from `fewest` to `most` words, how to say so, and what it makes."""

    make: Callable[..., Statement]
    fewest: int = 0
    most: int = _MANY
    wanted: str = ""
    as_one_value: bool = False


_NO_WORDS = (0, 0, "nothing after it")
_FILE = "one file name, in quotes if it has spaces"
_CONTEXT = (0, 1, "at most the name of one context")
_WORD_COMMANDS = {
    "load": _Shape(Load, 1, 1, _FILE),
    "demo": _Shape(Load, 1, 2, _FILE),
    "save": _Shape(Save, 1, 1, _FILE),
    "format": _Shape(Format, 1, 1, "a version number"),
    "random-state": _Shape(RandomState, 1, 1, "a seed, or the state that `save` wrote"),
    "abandon": _Shape(Abandon, 1, 1, "the name of one default"),
    "prefer": _Shape(Prefer, 3, 3, "the names of two defaults, as in `prefer doves to hawks`"),
    "fluent": _Shape(Fluent, 1, _MANY, "the names of predicates, as in `fluent In, Facing`", True),
    **dict.fromkeys(
        ("background", "foreground"), _Shape(Emphasis, 1, _MANY, "the names of predicates", True)
    ),
    "attach-primaction": _Shape(Attach, as_one_value=True),
    "set-order": _Shape(Setting, 0, 1, "the name of one order", True),
    "set-default-context": _Shape(EnterContext, 1, 1, "the name of one context"),
    "describe-context": _Shape(ListContexts, *_CONTEXT),
    "list-contexts": _Shape(ListContexts, *_NO_WORDS),
    "list-asserted-wffs": _Shape(ListBeliefs, *_CONTEXT),
    "list-wffs": _Shape(ListTerms, *_NO_WORDS),
    **dict.fromkeys(
        ("br-mode", "br-tie-mode", "uvbr", "planner"), _Shape(Setting, as_one_value=True)
    ),
    **dict.fromkeys(("trace", "untrace"), _Shape(Trace, as_one_value=True)),
    **dict.fromkeys(("expert", "normal", "unlabeled"), _Shape(Display, *_NO_WORDS)),
    **dict.fromkeys(("clearkb", "clear-infer"), _Shape(Clear, *_NO_WORDS)),
}
_FORMULA_COMMANDS: dict[str, Callable[[Place, Term, str], Statement]] = {
    "perform": Perform,
    "expect": Expect,
    "taken": Taken,
    "part": Part,
    "whynot": AskWhy,
}
_IGNORED = {
    "activate": "inference is complete without it",
    "lisp": "Lisp is never run",
    "copyright": "it belongs to SNePS",
    "undefine-path": "there are no paths",
}


class StatementBuilder:
    """Builds one statement. `word` is its command word, and `words` are those after that."""

    def __init__(
        self,
        source: Source,
        place: Place,
        sentence: Sentence,
        meanings: list[tuple[Node, Term]] | None = None,
    ) -> None:
        self.place = place
        self.sentence = sentence
        self.parts, self.words = sentence.parts, sentence.words[1:]
        self.word = sentence.words[0].text if sentence.words else ""
        self.ending = sentence.ending.text if sentence.ending else ""
        self.terms = TermBuilder(source, meanings)
        self.formula, self.error = self.terms.formula, source.error

    def statement(self) -> Statement:
        if self.sentence.ending and self.ending == "!" and self.word not in ("", "activate!"):
            raise self.error(
                "`!` ends a formula, not a command; leave it out", self.sentence.ending
            )
        return _RULES[self.sentence.rule](self)

    def _sentence(self) -> Statement:
        formula = self.formula(self.parts[0])
        if self.ending in (".", "!"):
            return Tell(self.place, formula, forward=self.ending == "!")
        return Ask(self.place, formula, negative=self.ending != "??", most=self._most_answers())

    def _question(self) -> Statement:
        formula = self.formula(self.parts[0])
        return Ask(self.place, formula, *QUESTIONS[self.word], self._most_answers())

    def _most_answers(self) -> int | None:
        """SNePS may give two numbers, for positive and for negative answers."""
        counts = self.ending.strip("?().").split()
        return sum(map(int, counts)) if counts else None

    def _formula_command(self) -> Statement:
        if self.word == "chance":
            return AskChance(self.place, self.terms.conditional(self.parts[0], self.formula))
        formula = self.formula(self.parts[0])
        if self.word == "activate!":
            return Tell(self.place, formula, forward=True)
        return _FORMULA_COMMANDS[self.word](self.place, formula, self.word)

    def _list_command(self) -> Statement:
        word, parts = self.word, self.parts
        if word == "why":
            if len(parts) > 1:
                raise self.error("`why` takes one formula; join these with `and`", parts[1])
            question = self.formula(parts[0]) if parts else None
            return AskWhy(self.place, question, "why all" if self.words else "why")
        if word == "likeliest":
            return self._likeliest()
        if word == "spent":
            if len(parts) != 2:
                raise self.error("`spent` takes a policy and an instance", self.sentence.words[0])
            return Spent(self.place, self.terms.term(parts[0]), self.terms.term(parts[1]))
        terms = tuple(map(self.terms.term, spread(parts)))
        if word == "beliefs-about":
            return ListBeliefs(self.place, None, terms, word)
        return ListTerms(self.place, terms, word)

    def _likeliest(self) -> Statement:
        parts, last = list(self.parts), self.parts[-1] if self.parts else None
        if isinstance(last, Conditional):
            parts[-1] = last.subject
        if not (patterns := tuple(map(self.formula, spread(parts)))):
            message = "`likeliest` takes a pattern, as in `likeliest Faulty(?part)`"
            raise self.error(message, self.sentence.words[0])
        evidence = self.formula(last.evidence) if isinstance(last, Conditional) else None
        return AskLikeliest(self.place, patterns, evidence)

    def _working(self) -> Statement:
        return AskWorking(self.place, self.terms.conditional(self.parts[0], self.formula))

    def _context_command(self) -> Statement:
        hypotheses = tuple(map(self.formula, spread(self.parts)))
        return ChangeContext(self.place, _text_of(self.words[0]), hypotheses, self.word)

    def _word_command(self) -> Statement:
        name, command, words = self.word.removesuffix("-all"), self.sentence.words[0], self.words
        if name in _IGNORED:
            return Skipped(self.place, f"`{name}` is skipped: {_IGNORED[name]}", name == "activate")
        if name == "define-path":
            message = "`define-path` is not supported; say the same with a rule, `all(x, y)(...)`"
            raise self.error(message, command)
        if name.startswith("set-mode"):
            return Clear(self.place, name)
        make, fewest, most, wanted, as_one_value = _WORD_COMMANDS[name]
        if not fewest <= len(words) <= most:
            culprit = words[most] if len(words) > most else command
            fact = f"; for a fact, write no space in `{name}(`" if culprit.text[0] == "(" else ""
            raise self.error(f"`{name}` takes {wanted}{fact}", culprit)
        if make is Prefer:
            if words[1].text != "to":
                raise self.error(f"`prefer` takes {wanted}", words[1])
            words = words[::2]
        if make in (Load, Save):
            return make(self.place, words[0].text.strip('"'), name)
        for word in words:
            if word.terminal == "WORD" and "(" in word.text:
                raise self.error(f"`{name}` takes bare names, with no brackets", word)
        texts = tuple(map(_text_of, words))
        return make(self.place, *([texts] if as_one_value else texts), word=name)

    def _table(self) -> Statement:
        name, terms = self.words[0].text.strip('"'), tuple(map(self.formula, spread(self.parts)))
        if self.word == "load":
            return LoadTable(self.place, name, terms)
        return SaveTable(self.place, name, conjunction(terms) if terms[1:] else terms[0])

    def _default(self) -> Statement:
        name = self.words[0].text if self.words else None
        return Normally(self.place, self.formula(self.parts[0]), name)

    def _solutions(self) -> Statement:
        count = self.words[0].text if self.words else str(USUAL_SOLUTIONS)
        patterns = tuple(map(self.formula, spread(self.parts)))
        return AskSolutions(self.place, patterns, None if count == "all" else int(count), self.word)

    def _plan(self) -> Statement:
        return AskPlan(self.place, self.formula(self.parts[0]), is_best=bool(self.words))

    def _show(self) -> Statement:
        subjects = tuple(map(self.terms.term, spread(self.parts)))
        given = {word.terminal: word.text.strip('"') for word in self.words}
        return Show(self.place, subjects, "WHY" in given, given.get("PICTURE"))

    def _gloss(self) -> Statement:
        holes = {name: word for word in self.words for name in re.findall(HOLE, _text_of(word))}
        self.terms.holes = frozenset(holes)
        pattern = self.formula(self.parts[0])
        variables = free_variables(pattern)
        for name, string in holes.items():
            if Var(name) not in variables:
                raise self.error(f"the hole {{{name}}} names no argument of the term", string)
        texts = [re.sub(HOLE, r"{\1}", _text_of(word)) for word in self.words]
        return Gloss(self.place, pattern, *texts)

    def _condition(self) -> Statement:
        head, body = self.parts
        if not isinstance(head, Application | Symbol):
            raise self.error("expected a name and its variables, as in Untried(?c)", head)
        return NamedCondition(self.place, self.formula(head), self.formula(body))

    def _prior(self) -> Statement:
        subject, chance, *clauses = self.parts
        if self.word != "cost":
            return Prior(
                self.place, self.formula(subject), self._chance(chance), *self._clauses(clauses)
            )
        if self.words:
            raise self.error("a cost takes no `given`; write `cost (P and G) 3`", self.words[0])
        amount = self.terms.quantity(chance)
        return Cost(self.place, self.formula(subject), amount, self._clauses(clauses)[0])

    def _clauses(self, clauses: Sequence[Node]) -> tuple[Term | None, Term | None]:
        """A prior's range, and what it is given."""
        terms = list(map(self.formula, clauses))
        given = terms.pop(0) if self.words else None
        return terms[0] if terms else None, given

    def _prior_one(self) -> Statement:
        subject, among, *size = self.parts
        proposition, condition = self.formula(subject), self.formula(among)
        return PriorOne(self.place, proposition, condition, *map(self.terms.quantity, size))

    def _prior_table(self) -> Statement:
        end = (len(self.parts) - len(self.words)) // 2 * 2
        members, shares = self.parts[:end:2], self.parts[1:end:2]
        table = tuple(zip(map(self.formula, members), map(self._chance, shares), strict=True))
        return PriorTable(self.place, table, *self._clauses(self.parts[end:]))

    def _chance(self, node: Node) -> Term:
        chance = self.terms.quantity(node)
        if isinstance(chance, int | Fraction) and not 0 <= chance <= 1:
            raise self.error("a probability is a number from 0 to 1", node)
        return chance

    def _drawing(self) -> Statement:
        shape, *among = self.parts
        return Draw(self.place, self.terms.term(shape), *map(self.formula, among))

    def _frame(self) -> Statement:
        name, *slots, last = self.words
        text = None
        if last.terminal == "STRING":
            slots.pop()  # The closing bracket.
            text = unquote(re.sub(r"\s*\n\s*", " ", last.text))
        names = tuple("nil" if slot.text == "NIL" else _text_of(slot) for slot in slots)
        return CaseFrame(self.place, _text_of(name), names, text)


_RULES: dict[str, Callable[[StatementBuilder], Statement]] = {
    "sentence": StatementBuilder._sentence,
    "question": StatementBuilder._question,
    "formula_command": StatementBuilder._formula_command,
    "list_command": StatementBuilder._list_command,
    "working": StatementBuilder._working,
    "context_command": StatementBuilder._context_command,
    "word_command": StatementBuilder._word_command,
    "show": StatementBuilder._show,
    "table": StatementBuilder._table,
    "default": StatementBuilder._default,
    "solutions": StatementBuilder._solutions,
    "plan": StatementBuilder._plan,
    "gloss": StatementBuilder._gloss,
    "condition": StatementBuilder._condition,
    "prior": StatementBuilder._prior,
    "prior_one": StatementBuilder._prior_one,
    "prior_table": StatementBuilder._prior_table,
    "drawing": StatementBuilder._drawing,
    "frame": StatementBuilder._frame,
}


def _text_of(word: Word) -> str:
    return unquote(word.text) if word.terminal == "STRING" else word.text
