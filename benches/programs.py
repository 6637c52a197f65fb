"""The five workloads, and how to build and run the programs that pz is compared with."""

import hashlib
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from measure import BENCHES, CACHE, BenchError, Command, Run, agree, best, execute, note

PEERS = BENCHES / "peers"


@dataclass(frozen=True)
class Workload:
    name: str
    states: int
    depth: int
    unreachable_goal: str
    spin_slots: int  # log2 of the hash table's size
    spin_depth: int | None  # The stack for Spin's DFS, or None where its BFS is the faster.
    rumur_bytes: int

    @property
    def source(self) -> Path:
        return BENCHES / "workloads" / f"{self.name}.pz"


WORKLOADS = [
    Workload("tiles", 1_814_400, 55, "values(tile) == [2, 1, 3, 4, 5, 6, 7, 8, 9, 0]", 23, 1_900_000, 250_000_000),
    Workload("hanoi", 4_194_304, 65, "peg[1] < peg[2] < peg[3] < peg[1]", 24, 1_000_000, 400_000_000),
    Workload("jugs", 3_456_000, 18, "values(water) == [1, 1, 1, 1, 1, 1, 1]", 24, 3_500_000, 400_000_000),
    Workload("lights", 8_388_608, 15, "lit == {(0, 0)}", 25, None, 1_000_000_000),
    Workload("pegs", 6_750_976, 26, "pegs == {}", 25, 100, 1_000_000_000),
]


def built(source: Path, *steps: Command) -> Path:
    """The `program` that these steps make, cached until they or the source change."""
    key = hashlib.sha256(source.read_bytes() + repr(steps).encode()).hexdigest()[:12]
    folder = CACHE / f"{source.name}-{key}"
    program = folder / "program"
    if not program.exists():
        note(f"building {source.relative_to(BENCHES)}")
        folder.mkdir(parents=True, exist_ok=True)
        for step in steps:
            if shutil.which(step[0]) is None:
                raise BenchError(f"`{step[0]}` is not installed")
            execute(step, folder)
    return program


def rust_program(name: str) -> Path:
    source = PEERS / f"{name}.rs"
    return built(source, ["rustc", "--edition", "2021", "-O", "-C", "target-cpu=native", "-o", "program", source])


def counted(workload: Workload, command: Command, states_pattern: str) -> Run:
    run = best(command)
    found = re.search(states_pattern, run.stdout)
    agree(f"states of {workload.name} by {command[0]}", found and int(found[1]), workload.states)
    return run


def plain(workload: Workload) -> Run:
    return counted(workload, [rust_program("plain"), workload.name], r"states (\d+)")


def tuned(workload: Workload) -> Run:
    # Its `jugs` derives the first jug from the others; `jugs32` stores all seven, as the puzzle file does.
    name = "jugs32" if workload.name == "jugs" else workload.name
    return counted(workload, [rust_program("tuned"), name], r"states (\d+)")


def spin(workload: Workload) -> Run:
    source = PEERS / "promela" / f"{workload.name}.pml"
    flags = shlex.split("-O2 -w -march=native -DSAFETY -DNOREDUCE -DNOCLAIM -DNOFAIR -DNOBOUNDCHECK -DMEMLIM=4000")
    mode, stack = (["-DBFS"], []) if workload.spin_depth is None else ([], [f"-m{workload.spin_depth}"])
    program = built(source, ["spin", "-a", source], ["gcc", *flags, *mode, "-o", "program", "pan.c"])
    return counted(workload, [program, "-n", f"-w{workload.spin_slots}", *stack], r"(\d+) states, stored")


def rumur(workload: Workload) -> Run:
    source = PEERS / "murphi" / f"{workload.name}.m"
    features = ["deadlock-detection", "counterexample-trace", "symmetry-reduction", "scalarset-schedules"]
    off = [word for feature in features for word in (f"--{feature}", "off")]
    generate: Command = ["rumur", *off, "-t", "1", "-s", str(workload.rumur_bytes), "-o", "model.c", source]
    cc = shlex.split("cc -std=c11 -O3 -march=native -mcx16 -flto -fwhole-program -o program model.c -lpthread")
    return counted(workload, [built(source, generate, cc)], r"(\d+) states, \d+ rules fired in")


def stateright(workload: Workload) -> Run:
    crate = PEERS / "stateright"
    cargo: Command = ["cargo", "build", "--release", "--locked", "--manifest-path", crate / "Cargo.toml"]
    build: Command = [*cargo, "--target-dir", ".", "--config", 'build.rustflags=["-C", "target-cpu=native"]']
    program = built(crate / "src" / "main.rs", build, ["cp", "release/stateright-workloads", "program"])
    return counted(workload, [program, workload.name, "1"], r"states (\d+)")
