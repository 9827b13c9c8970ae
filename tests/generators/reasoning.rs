//! Small puzzles of the kinds that something can be derived for, and near misses of each.

use fastrand::Rng;

use super::choose_among_alternatives;

const FAMILIES: &[&str] = &[
    "board 2 by 4 «¦¦wrap»
    state tile«: grid of 0..7¦» = «{c: find(list(board), c) for c in board}¦{c: find(list(board), c) * 3 % 8 for c in board}¦{c: find(list(board), c) % 5 for c in board}»
    «¦state gap = first(board)»
    move slide(d in «orthogonal¦orthogonal¦[right, up, left, down]¦[up, down, left]¦orthogonal + [(1, 1), (-1, -1)]») {
      let z = find(tile, 0)
      swap tile[z], tile[z + d]
      «¦¦¦¦cost tile[z] % 3»
    }
    «¦¦¦never tile[first(board)] == 2»
    «¦¦estimate N - 2»
    goal tile == «{c: find(list(board), c) for c in board}¦{c: 7 - find(list(board), c) for c in board}»",
    "board 2 by 4
    state tile: grid of 0..7 = «{c: find(list(board), c) for c in board}¦one of [{c: find(list(board), c) * k % 8 for c in board} for k in [1, 3, 5]]»
    state gap = first(board)
    move slide(d in orthogonal) {
      «swap tile[gap], tile[gap + d]¦tile[gap] = tile[gap + d]; tile[gap + d] = 0»
      gap += d
    }
    goal tile == {c: find(list(board), c) * «3¦5¦7» % 8 for c in board}",
    "board «3 by 4¦4 by 4¦3 by 5»
    state me = first(board)
    state boxes«¦: set[2] of cell¦: set[0..3] of cell» = {cell(1, 1), cell(«1¦2», 2)}
    move step(d in «orthogonal¦orthogonal¦king_moves») {
      me += d
      if me in boxes { require me + d not in boxes; boxes ^= {me, me + d}«¦¦; cost N» }
    }
    «¦¦¦move pull { require me + right in boxes and me + left not in boxes; boxes ^= {me, me + right}; me += left }¦move burn { require me == last(board); boxes -= {cell(1, 1)} }»
    goal «boxes == {cell(0, 1), cell(1, 2)}¦boxes == {cell(2, 3), cell(0, 3)}¦boxes <= {cell(2, 0), cell(2, 3), cell(1, 1)}¦boxes == {cell(0, 2)}»",
    "board 3 by 4
    state me = first(board)
    state box: list[2] of cell = [cell(1, 1), cell(1, 2)]
    «unordered box¦»
    move step(d in orthogonal) {
      me += d
      for i in 0..1 { if box[i] == me { require me + d not in box; box[i] += d } }
    }
    goal all(b in {cell(«0¦1¦2», 3), cell(2, N - 1)} for b in box)",
    "const n = «5¦6¦7»
    state stack: list[n] of 0..<n = [i * «1¦11¦13» % n for i in 0..<n]
    move flip(k in «2..n¦2..n¦3..n¦{2, n}») { stack[0..<k] = reverse(stack[0..<k])«¦¦; cost k¦; cost k % 2» }
    «¦¦move turn { stack = rotate(stack, 1) }¦move tail { swap stack[n - 1], stack[n - 2] }»
    goal «stack == reverse(0..<n)¦stack == rotate(list(0..<n), 2)¦stack[0] == 3 and stack[1] == 1»",
    "board «3 by 4¦4 by 4¦2 by 5»
    state pegs = board - {«cell(0, 1)¦cell(1, 1)¦first(board)»}
    move jump(p in pegs, d in «orthogonal¦orthogonal¦orthogonal + [(1, 1), (-1, -1)]») {
      require p + d in pegs and p + 2 * d not in pegs
      pegs ^= {p, p + d, p + 2 * d}
    }
    «¦¦¦move hop { require last(board) in pegs and first(board) not in pegs; pegs ^= {first(board), last(board)} }»
    goal «pegs == {cell(1, N - 1)}¦len(pegs) == N¦len(pegs) <= 2»",
    "board «3 by 3¦3 by 4¦4 by 4¦2 by 5» «¦wrap»
    state lit: set of cell = «{first(board)}¦{cell(1, 1)}¦board¦one of [{first(board)}, {last(board)}]»
    move press(c in board) { lit ^= neighbours(c«¦, diagonal») | {c}«¦¦; cost c.row» }
    «¦¦¦move douse { lit -= {first(board)} }»
    goal «lit == {}¦lit == {} or lit == board¦lit == {last(board)}»",
    "const k = «3¦3¦4¦5»
    state dial: list[4] of 1..k = «1¦[1, 2, 1, 1]¦[2, 1, 3, 1]»
    move twist(i in 0..2) { dial[i] = dial[i] % k + 1; dial[i + 1] = (dial[i + 1] - «2¦2¦0») % k + 1 }
    «¦¦move turn { dial = rotate(dial, 1) }¦move reset { dial[0] = 1 }¦move copy { dial[0] = dial[3] }»
    goal «all(d == 2 for d in dial)¦dial == [1, 1, 1, 3]¦dial[0] == dial[3] + 1»",
    "const n = N + 2
    state placed: list[0..n] of 0..<n = «[]¦[]¦one of [[0], [1, 0]]»
    move place(col in 0..<n) {
      let row = len(placed)
      require all(placed[r] != col and abs(placed[r] - col) != row - r for r in keys(placed))
      placed += [col]
    }
    «¦¦move undo { require len(placed) > 0; placed = drop_last(placed, 1) }»
    goal len(placed) == n«¦ - 1»",
    "state peg: 1..5 -> 1..«3¦4» = 1
    move shift(d in 1..5, to in 1..4) {
      require all(peg[s] != peg[d] and peg[s] != to for s in 1..<d)
      «¦¦require to == peg[d] % 3 + 1¦cost d¦cost int(d > 2)»
      peg[d] = to
    }
    goal all(peg[d] == «3¦d % 2 + 2» for d in «1..5¦2..4»)",
    "state x: 0..300 = «N¦one of [N, 100]»
    move up { x += «N¦6»«}¦; cost 0 }¦; cost 3 }¦}; estimate int(x != 77 and x != 255)»
    move double { x *= 2 }
    «¦move halve { x /= 2 }¦move fail { x = x + 7 / (x - 40) }»
    goal «x == 77¦x == 77 or x == 255»",
];

pub fn puzzle(seed: u64) -> String {
    let family = FAMILIES[seed as usize % FAMILIES.len()];
    choose_among_alternatives(family, &mut Rng::with_seed(seed))
}
