#!/usr/bin/env python3
"""Time orrery and its peers in one run, and print Markdown tables of ratios."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

import runtime_tables
import tool_tables
from timing import Bench, Table

TABLES: list[Callable[[Bench], Table]] = [*runtime_tables.TABLES, *tool_tables.TABLES]


def main() -> None:
    tables = {table.__name__.removeprefix("measure_"): table for table in TABLES}
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--seed", type=int, default=7, help="default: 7; the code was tuned on 1")
    parser.add_argument("--repeats", type=int, default=3, help="runs for each time; default: 3")
    args = parser.parse_args()
    for name in args.only:
        print(f"\n{tables[name].__doc__}:\n")
        for index, row in enumerate(tables[name](Bench(args.build, args.seed, args.repeats))):
            print("| " + " | ".join(row) + " |", flush=True)
            if index == 0:
                print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
