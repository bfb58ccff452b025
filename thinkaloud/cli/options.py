"""Options that several commands share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import asdict, fields, is_dataclass, replace
from functools import update_wrapper
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from kr.errors import InputError
from kr.limits import Limits

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
SeedOption = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same run.")]
LimitOption = Annotated[
    list[str] | None,
    typer.Option(
        "--limit",
        metavar="NAME=N",
        help=f"Change a limit: {', '.join(asdict(Limits()))}.",
        show_default=False,
    ),
]


def limits_from(settings: list[str] | None) -> Limits:
    """The default limits, changed by each `--limit NAME=N`."""
    defaults = asdict(Limits())
    changes: dict[str, Any] = {}
    for setting in settings or ():
        name, _, text = setting.partition("=")
        name = name.strip().replace("-", "_")
        if name not in defaults:
            raise InputError(f"there is no limit named {name}; there are {', '.join(defaults)}")
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise InputError(
                f"--limit {name} takes a positive number, as in {name}={defaults[name]}"
            )
        changes[name] = value if isinstance(defaults[name], float) else math.ceil(value)
    return replace(Limits(), **changes)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the fields of a dataclass as options, in place of a parameter of that type."""
    groups: dict[str, Any] = {}
    parameters: list[Parameter] = []
    for name, parameter in signature(command, eval_str=True).parameters.items():
        if is_dataclass(group := parameter.annotation) and isinstance(group, type):
            groups[name] = group
            parameters += signature(group, eval_str=True).parameters.values()
        else:
            parameters.append(parameter)

    def gathered(**values: Any) -> None:
        for name, group in groups.items():
            given = {each.name for each in fields(group)} & values.keys()
            values[name] = group(**{option: values.pop(option) for option in given})
        command(**values)

    update_wrapper(gathered, command, ("__name__", "__doc__"))
    flat = Signature([each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters])
    vars(gathered)["__signature__"] = flat
    gathered.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathered
