"""The fewest buses from one stop to another, by BFS."""

import collections
import json

routes, source, target = (json.loads(part.split(" = ")[1]) for part in input().split(", "))
serving: dict[int, list[list[int]]] = collections.defaultdict(list)
for route in routes:
    for stop in route:
        serving[stop].append(route)
queue = [(source, 0)]
for stop, buses in queue:
    if stop == target:
        print(buses)
        break
    for route in serving[stop]:
        queue += [(other, buses + 1) for other in route]
        route.clear()
else:
    print(-1)
