"""Tournaments: many games, each in a process that may crash or hang without harming the rest."""

from typing import TYPE_CHECKING

from acting.lazy import lazy_exports

__all__ = ["evaluate"]

if TYPE_CHECKING:
    from thinkaloud.evaluation.tournaments import evaluate
else:
    __getattr__ = lazy_exports(__name__, __all__, ["tournaments"])
