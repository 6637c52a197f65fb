"""The section on puzzles as they were first written, each beside the same search after a trick."""

import sys
from pathlib import Path

from bench import Bench
from measure import BENCHES, agree, best, execute, row, scratch_file, table, target, times

TWINS = BENCHES / "twins"


def input_of(name: str) -> list[Path]:
    script = TWINS / name / f"{name}_input.py"
    return [scratch_file(f"{name}.txt", execute([sys.executable, script]))] if script.exists() else []


def twins(bench: Bench) -> None:
    """puzzles as first written, beside the same search after a trick"""
    table("As first written, and after a trick, one thread", "Puzzle", "First", "Twin", "Ratio")
    runs = {}
    for name in sorted(folder.name for folder in TWINS.iterdir() if folder.is_dir()):
        data = input_of(name)
        first, twin = (bench.run("solve", TWINS / name / file, *data, "--answer") for file in ("first.pz", "twin.pz"))
        agree(f"the twins of {name}", first.stdout, twin.stdout)
        row(name, first, twin, times(first.seconds / twin.seconds))
        runs[name] = first, twin
    cycles, without_cycles = runs.pop("losing_cycles")
    target("twice the twin's time, plus 0.1 s", [one.seconds <= 2 * two.seconds + 0.1 for one, two in runs.values()])
    target("`losing_cycles` in 5× its twin's", [cycles.seconds <= 5 * without_cycles.seconds])

    table("Beside the twins, one thread", "Work", "Result")
    python = best([sys.executable, TWINS / "buses" / "buses.py"], stdin=input_of("buses")[0])
    agree("the fewest buses", runs["buses"][0].stdout, python.stdout)
    row("buses in Python", python)
    larger = bench.run("solve", TWINS / "losing_cycles" / "first.pz", "--set", "n=1267", "--answer")
    row("losing_cycles with ten times the states", f"{larger} ({times(larger.seconds / cycles.seconds)})")
    row("zuma", bench.run("solve", TWINS / "zuma.pz", TWINS / "zuma.txt", "--answer"))
    target("both versions of `buses` beat Python", [run.seconds < python.seconds for run in runs["buses"]])
    target("`losing_cycles` grows about linearly", [larger.seconds <= 15 * cycles.seconds])
