"""Prints a maze of 43 by 181 cells, with some walls knocked out and eight numbered places."""

import random

random.seed(1)
grid = [["#"] * 181 for _ in range(43)]
grid[1][1] = "."
path = [(1, 1)]
while path:
    r, c = path[-1]
    near = [(r + 2, c), (r - 2, c), (r, c + 2), (r, c - 2)]
    if uncarved := [(y, x) for y, x in near if 1 <= y <= 41 and 1 <= x <= 179 and grid[y][x] == "#"]:
        y, x = random.choice(uncarved)
        grid[y][x] = grid[(r + y) // 2][(c + x) // 2] = "."
        path.append((y, x))
    else:
        path.pop()
for _ in range(1500):
    grid[random.randint(1, 41)][random.randint(1, 179)] = "."

reached = [(1, 1)]
seen = set(reached)
for r, c in reached:
    for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
        if grid[y][x] != "#" and (y, x) not in seen:
            seen.add((y, x))
            reached.append((y, x))
for number, (r, c) in enumerate(random.sample(reached, 8)):
    grid[r][c] = str(number)
print("\n".join("".join(line) for line in grid))
