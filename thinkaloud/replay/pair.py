"""Two runs side by side, and the step at which they part."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath

from kr.errors import InputError
from thinkaloud.replay.plain import narration
from thinkaloud.replay.timeline import Timeline


class Pair:
    """`parting` is the first step that they do not take alike, or None."""

    def __init__(self, *runs: Timeline) -> None:
        self.runs = runs
        self.is_one_game = len({(run.header["world"], run.header["seed"]) for run in runs}) == 1
        self._first = max(run.frames[0].step for run in runs)
        self._last = max(run.frames[-1].step for run in runs)
        steps = range(self._first + 1, self._last + 1)
        self.parting = next((step for step in steps if len(set(self._deeds(step))) > 1), None)

    @property
    def names(self) -> list[str]:
        """The agents' names if those differ, or else the files'."""
        agents = [PurePath(run.header.get("agent", {}).get("file", "")).stem for run in self.runs]
        files = [PurePath(run.file).name for run in self.runs]
        distinct = (each for each in (agents, files) if all(each) and len(set(each)) > 1)
        return next(distinct, ["the first", "the second"])

    @property
    def title(self) -> str:
        header = self.runs[0].header
        game = f" in {header['world']}, seed {header['seed']}"
        return " and ".join(self.names) + game * bool(header["world"] and self.is_one_game)

    def opening(self, at: int | None) -> int:
        """The step asked for, or else the last that they share, in which they decide."""
        if at is not None and not self._first <= at <= self._last:
            steps = f"steps {self._first} to {self._last}"
            raise InputError(f"there is no step {at}; these transcripts have {steps}")
        return at if at is not None else self._first if self.parting is None else self.parting - 1

    def summary(self) -> str:
        caveat = "" if self.is_one_game else "These runs differ in their world or seed. "
        if self.parting is None:
            return f"{caveat}They take the same actions throughout."
        deeds = zip(self.names, self._deeds(self.parting), strict=True)
        told = [f'{name} does "{deed}"' if deed else f"{name} has stopped" for name, deed in deeds]
        return f"{caveat}They part at step {self.parting}: {', and '.join(told)}."

    def plain_lines(self, step: int) -> Iterator[str]:
        """What each says at a step and at the next."""
        for name, run in zip(self.names, self.runs, strict=True):
            yield f"\n{name}, from step {step}:"
            for frame in (each for each in run.frames if step <= each.step <= step + 1):
                yield from (f"  {text}" for text, _ in narration(run, frame))

    def _deeds(self, step: int) -> Iterator[str]:
        for run in self.runs:
            at = step - run.frames[0].step
            frames = run.frames[at : at + 1]
            yield "".join(each.action + f" ({each.actor})" * run.is_team for each in frames)
