"""Prints a map of 141 by 141 cells, with winding trails between 6 by 6 junctions."""

import itertools
import random

random.seed(1)
grid = [["#"] * 141 for _ in range(141)]
junctions = [10 + 24 * index for index in range(6)]


def draw(corners: list[tuple[int, int]]) -> None:
    for (top, left), (bottom, right) in map(sorted, itertools.pairwise(corners)):
        for row, col in itertools.product(range(top, bottom + 1), range(left, right + 1)):
            grid[row][col] = "."


for r, c, is_upright in itertools.product(junctions, junctions[:-1], (False, True)):
    down = r + random.randint(2, 6)
    up = r - random.randint(2, 6)
    trail = [(r, c), (r, c + 8), (down, c + 8), (down, c + 12), (up, c + 12), (up, c + 16), (r, c + 16), (r, c + 24)]
    draw([(x, y) for y, x in trail] if is_upright else trail)
draw([(0, 1), (10, 1), (10, 10)])
draw([(130, 130), (130, 139), (140, 139)])
print("\n".join("".join(line) for line in grid))
