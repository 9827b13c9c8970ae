import sys
from collections import deque
from pathlib import Path

rows = Path(sys.argv[1]).read_text().split()
width, maze = len(rows[0]), list("".join(rows))
queue = deque((at, 0) for mark in "FJ" for at, held in enumerate(maze) if held == mark)
while queue:
    at, time = queue.popleft()
    row, col = divmod(at, width)
    if maze[at] == "J" and (row in (0, len(rows) - 1) or col in (0, width - 1)):
        print(time)
        break
    for to, is_inside in (
        (at - width, row),
        (at + width, row < len(rows) - 1),
        (at - 1, col),
        (at + 1, col < width - 1),
    ):
        if is_inside and maze[to] == ".":
            maze[to] = maze[at]
            queue.append((to, time + 1))
