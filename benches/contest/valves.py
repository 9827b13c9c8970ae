import sys
from functools import cache
from pathlib import Path

valves = [tuple(map(int, line.split())) for line in Path(sys.argv[1]).read_text().splitlines()]
far = [[abs(a[0] - b[0]) + abs(a[1] - b[1]) for b in valves] for a in valves]


@cache
def best(at: int, left: int, opened: int) -> int:
    most = 0
    for to, distance in enumerate(far[at]):
        if not opened >> to & 1 and (rest := left - distance - 1) > 0:
            most = max(most, rest * valves[to][2] + best(to, rest, opened | 1 << to))
    return most


print(best(0, 30, 1))
