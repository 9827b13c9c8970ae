import json
import sys
from pathlib import Path

for line in Path(sys.argv[1]).read_text().splitlines():
    wanted, buttons = map(json.loads, line.split())
    masks = [sum(1 << lamp for lamp in button) for button in buttons]
    goal, front, moves = sum(1 << lamp for lamp in wanted), {0}, 0
    while goal not in front:
        front, moves = {lit ^ mask for lit in front for mask in masks}, moves + 1
    print(moves)
