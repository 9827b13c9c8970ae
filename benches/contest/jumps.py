import sys
from pathlib import Path

numbers = Path(sys.argv[1]).read_text().split()
same: dict[str, list[int]] = {}
for at, number in enumerate(numbers):
    same.setdefault(number, []).append(at)
moves, queue = {0: 0}, [0]
for at in queue:
    for to in [at - 1, at + 1, *same.pop(numbers[at], [])]:
        if 0 <= to < len(numbers) and to not in moves:
            moves[to] = moves[at] + 1
            queue.append(to)
print(moves[len(numbers) - 1])
