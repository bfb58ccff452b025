"""Compare the planner with Fast Downward's lama-first and with pyperplan, as Markdown."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

from benchmarks.planning.planners import LAMA, OURS, PYPERPLAN, Run, run
from benchmarks.planning.problems import generate

Runs = dict[str, Run]


def problems_in(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each domain.pddl under the folder, with every other PDDL file beside it."""
    for domain in sorted(folder.rglob("domain.pddl")):
        for problem in sorted(domain.parent.glob("*.pddl")):
            if problem != domain:
                yield domain, problem


def line(name: str, runs: Runs) -> str:
    cells = (
        "none" if each.steps is None else f"{each.steps} in {each.seconds:.2f} s"
        for each in runs.values()
    )
    return f"| {name} | {' | '.join(cells)} |"


def summary(results: dict[str, Runs]) -> Iterator[str]:
    solved = {
        planner: {name for name, runs in results.items() if runs[planner].steps is not None}
        for planner in (OURS, LAMA, PYPERPLAN)
    }
    counts = ", ".join(f"{planner} {len(names)}" for planner, names in solved.items())
    yield f"Solved, of {len(results)}: {counts}."
    for peer in (LAMA, PYPERPLAN):
        both = [results[name] for name in sorted(solved[OURS] & solved[peer])]
        yield f"Of the {len(solved[peer])} that {peer} solves, {OURS} solves {len(both)}."
        if both:
            steps = geometric_mean((r[OURS].steps or 1) / (r[peer].steps or 1) for r in both)
            time = geometric_mean(r[OURS].seconds / r[peer].seconds for r in both)
            yield f"  In the geometric mean: {steps:.2f} times the steps, {time:.2f} times the time."
    gains = {
        name: results[name][PYPERPLAN].seconds / results[name][OURS].seconds
        for name in sorted(solved[OURS] & solved[PYPERPLAN])
        if results[name][PYPERPLAN].seconds > 1
    }
    if gains:
        tenfold, mean = sum(gain >= 10 for gain in gains.values()), geometric_mean(gains.values())
        yield f"Of the {len(gains)} where {PYPERPLAN} needs over 1 s, {tenfold} are 10 times faster."
        yield f"  The gain is {min(gains.values()):.1f} at least, {mean:.1f} in the geometric mean."


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planning", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="problems beside their domain.pddl")
    parser.add_argument("--only", default="", help="only the problems whose name has this word")
    parser.add_argument("--seconds", type=int, default=30, help="CPU time for each run")
    parser.add_argument("--seed", type=int, default=0, help="for the generated problems")
    options = parser.parse_args()
    if not (find_spec("up_fast_downward") and find_spec("pyperplan")):
        parser.error("the peers are not installed: pip install '.[bench]'")
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        found = problems_in(options.folder) if options.folder else None
        print(f"| Problem | {OURS} | {LAMA} | {PYPERPLAN} |\n|---|---|---|---|")
        for domain, problem in found or generate(Path(scratch), options.seed):
            name = f"{problem.parent.name} {problem.stem}"
            if options.only in name:
                results[name] = {
                    planner: run(planner, domain, problem, options.seconds)
                    for planner in (OURS, LAMA, PYPERPLAN)
                }
                print(line(name, results[name]), flush=True)
    print("", *summary(results), sep="\n")


if __name__ == "__main__":
    main()
