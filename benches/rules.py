#!/usr/bin/env python3
"""Measures logic puzzles on one thread, beside OR-Tools CP-SAT, which this Python must have."""

import argparse
import re
import resource
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import (
    BENCHES,
    Command,
    Run,
    agree,
    binary,
    note,
    once,
    row,
    run_sections,
    scratch_file,
    table,
    target,
    times,
)

LOGIC = BENCHES / "logic"
PROBLEMS = [
    "alphametic",
    "golomb",
    "killer",
    "life",
    "magic",
    "nonogram",
    "pentominoes",
    "queens",
    "slitherlink",
    "sudoku",
]
MEMORY = 500_000_000


def timed(command: Command, stdin: Path | None = None) -> Run:
    """The quickest of up to three runs, in processor time."""
    runs: list[Run] = []
    while len(runs) < 3 and sum(run.seconds for run in runs) < 2:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run = once(command, stdin)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        runs.append(
            Run(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, run.peak_bytes, run.stdout)
        )
    return min(runs, key=lambda run: run.seconds)


@dataclass(frozen=True)
class Bench:
    pz: Path
    inputs: Path | None

    def solve(self, *arguments: str | Path) -> Run:
        return timed([self.pz, "solve", *arguments, "--answer", "--threads", "1"])


def ten(bench: Bench) -> None:
    """Ten problems, beside CP-SAT without its start-up"""
    peer: Command = [sys.executable, LOGIC / "cp_sat.py"]
    table("Beside CP-SAT", "Problem", "pz", "CP-SAT", "CP-SAT ÷ pz")
    ratios, met = [], []
    for name in PROBLEMS:
        data = next(
            (path for folder in (LOGIC, bench.inputs or LOGIC) if (path := folder / f"{name}.txt").exists()), None
        )
        if data is None:
            note(f"{name} is left out, for want of --inputs")
            continue
        own, other = bench.solve(LOGIC / f"{name}.pz", data), timed([*peer, name], data)
        *answers, seconds = other.stdout.splitlines()
        agree(name, own.stdout.splitlines(), answers)
        other = Run(float(seconds), other.peak_bytes, "")
        ratios.append(other.seconds / own.seconds)
        met.append((own.seconds <= 2 or ratios[-1] >= 1 / 5) and own.peak_bytes <= MEMORY)
        row(name, own, other.time, times(ratios[-1]))
    row("Geometric mean", "", "", times(statistics.geometric_mean(ratios)))
    target("3× CP-SAT in the geometric mean", [statistics.geometric_mean(ratios) >= 3])
    target("none over both 2 s and 5× its time, or over 500 MB", met)


def tilings(bench: Bench) -> None:
    """All the pentomino tilings of 6×10, beside the search by moves"""
    by_rules = bench.solve(LOGIC / "pentominoes.pz", scratch_file("board.txt", "6 10\n"))
    by_moves = bench.solve(LOGIC / "pentominoes_by_moves.pz", "--count")
    agree("the tilings", (by_rules.stdout, by_moves.stdout), ("9356\n", "9356\n"))
    table("The 9,356 tilings of 6×10", "By rules", "By moves", "Ratio")
    row(by_rules, by_moves, times(by_rules.seconds / by_moves.seconds))
    target(
        "at most 10× the search by moves", [by_rules.seconds <= 10 * by_moves.seconds, by_rules.peak_bytes <= MEMORY]
    )


def single(bench: Bench) -> None:
    """One placing of 100 queens, and the zebra with its uniqueness"""
    placing = scratch_file("placing.pz", f'use "{LOGIC / "queens.pz"}"\nanswer len(column)')
    queens = bench.solve(placing, "--set", "n=100")
    zebra = bench.solve(scratch_file("unique.pz", f'use "{LOGIC / "zebra.pz"}"\nanswer unique'))
    agree("the queens and the zebra", (queens.stdout, zebra.stdout), ("100\n", "true\n"))
    table("One solution", "100 queens", "The zebra, with its uniqueness")
    row(queens, zebra)
    target("2 s and 50 ms", [queens.seconds <= 2, zebra.seconds <= 0.05, queens.peak_bytes <= MEMORY])


def growth(bench: Bench) -> None:
    """Encoding, at two sizes of a chain of rules that takes no search"""
    rules = "require all(distinct([x[i], x[i + 1], x[i + 2]]) and x[i] + x[i + 1] > x[i + 2] for i in 0..n - 2)"
    source = scratch_file("chain.pz", f"param n = 1\nfind x[i in 0..n]: 0..5\n{rules}\nanswer n")
    table("Encoding", "Constraints", "Result")
    runs = []
    for size in ("n=2000", "n=20000"):
        command: Command = [bench.pz, "solve", source, "--answer", "--stats", "--set", size]
        stats = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        runs.append(bench.solve(source, "--set", size))
        row(re.findall(r"([\d,]+) constraints", stats)[0], runs[-1])
    small, large = runs
    is_linear = large.seconds <= 15 * small.seconds and large.peak_bytes <= 11 * small.peak_bytes
    target("about linear at ten times the size, within 500 MB", [is_linear, large.peak_bytes <= MEMORY])


SECTIONS: dict[str, Callable[[Bench], None]] = {section.__name__: section for section in (ten, tilings, single, growth)}


def prepare(options: argparse.Namespace) -> Bench:
    return Bench(binary(options.pz), options.inputs and options.inputs.resolve())


def main() -> int:
    listing = "sections:\n" + "\n".join(f"  {name:<8} {section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--pz", type=Path, help="the binary to measure (default: build this checkout)")
    parser.add_argument(
        "--inputs", type=Path, help="a folder with killer.txt, nonogram.txt, slitherlink.txt and sudoku.txt"
    )
    return run_sections(parser, SECTIONS, prepare)


if __name__ == "__main__":
    sys.exit(main())
