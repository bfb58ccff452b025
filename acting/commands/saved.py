"""`save`, and the commands that saved files use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.commands.files import beside
from acting.commands.table import command
from kr.errors import InputError
from kr.matching import canonical
from kr.statements import Command
from kr.syntax import show
from kr.syntax.version import check_format
from kr.terms import functor_of

if TYPE_CHECKING:
    from acting.core import Core


@command("save")
def _save(core: Core, order: Command) -> None:
    from acting.saving import save  # It imports these commands in turn.

    save(core, beside(order.words[0], order.place.file))


@command("format")
def _format(_core: Core, header: Command) -> None:
    check_format(header.words[0])


@command("taken")
def _taken(core: Core, taken: Command) -> None:
    core.reasoner.add(core.beliefs.hypothesis(taken.terms[0], taken.place, taken=True))


@command("spent")
def _spent(core: Core, spent: Command) -> None:
    policy, instance = spent.terms
    if functor_of(policy) != "whendo":
        raise InputError(f"only a whendo can be spent, and {show(policy)} is not one")
    core.policies.spent.put((canonical(policy), instance), policy)
