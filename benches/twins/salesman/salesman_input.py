"""Prints the distances between 16 towns, nearly all of them different."""

import random

random.seed(1)
print(16)
for row in range(16):
    print(*[0 if row == col else random.randint(1, 10**6) for col in range(16)])
