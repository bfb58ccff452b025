"""Agents that reason in logic, act on what they believe, and say why in the first person.

>>> from thinkaloud import Mind, Truth
>>> Mind("Rain => Wet. Rain.").ask("Wet").truth is Truth.TRUE
True
"""

TYPE_CHECKING = False  # Importing `typing` would come before the command can catch Ctrl-C.

if TYPE_CHECKING:
    from acting.answers import Answer, Answers, Explanation, Truth, WhyNot
    from acting.causes import ActFailedError
    from acting.events import (
        Acted,
        Believed,
        Dropped,
        Event,
        Failed,
        Perceived,
        Revised,
        Said,
        Warned,
    )
    from acting.mind import Mind
    from acting.planned import Planned
    from acting.solutions import Progress, Solution
    from acting.values import Compound, List
    from kr.errors import (
        ContradictionError,
        ExpectationError,
        InputError,
        LimitError,
        ParseError,
        ThinkaloudError,
    )
    from kr.limits import Limits

__version__ = "0.1.0"
__all__ = [
    "ActFailedError",
    "Acted",
    "Answer",
    "Answers",
    "Believed",
    "Compound",
    "ContradictionError",
    "Dropped",
    "Event",
    "ExpectationError",
    "Explanation",
    "Failed",
    "InputError",
    "LimitError",
    "Limits",
    "List",
    "Mind",
    "ParseError",
    "Perceived",
    "Planned",
    "Progress",
    "Revised",
    "Said",
    "Solution",
    "ThinkaloudError",
    "Truth",
    "Warned",
    "WhyNot",
]

_HOMES = (
    "kr.errors",
    "kr.limits",
    "acting.causes",
    "acting.events",
    "acting.values",
    "acting.answers",
    "acting.solutions",
    "acting.planned",
    "acting.mind",
)


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext thinkaloud` calls."""
    from importlib import import_module

    import_module("thinkaloud.notebook.extension").load(shell)


# Names load on first use, so that `python -m thinkaloud` can set its import path first.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in __all__:
            for module in map(import_module, _HOMES):
                if getattr(getattr(module, name, None), "__module__", None) == module.__name__:
                    return getattr(module, name)
        raise AttributeError(f"module 'thinkaloud' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
