#!/usr/bin/env python3
"""Measures how far pz gets from a puzzle's plain rules, on one thread and with its tables included."""

import argparse
import json
import re
import resource
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import programs
from measure import (
    BENCHES,
    CACHE,
    ROOT,
    BenchError,
    Command,
    Run,
    agree,
    binary,
    execute,
    note,
    once,
    row,
    run_sections,
    scratch_file,
    table,
    target,
    times,
)

GUIDED, PUZZLES = BENCHES / "guided", ROOT / "puzzles"
SPELLINGS = BENCHES / "spellings"
MEMORY = 2_000_000_000

# The fewest moves for each of Korf's instances, from his paper.
KORF_LENGTHS = """
    57 55 59 56 56 52 52 50 46 59 57 45 46 59 62 42 66 55 46 52 54 59 49 54 52
    58 53 52 54 47 50 59 60 52 55 52 58 53 49 54 54 42 64 50 51 49 47 49 59 53
    56 56 64 56 41 55 50 51 57 66 45 57 56 51 47 61 50 51 53 52 44 56 49 56 48
    57 54 53 42 57 53 62 49 55 44 45 52 65 54 50 57 57 46 53 50 49 44 54 57 54
"""
KORF = [int(length) for length in KORF_LENGTHS.split()]
KORF_SECOND = "2 13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n"
PANCAKES = [16, 15, 15, 17, 12, 15, 15, 16, 17, 17]
# Instances that Fast Downward solves in a minute or so.
PEER_INSTANCES = [2, 12, 79]


@dataclass(frozen=True)
class Bench:
    pz: Path
    korf: Path | None
    microban: Path | None
    sokoban: Path | None
    downward: Path | None

    def solve(self, *arguments: str | Path) -> Run:
        return timed([self.pz, "solve", *arguments, "--threads", "1"])


def timed(command: Command, repeats: int = 1) -> Run:
    """The quickest of a few runs, in processor time, which other work on the machine disturbs least."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def one() -> Run:
        before, run = used(), once(command)
        return Run(used() - before, run.peak_bytes, run.stdout)

    return min((one() for _ in range(repeats)), key=lambda run: run.seconds)


def results(run: Run) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run.stdout.splitlines()]


def given(path: Path | None, option: str) -> Path | None:
    if path is None:
        note(f"left out, for want of {option}")
    return path


def optimal(bench: Bench) -> None:
    """The best solutions of Korf's 100, the cube, pancakes and the first Sokoban level"""
    works: list[tuple[str, Path, Path | None, Sequence[int], float]] = [
        ("Korf's 100", GUIDED / "fifteen.pz", given(bench.korf, "--korf"), KORF, 60),
        ("Three cube scrambles of 12 turns", GUIDED / "cube.pz", GUIDED / "cube.txt", [12] * 3, 30),
        ("Ten stacks of 17 pancakes", GUIDED / "pancakes.pz", GUIDED / "pancakes.txt", PANCAKES, 25),
        ("The first Sokoban level", PUZZLES / "sokoban_pushes.pz", given(bench.sokoban, "--sokoban"), [97], 1),
    ]
    table("The best solution", "Work", "pz", "Target")
    met = []
    for name, puzzle, instances, lengths, seconds in works:
        if instances is not None:
            run = bench.solve(puzzle, instances, "--json")
            agree(name, [result["steps"] for result in results(run)], list(lengths))
            row(name, run, f"{seconds} s")
            met.append(run.seconds <= seconds and run.peak_bytes <= MEMORY)
    target("each within its time and 2 GB", met)


def spellings(bench: Bench) -> None:
    """Other ways to write the 15-puzzle, puzzles whose rules are slow to find, and a goal that allows any rotation"""

    def solve(puzzle: Path, steps: int, *options: str | Path) -> Run:
        run = timed([bench.pz, "solve", puzzle, *options, "--json", "--threads", "1"], 3)
        agree(puzzle.name, results(run)[0]["steps"], steps)
        return run

    usual = solve(GUIDED / "fifteen.pz", 55, scratch_file("board.txt", KORF_SECOND))
    table("Korf's second instance", "Spelling", "auto", "Beside `fifteen.pz`")
    met = []
    for puzzle in sorted(SPELLINGS.glob("fifteen_*.pz")):
        run = solve(puzzle, 55)
        row(puzzle.name, run, times(run.seconds / usual.seconds))
        met.append(run.seconds <= 3 * usual.seconds)
    target("at most 3× the time of `fifteen.pz`", met)

    table("Rules that are slow to find", "Puzzle", "auto", "astar")
    met = []
    for name, steps in [("atomix.pz", 18), ("robots.pz", 66)]:
        auto, named = (solve(SPELLINGS / name, steps, "--search", search) for search in ("auto", "astar"))
        row(name, auto, named)
        met.append(auto.seconds <= 2 * named.seconds + 0.5)
    target("at most twice the time of `astar`, and 0.5 s", met)

    run = solve(SPELLINGS / "topspin.pz", 11)
    table("A goal that allows any rotation", "Puzzle", "auto")
    row("topspin.pz", run)
    target("within 30 s", [run.seconds <= 30])


def hanoi(bench: Bench) -> None:
    """Hanoi with 14 discs on 4 pegs, beside blind BFS"""
    puzzle: Command = [PUZZLES / "hanoi.pz", "--set", "n=14", "--set", "k=4", "--json"]
    guided, blind = bench.solve(*puzzle), bench.solve(*puzzle, "--search", "bfs")
    agree("Hanoi's moves", results(guided)[0]["steps"], 113)
    agree("Hanoi's solution", results(guided)[0]["path"], results(blind)[0]["path"])
    table("Hanoi with 14 discs on 4 pegs", "auto", "bfs", "Ratio")
    row(guided, blind, times(guided.seconds / blind.seconds))
    target(
        "half the time of blind BFS, within 2 GB", [2 * guided.seconds <= blind.seconds, guided.peak_bytes <= MEMORY]
    )


def microban(bench: Bench) -> None:
    """Microban by pushes, with 30 s for each level"""
    if (pack := given(bench.microban, "--microban")) is None:
        return
    levels = re.findall(r"(?:^[ #@+$*.]*#[ #@+$*.]*\n)+", pack.read_text(encoding="utf-8") + "\n", re.MULTILINE)
    solved, unsolved = {}, []
    for number, level in enumerate(levels, 1):
        try:
            run = bench.solve(
                PUZZLES / "sokoban_pushes.pz",
                scratch_file("level.txt", level),
                "--json",
                "--timeout",
                "30s",
                "--max-memory",
                "2G",
            )
        except BenchError as error:
            if "ended with status 3" not in str(error):
                raise
            unsolved.append(number)
        else:
            agree(f"Microban {number}", results(run)[0]["status"], "solved")
            solved[number] = run
    slowest = sorted(solved, key=lambda number: -solved[number].seconds)[:3]
    table("Microban by pushes", "Solved", "All of those", "Slowest", "Unsolved")
    total = f"{sum(run.seconds for run in solved.values()):.3g} s"
    row(
        f"{len(solved)} of {len(levels)}",
        total,
        "; ".join(f"{number}: {solved[number]}" for number in slowest),
        ", ".join(map(str, unsolved)),
    )
    target("154 levels, each within 30 s", [len(solved) >= 154])


def overhead(bench: Bench) -> None:
    """What auto costs on puzzles that blind search answers: the five workloads, with goals that cannot be reached"""
    table("Puzzles that blind search answers", "Workload", "auto", "bfs", "Ratio")
    met = []
    for workload in programs.WORKLOADS:
        source = scratch_file(
            "overhead.pz", f"{workload.source.read_text(encoding='utf-8')}\ngoal {workload.unreachable_goal}\n"
        )
        auto, blind = (
            timed([bench.pz, "solve", source, "--answer", "--threads", "1", "--search", search], 3)
            for search in ("auto", "bfs")
        )
        agree(f"the answer for {workload.name}", auto.stdout, blind.stdout)
        row(workload.name, auto, blind, times(auto.seconds / blind.seconds))
        met.append(auto.seconds <= 2 * blind.seconds)
    target("at most twice the time of blind search", met)


def idastar(bench: Bench) -> None:
    """korf.pz on Korf's ten easiest instances, beside ida.rs"""
    instances = BENCHES / "instances" / "korf.txt"
    by_hand = timed([programs.rust_program("ida"), instances], 5)
    run = timed([bench.pz, "solve", PUZZLES / "korf.pz", instances, "--answer", "--threads", "1"], 5)
    agree("the ten lengths", run.stdout, by_hand.stdout)
    table("IDA* on Korf's ten easiest", "pz", "`ida.rs`", "Ratio")
    row(run, by_hand, times(run.seconds / by_hand.seconds))
    target("at most 3× the time of `ida.rs`", [run.seconds <= 3 * by_hand.seconds])


def greedy(bench: Bench) -> None:
    """Any solution of ten 24-puzzles and of a FreeCell deal"""
    table("Any solution", "Work", "pz", "Moves", "Target")
    met = []
    for name, stem, seconds in [("Ten 24-puzzles", "twentyfour", 10), ("A FreeCell deal", "freecell", 30)]:
        run = bench.solve(GUIDED / f"{stem}.pz", GUIDED / f"{stem}.txt", "--json", "--search", "greedy")
        steps = [result["steps"] for result in results(run)]
        row(name, run, " to ".join(map(str, sorted({min(steps), max(steps)}))), f"{seconds} s")
        met.append(run.seconds <= seconds and max(steps) <= 300)
    target("each within its time, and at most 300 moves", met)


def sas(tiles: Sequence[int]) -> str:
    """A 15-puzzle in Fast Downward's own format, with a variable for the place of each tile and of the gap."""
    lines = ["begin_version", "3", "end_version", "begin_metric", "0", "end_metric", "16"]
    for tile in range(16):
        places = [f"Atom at(t{tile}, p{place})" for place in range(16)]
        lines += ["begin_variable", f"var{tile}", "-1", "16", *places, "end_variable"]
    lines.append("16")
    for place in range(16):
        lines += ["begin_mutex_group", "16", *(f"{tile} {place}" for tile in range(16)), "end_mutex_group"]
    lines += ["begin_state", *(str(tiles.index(tile)) for tile in range(16)), "end_state"]
    lines += ["begin_goal", "16", *(f"{tile} {tile}" for tile in range(16)), "end_goal"]
    steps = [(a, b) for a in range(16) for b in range(16) if abs(a // 4 - b // 4) + abs(a % 4 - b % 4) == 1]
    lines.append(str(15 * len(steps)))
    for tile in range(1, 16):
        for a, b in steps:
            lines += [
                "begin_operator",
                f"slide t{tile} p{a} p{b}",
                "0",
                "2",
                f"0 0 {b} {a}",
                f"0 {tile} {a} {b}",
                "1",
                "end_operator",
            ]
    return "\n".join([*lines, "0", ""])


def peer(bench: Bench) -> None:
    """A few of Korf's instances, beside Fast Downward's A* with iPDB"""
    korf, downward = given(bench.korf, "--korf"), given(bench.downward, "--downward")
    if korf is None or downward is None:
        return
    boards = [line for line in korf.read_text(encoding="utf-8").splitlines() if line.strip()]
    table("Korf's instances, one at a time", "Instance", "pz", "Fast Downward, iPDB", "Ratio")
    for number in PEER_INSTANCES:
        run = bench.solve(GUIDED / "fifteen.pz", scratch_file("board.txt", boards[number - 1] + "\n"), "--answer")
        task = scratch_file("task.sas", sas([int(tile) for tile in boards[number - 1].split()[1:]]))
        search = '"$0" --search "astar(ipdb())" --internal-plan-file "$1" < "$2"'
        theirs = timed(["sh", "-c", search, downward, CACHE / "plan.txt", task])
        length = re.search(r"Plan length: (\d+)", theirs.stdout)
        agree(f"instance {number}", (int(run.stdout), length and int(length[1])), (KORF[number - 1],) * 2)
        row(number, run, theirs, times(theirs.seconds / run.seconds))


SECTIONS: dict[str, Callable[[Bench], None]] = {
    section.__name__: section for section in (optimal, spellings, hanoi, microban, overhead, idastar, greedy, peer)
}


def prepare(options: argparse.Namespace) -> Bench:
    pz = binary(options.pz)
    bench = Bench(pz, options.korf, options.microban, options.sokoban, options.downward)
    print(f"{execute([pz, '--version']).strip()}. Whole-process processor time and peak memory, on one thread.")
    return bench


def main() -> int:
    listing = "sections:\n" + "\n".join(f"  {name:<9} {section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    for option, meaning in [
        ("--pz", "the binary to measure (default: build this checkout)"),
        ("--korf", "Korf's 100 instances in his order, each a line of its number and 16 tiles"),
        ("--microban", "David W. Skinner's 155 Microban levels"),
        ("--sokoban", "the first level of the original Sokoban"),
        ("--downward", "Fast Downward's `downward` binary, as in the PyPI package up-fast-downward"),
    ]:
        parser.add_argument(option, type=lambda path: Path(path).resolve(), metavar="PATH", help=meaning)
    return run_sections(parser, SECTIONS, prepare)


if __name__ == "__main__":
    sys.exit(main())
