import sys
from pathlib import Path

ends, *rules = (line.split() for line in Path(sys.argv[1]).read_text().splitlines())
ways = [rules, [rule[::-1] for rule in rules]]
fronts, seen = [{end} for end in ends], [{end} for end in ends]
moves = 0
while not seen[0] & seen[1]:
    side = moves % 2
    fronts[side] = {
        text[:at] + new + text[at + len(old) :]
        for text in fronts[side]
        for old, new in ways[side]
        for at in range(len(text))
        if text.startswith(old, at)
    } - seen[side]
    seen[side] |= fronts[side]
    moves += 1
print(moves)
