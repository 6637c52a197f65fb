"""Prints 500 bus routes of 200 stops each, and two stops that are far apart."""

import json
import random

random.seed(1)
routes = [random.sample(range(first, first + 20_000), 200) for first in range(0, 500 * 1900, 1900)]
print(f"routes = {json.dumps(routes, separators=(',', ':'))}, source = {routes[0][0]}, target = {routes[-1][-1]}")
