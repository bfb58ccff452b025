"""Compare the planner with Fast Downward's lama-first and with pyperplan, as Markdown."""

from __future__ import annotations

import argparse
import json
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

from benchmarks.planning.planners import LAMA, OURS, PYPERPLAN, Run, run
from benchmarks.planning.problems import generate

Runs = dict[str, Run]


def problems_in(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each domain.pddl under the folder, with every other PDDL file beside it, smallest first."""
    for domain in sorted(folder.rglob("domain.pddl")):
        for problem in sorted(domain.parent.glob("*.pddl"), key=lambda file: file.stat().st_size):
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
            yield f"  In the geometric mean: steps {steps:.2f} times theirs, time {time:.2f}."
    gains = {
        name: results[name][PYPERPLAN].seconds / results[name][OURS].seconds
        for name in sorted(solved[OURS] & solved[PYPERPLAN])
        if results[name][PYPERPLAN].seconds > 1
    }
    if gains:
        tenfold, mean = sum(gain >= 10 for gain in gains.values()), geometric_mean(gains.values())
        yield f"Of the {len(gains)} where {PYPERPLAN} needs over 1 s, {tenfold} gain tenfold."
        yield f"  The gain is {min(gains.values()):.1f} at least, {mean:.1f} in the geometric mean."


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planning", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="problems beside their domain.pddl")
    parser.add_argument("--only", default="", help="only the problems whose name has this word")
    parser.add_argument("--seconds", type=int, default=30, help="CPU time for each run")
    parser.add_argument("--seed", type=int, default=1, help="for the generated problems")
    parser.add_argument("--record", type=Path, help="keep runs in this file, and reuse those in it")
    options = parser.parse_args()
    if not (find_spec("up_fast_downward") and find_spec("pyperplan")):
        parser.error("the peers are not installed: pip install '.[bench]'")
    is_resumed = options.record and options.record.exists()
    record = json.loads(options.record.read_text()) if is_resumed else {}
    results: dict[str, Runs] = {}
    beyond_pyperplan = set()
    with tempfile.TemporaryDirectory() as scratch:
        found = problems_in(options.folder) if options.folder else None
        print(f"| Problem | {OURS} | {LAMA} | {PYPERPLAN} |\n|---|---|---|---|")
        for domain, problem in found or generate(Path(scratch), options.seed):
            name = f"{problem.parent.name} {problem.stem}"
            if options.only not in name:
                continue
            runs = record.setdefault(name, {})
            for planner in (OURS, LAMA, PYPERPLAN):
                if planner not in runs:
                    is_skipped = planner == PYPERPLAN and domain in beyond_pyperplan
                    limit = options.seconds
                    runs[planner] = (
                        (0, None) if is_skipped else run(planner, domain, problem, limit)
                    )
            results[name] = {planner: Run(*runs[planner]) for planner in (OURS, LAMA, PYPERPLAN)}
            if results[name][PYPERPLAN].steps is None:
                beyond_pyperplan.add(domain)
            if options.record:
                options.record.write_text(json.dumps(record))
            print(line(name, results[name]), flush=True)
    print("", *summary(results), sep="\n")


if __name__ == "__main__":
    main()
