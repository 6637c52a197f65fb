"""The problems of this folder for OR-Tools CP-SAT, on one worker: `cp_sat.py NAME < INPUT`.

After the answers it prints its processor time in seconds, without the start-up of Python and of OR-Tools.
"""

import importlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

# Only this benchmark needs OR-Tools, so the type checker is not shown it.
cp_model: Any = importlib.import_module("ortools.sat.python.cp_model")

Cell = tuple[int, int]
Answers = Iterator[object]

PENTOMINOES = [
    ".FF.I.L..N.PP.TTT.U.U.V...W....X...Y.ZZ.",
    "FF..I.L..N.PP..T..UUU.V...WW..XXX.YY..Z.",
    ".F..I.L.NN.P...T......VVV..WW..X...Y..ZZ",
    "....I.LLN..........................Y....",
    "....I",
]


def fresh() -> tuple[Any, Any]:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return cp_model.CpModel(), solver


def count(model: Any, solver: Any) -> int:
    class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
        found = 0

        def on_solution_callback(self) -> None:
            self.found += 1

    counter = Counter()
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, counter)
    return counter.found


def is_unique(model: Any, solver: Any, variables: list[Any]) -> bool:
    model.add_forbidden_assignments(variables, [[solver.value(variable) for variable in variables]])
    return bool(solver.solve(model) == cp_model.INFEASIBLE)


def alphametic(text: str) -> Answers:
    for words in map(str.split, text.splitlines()):
        model, solver = fresh()
        digit = {letter: model.new_int_var(0, 9, letter) for letter in sorted(set("".join(words)))}
        values = [sum(digit[letter] * 10**i for i, letter in enumerate(reversed(word))) for word in words]
        model.add_all_different(digit.values())
        for word in words:
            model.add(digit[word[0]] != 0)
        model.add(sum(values[:-1]) == values[-1])
        if solver.solve(model) == cp_model.INFEASIBLE:
            yield "none"
            continue
        total = solver.value(values[-1])
        yield total if is_unique(model, solver, list(digit.values())) else "many"


def golomb(text: str) -> Answers:
    for n in map(int, text.split()):
        model, solver = fresh()
        mark = [model.new_int_var(0, n * n, "") for _ in range(n)]
        model.add(mark[0] == 0)
        for i in range(1, n):
            model.add(mark[i - 1] < mark[i])
        gaps = {(i, j): model.new_int_var(-n * n, n * n, "") for j in range(n) for i in range(j)}
        for (i, j), gap in gaps.items():
            model.add(gap == mark[j] - mark[i])
        model.add_all_different(gaps.values())
        model.minimize(mark[-1])
        solver.solve(model)
        yield solver.value(mark[-1])


def sudoku_digits(model: Any) -> list[Any]:
    digit = [model.new_int_var(1, 9, "") for _ in range(81)]
    for i in range(9):
        model.add_all_different(digit[i * 9 : i * 9 + 9])
        model.add_all_different(digit[i::9])
        model.add_all_different(digit[i // 3 * 27 + j // 3 * 9 + i % 3 * 3 + j % 3] for j in range(9))
    return digit


def sudoku(text: str) -> Answers:
    for clues in text.split():
        model, solver = fresh()
        digit = sudoku_digits(model)
        for variable, clue in zip(digit, clues, strict=True):
            if clue not in ".0":
                model.add(variable == int(clue))
        solver.solve(model)
        found = "".join(str(solver.value(variable)) for variable in digit)
        yield found if is_unique(model, solver, digit) else "many"


def killer(text: str) -> Answers:
    numbers = [int(word) for word in text.split()]
    for at in range(0, len(numbers), 162):
        total, cage = numbers[at : at + 81], numbers[at + 81 : at + 162]
        model, solver = fresh()
        digit = sudoku_digits(model)
        for name in set(cage):
            part = [i for i in range(81) if cage[i] == name]
            model.add_all_different(digit[i] for i in part)
            model.add(sum(digit[i] for i in part) == sum(total[i] for i in part))
        solver.solve(model)
        yield "".join(str(solver.value(variable)) for variable in digit)


def life(text: str) -> Answers:
    for n in map(int, text.split()):
        model, solver = fresh()
        alive = {(r, c): model.new_bool_var("") for r in range(n) for c in range(n)}
        for r in range(-1, n + 1):
            for c in range(-1, n + 1):
                around = sum(alive.get((r + i, c + j), 0) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
                here = alive[r, c] if (r, c) in alive else model.new_constant(0)
                model.add_linear_constraint(around, 2, 3).only_enforce_if(here)
                model.add(around != 3).only_enforce_if(~here)
        model.maximize(sum(alive.values()))
        solver.solve(model)
        yield round(solver.objective_value)


def magic(text: str) -> Answers:
    for n in map(int, text.split()):
        model, solver = fresh()
        rows = [[model.new_int_var(1, n * n, "") for _ in range(n)] for _ in range(n)]
        model.add_all_different(variable for row in rows for variable in row)
        diagonals = [[rows[i][i] for i in range(n)], [rows[i][-1 - i] for i in range(n)]]
        for line in [*rows, *zip(*rows, strict=True), *diagonals]:
            model.add(sum(line) == n * (n * n + 1) // 2)
        yield "none" if solver.solve(model) == cp_model.INFEASIBLE else "exists"


def nonogram(text: str) -> Answers:
    lines = [[int(word) for word in line.split()] for line in text.splitlines() if line.strip()]
    while lines:
        height, width = lines[0]
        clues, lines = lines[1 : 1 + height + width], lines[1 + height + width :]
        model, solver = fresh()
        filled = {(r, c): model.new_bool_var("") for r in range(height) for c in range(width)}
        rows = [[filled[r, c] for c in range(width)] for r in range(height)]
        columns = [[filled[r, c] for r in range(height)] for c in range(width)]
        for line, clue in zip(rows + columns, clues, strict=True):
            word = [0] + [bit for n in clue if n for bit in [1] * n + [0]]
            steps = [(i, 0, i) for i, bit in enumerate(word) if not bit]
            steps += [(i, bit, i + 1) for i, bit in enumerate(word[1:])]
            model.add_automaton(line, 0, [max(len(word) - 2, 0), len(word) - 1], steps)
        solver.solve(model)
        found = [cell for cell in filled if solver.value(filled[cell])]
        model.add_bool_or([~filled[cell] for cell in found])
        yield sum(r * width + c for r, c in found) if solver.solve(model) == cp_model.INFEASIBLE else "many"


def pentominoes(text: str) -> Answers:
    for line in text.splitlines():
        height, width = map(int, line.split())
        model, solver = fresh()
        covers: dict[Cell, list[Any]] = {(r, c): [] for r in range(height) for c in range(width)}
        for piece in "FILNPTUVWXYZ":
            shape = [(r, c) for r, row in enumerate(PENTOMINOES) for c, letter in enumerate(row) if letter == piece]
            turns = [(a, b, t) for a in (-1, 1) for b in (-1, 1) for t in (0, 1)]
            forms = [sorted((a * c, b * r) if t else (a * r, b * c) for r, c in shape) for a, b, t in turns]
            places = {tuple((r - s[0][0] + y, c - s[0][1] + x) for r, c in s) for s in forms for y, x in covers}
            chosen = {place: model.new_bool_var("") for place in sorted(places) if set(place) <= covers.keys()}
            model.add_exactly_one(chosen.values())
            for place, variable in chosen.items():
                for cell in place:
                    covers[cell].append(variable)
        for variables in covers.values():
            model.add_exactly_one(variables)
        yield count(model, solver)


def queens(text: str) -> Answers:
    for n in map(int, text.split()):
        model, solver = fresh()
        column = [model.new_int_var(0, n - 1, "") for _ in range(n)]
        for slope in (-1, 0, 1):
            model.add_all_different(column[r] + slope * r for r in range(n))
        yield count(model, solver)


def slitherlink(text: str) -> Answers:
    for clues in map(str.split, text.strip().split("\n\n")):
        height, width = len(clues), len(clues[0])
        model, solver = fresh()
        inside = {(r, c): model.new_bool_var("") for r in range(height) for c in range(width)}
        corners = [(r, c) for r in range(height + 1) for c in range(width + 1)]
        number = {corner: i for i, corner in enumerate(corners)}
        arcs = [(i, i, model.new_bool_var("")) for i in number.values()]
        sides: dict[Cell, list[Any]] = {}
        for r, c in corners:
            for end, other in (((r, c + 1), (r - 1, c)), ((r + 1, c), (r, c - 1))):
                if end in number:
                    there, back = model.new_bool_var(""), model.new_bool_var("")
                    arcs += [(number[r, c], number[end], there), (number[end], number[r, c], back)]
                    model.add(there + back <= 1)
                    way = (there - back) * (1 if end[0] == r else -1)
                    model.add(way == inside.get((r, c), 0) - inside.get(other, 0))
                    sides.setdefault((r, c), []).append(there + back)
                    sides.setdefault(other, []).append(there + back)
        model.add_circuit(arcs)
        for r, c in inside:
            if clues[r][c] != ".":
                model.add(sum(sides[r, c]) == int(clues[r][c]))
        solver.solve(model)
        yield sum(r * width + c for r, c in inside if solver.value(inside[r, c]))


PROBLEMS: list[Callable[[str], Answers]] = [alphametic, golomb, killer, life, magic]
PROBLEMS += [nonogram, pentominoes, queens, slitherlink, sudoku]

if __name__ == "__main__":
    start = time.process_time()
    for answer in {problem.__name__: problem for problem in PROBLEMS}[sys.argv[1]](sys.stdin.read()):
        print(answer)
    print(time.process_time() - start)
