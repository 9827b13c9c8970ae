import sys
from pathlib import Path

moves, queue = {"01234567": 0}, ["01234567"]
for tray in queue:
    gap = tray.index("0")
    for to in (gap ^ 4, gap - (gap % 4 > 0), gap + (gap % 4 < 3)):
        after = tray.translate({ord("0"): tray[to], ord(tray[to]): "0"})
        if after not in moves:
            moves[after] = moves[tray] + 1
            queue.append(after)
for line in Path(sys.argv[1]).read_text().splitlines():
    print(moves[line.replace(" ", "")])
