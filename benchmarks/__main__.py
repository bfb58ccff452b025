"""Measure each row of the table, and print it as Markdown."""

from __future__ import annotations

import argparse
import platform
import sys

from benchmarks.table import ROWS, measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the rows whose title has one of these")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each side; the best counts")
    options = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    print("| Work | Measured | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    for row in ROWS:
        if not options.words or any(word.lower() in row.title.lower() for word in options.words):
            print(measure(row, options.repeat))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
