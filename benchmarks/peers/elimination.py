"""pgmpy's variable elimination, which works in floating point."""

from __future__ import annotations

from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

from benchmarks import models
from benchmarks.table import Figures
from benchmarks.timing import timed


def _inference(text: str) -> VariableElimination:
    return VariableElimination(BIFReader(string=text).get_model())


def network_file() -> Figures:
    """One query for each node, since one query for them all would build their joint table."""

    def work() -> None:
        query = _inference(text).query
        found = (query([f"n{node}"], seen, show_progress=False) for node in models.UNSEEN)
        models.require_marginals(each.values[0] for each in found)

    text = models.as_bif(models.network())
    seen = {f"n{node}": models.state(is_on) for node, is_on in models.SEEN.items()}
    _inference(text).query(["n0"], show_progress=False)
    return timed(work)
