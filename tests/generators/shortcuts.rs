//! Puzzles of the kinds that native code has shortcuts for, and near misses of each.

use fastrand::Rng;

use super::boards::Board;
use super::{choose_among_alternatives, pick};

struct Family {
    board_sizes: &'static [(usize, usize)],
    declarations: &'static str,
    /// Moves that keep what the shortcut relies on.
    faithful: &'static [&'static str],
    /// Lines that break it, if only in a rare state.
    near_misses: &'static [&'static str],
}

const SMALL_BOARDS: &[(usize, usize)] = &[(2, 3), (3, 3), (2, 4), (3, 4), (4, 4)];

const PERMUTED_LIST: Family = Family {
    board_sizes: &[],
    declarations: "const size = N + «2¦3¦4¦14»
        state p«: list[size] of 0..20¦: list[size] of -3..30¦» = «list(0..<size)¦reverse(1..size)¦[i / 2 for i in 0..<size]¦[i * 3 % 5 for i in 0..<size]¦one of [list(0..<size), reverse(0..<size)]¦one of [list(0..<size), list(1..size)]»
        «¦¦¦unordered p by [i / 2 for i in 0..<size]»
        «goal p == sorted(p)¦goal p[0] > p[1]¦maximize p[0] - p[2]»
        move turn { p = rotate(p, 1) }
        move front { swap p[0], p[1] }",
    faithful: &[
        "(i in 0..<size - 1) { swap p[i], p[i + 1] }",
        "(k in 2..size) { p[0..<k] = reverse(p[0..<k]) }",
        "(k in 2..size) { p = reverse(take(p, k)) + drop(p, k) }",
        "{ p[[0, 1, 2]] = p[[2, 0, 1]]«¦; cost p[0]» }",
        "(d in [-1, 1, 2]) { let i = find(p, min(p)); require i + d in keys(p); swap p[i], p[i + d] }",
        "{ swap p[p[0] % size], p[p[1] % size] }",
        "{ if p[0] < p[2] { swap p[0], p[2] } else { p = reverse(p) } }",
        "{ p = rotate(p, p[0]) }",
        "{ let k = p[1] % size; p[0..k] = reverse(p[0..k]) }",
        "{ for i in 0..<p[0] % size { swap p[i], p[i + 1] } }",
        "{ let held = p[2]; p[2] = p[0]; p[0] = held }",
    ],
    near_misses: &[
        "move copy { require p[0] > p[2]; p[1] = p[2] }",
        "move smear { p[0] = p[1]; p[1] = p[0] }",
        "move repeat { p[[0, 1, 2]] = p[[2, 0, 0]] }",
        "move cycle { let i = p[0] % size; p[i], p[1], p[2] = p[1], p[2], p[i] }",
        "move half { let held = p[0]; p[0] = p[1]; if held != 2 { p[1] = held } }",
        "move bump { require p[0] == 1; swap p[0], p[2]; p[2] += 1 }",
        "move stray { swap p[0], p[p[1] + 1] }",
    ],
};

const SLIDING_TILES: Family = Family {
    board_sizes: SMALL_BOARDS,
    declarations: "state tile«: grid of 0..15¦» = {c: find(list(board), c)«¦¦ % 4¦ / 2» for c in board}
        state hole = first(board)
        «goal tile[last(board)] == 0¦goal hole == last(board)»
        move slide(d in «orthogonal¦king_moves») { let z = «find(tile, 0)¦hole»; swap tile[z], tile[z + d]; «hole = z + d¦» }",
    faithful: &[
        "(c in board) { let ring = [c, c + right, c + (1, 1), c + down]; tile[ring] = rotate(tile[ring], 1) }",
        "(c in cells(tile, 0), d in knight_moves) { swap tile[c], tile[c + d] }",
        "(d in orthogonal) { let z = find(tile, 0); tile[z] = tile[z + d]; tile[z + d] = 0 }",
        "{ let row = [hole] + ray(hole, right); tile[row] = reverse(tile[row]) }",
    ],
    near_misses: &[
        "move drag(d in orthogonal) { tile[hole] = tile[hole + d]; tile[hole + d] = 0 }",
        "move paint { require tile[hole] == 3; tile[hole + left] = 1 }",
        "never tile[first(board)] == 2",
    ],
};

const TOGGLES: Family = Family {
    board_sizes: &[(2, 3), (3, 3), (4, 4), (3, 7), (5, 5), (9, 8)],
    declarations:
        "state lit: set of cell = «{}¦{first(board)}¦board¦one of [{first(board)}, {last(board)}]»
        «goal lit == board¦goal len(lit) == N¦goal lit == {}»
        move press(c in board) { lit ^= neighbours(c«¦, diagonal¦, king_moves») | {c} }",
    faithful: &[
        "(c in board) { lit ^= set(ray(c, right)) }",
        "{ lit = board - lit }",
        "{ lit ^= {last(board)}«¦; cost N» }",
    ],
    near_misses: &[
        "move light { lit |= {first(board)} }",
        "move guarded { require first(board) in lit; lit ^= {last(board)} }",
        "move fail { if 6 / (len(lit) - 3) > 0 { lit ^= {last(board)} } }",
        "never len(lit) == 5",
    ],
};

const TWISTS: Family = Family {
    board_sizes: &[],
    declarations: "const k = N + 1
        state dial: list[4] of 0..<k = «0¦[0, 1, 0, 1]»
        state spot: list[3] of 0..2 = [0, 1, 2]
        state flag = false
        «goal all(d == 1 for d in dial)¦goal flag and dial[0] == dial[3]¦minimize dial[1] - spot[0]»
        move twist(i in 0..3) { dial[i] = (dial[i] + 1) % k«¦; flag = not flag¦; swap spot[0], spot[i % 3]» }",
    faithful: &[
        "(i in 0..2) { dial[i] = (dial[i] + 1) % k; dial[i + 1] = (dial[i + 1] - 1) % k }",
        "{ dial = [(dial[(i + 1) % 4] + i) % k for i in 0..3]; spot = rotate(spot, 1) }",
        "(i in 0..3) { dial[i] = (dial[i] - 1) % k }",
        "{ flag = not flag }",
        "{ dial[0] += 1; swap spot[1], spot[2] }",
    ],
    near_misses: &[
        "move couple { dial[spot[0]] = (dial[spot[0]] + 1) % k }",
        "move reset { dial[2] = 0; flag = false }",
        "move either { require flag or dial[0] == 1; spot = reverse(spot) }",
        "move fail { dial[0] = dial[dial[1] + 2] }",
        "move pay { cost dial[0] - int(flag); flag = not flag }",
        "always dial[0] != 1 or spot[0] != 1",
    ],
};

const DISCS: Family = Family {
    board_sizes: &[],
    declarations: "const discs = N + «2¦2¦9»
        const pegs = «3¦4¦5»
        state peg: 1..discs -> 1..pegs = 1
        «goal all(peg[d] == pegs for d in 1..discs)¦goal peg[2] == 2»
        move shift(d in 1..discs, to in 1..pegs) {
        require all(peg[s] != peg[d] and peg[s] != to for s in 1..<d)
        «¦¦require abs(to - peg[d]) == 1¦require to == peg[d] % pegs + 1¦cost d»
        peg[d] = to
        }",
    faithful: &[
        "{ peg[1] = peg[1] % pegs + 1 }",
        "{ require peg[1] == 2; peg[discs] = 3 }",
    ],
    near_misses: &[
        "move follow { peg[discs] = peg[1] }",
        "move fail { peg[1] = peg[peg[2] - 1] }",
        "never peg[1] == 3 and peg[discs] == 1",
    ],
};

const WALKER: Family = Family {
    board_sizes: &[(8, 8), (12, 30), (33, 34), (70, 90)],
    declarations: "state me = «first(board)¦last(board)¦one of [first(board), last(board)]»
        state fuel«: 0..5¦» = 3
        «goal me.row == N¦goal me == last(board)¦maximize me.col - fuel»
        move go(d in «orthogonal¦knight_moves¦king_moves¦[right, down]») { me += d }",
    faithful: &[
        "{ me += (N, -1) }",
        "{ fuel = (fuel + 1) % 4 }",
        "(d in diagonal) { me += d * N; fuel -= 1; require fuel >= 0 }",
    ],
    near_misses: &[
        "move mirror { me = cell(me.col, me.row) }",
        "move dash { me += right * fuel }",
        "move slide { me = last(ray(me, «left¦up»))«¦ ?? me» }",
        "never (me.row + me.col * 2) % 7 == 4",
    ],
};

const FEW_VALUES: Family = Family {
    board_sizes: &[(3, 3), (3, 4), (4, 4), (5, 6)],
    declarations: "state g«: grid of char¦» = {c: \"..a.b.#\"[(c.row * 3 + c.col) % 7] for c in board}
        state car«: cell¦» = first(board)
        state tally«¦: int¦: -1000..1000000» = «0¦N¦-500»
        «goal g[car] == 'b'¦goal tally == 2¦minimize tally»
        move hop(c in cells(g, 'a', 'b'), d in orthogonal) { require g[c + d] == '.'; g[c + d] = g[c]; g[c] = '.' }
        move drive(d in [left, right]) { car += d }",
    faithful: &[
        "{ tally = (tally + 1) % (N + 2) }",
        "{ require tally < 9; tally += N }",
        "{ tally = -tally }",
        "{ tally = if g[car] == '.' then 100 else 7 }",
        "{ g[car] = if g[car] == 'a' then 'b' else g[car] }",
    ],
    near_misses: &[
        "move count { tally += 1 }",
        "move double { tally = tally * «2¦-3¦1000000» + 1 }",
        "move shout { g[car] = upper(g[car]) }",
        "move next { g[car] = char(code(g[car]) + 1) }",
        "move derail { require g[car] == 'b'; car += down }",
    ],
};

const CARS: Family = Family {
    board_sizes: &[(3, 4), (4, 4), (5, 6), (6, 6), (9, 8)],
    declarations: "const cars = 0..«1¦2¦3»
        const shape = [«{(0, 0)}¦{(0, 0), (0, 1)}», «{(0, 0)}¦{(0, 0), (1, 0)}», {(0, 0)}, {(0, 0)}]
        const ways = [«[left, right]¦orthogonal», [up, down], «orthogonal¦diagonal», [right, down]]
        state at«: cars -> cell¦» = {v: list(board)[v * 2] for v in cars}
        def covers(v) = at[v] + «shape[v]¦{(0, 0)}»
        def others(v) = union(covers(o) for o in cars - {v})
        «goal at[0].col == 2¦goal last(board) in covers(1)»
        move drive(v in cars, d in ways[v], squares in 1..N) {
        let blocked = others(v)«¦ | {last(board)}»
        for _ in 1..squares { at[v] += d; require «disjoint(covers(v), blocked)¦at[v] not in blocked» }
        «¦¦cost squares¦cost at[v].row»
        }",
    faithful: &[
        "(v in cars, d in knight_moves) { at[v] += d; require disjoint(covers(v), others(v)) }",
        "(c in board) { require c not in others(0); at[0] = c }",
        "(d in orthogonal) { require at[1].col != N; at[1] += d }",
        "{ at[0] = if at[0].row == 1 then first(board) else at[0] }",
    ],
    near_misses: &[
        "move bump(d in orthogonal) { at[0] += d; require not disjoint(covers(0), others(0)) }",
        "move follow { at[0] = at[1] + right }",
        "move toll(d in orthogonal) { at[1] += d; cost at[0].col }",
        "move fail { at[0] += right * (2 / (at[0].col - 1)) }",
        "never at[0].row == at[1].col + 1",
    ],
};

const TUBES: Family = Family {
    board_sizes: &[],
    declarations: "const height = «3¦4¦4¦5»
        const tubes = 0..<«4¦5¦6¦12¦12¦30»
        state tube: tubes -> list[0..height] of «1..3¦0..9¦{1, 2, 3, 50}» = {t: if t < 3 then [(t + i * N) % 3 + 1 for i in 1..height] else «[]¦[1] * (t % 2 * height)» for t in tubes}
        «¦unordered tube»
        «goal tube[0] == []¦goal all(t == [] or t == [t[0]] * height for t in values(tube))»
        move pour(from in tubes, to in «tubes - {from}¦tubes - {from}¦{0, 1, 3}¦{(from + 1) % 4}») {
        «require tube[from] != []¦require tube[from] != []¦»
        let colour = last(tube[from])
        «require tube[to] == [] or last(tube[to]) == colour¦»
        while tube[from] != [] and last(tube[from]) == colour and len(tube[to]) < height«¦ + 1» and from != to {
        tube[from] = take(tube[from], len(tube[from]) - 1)
        tube[to] += [colour]
        «¦¦cost 1¦require len(tube[from]) != N¦if 6 / (len(tube[to]) + colour - 7) > 0 { break }»
        }
        }",
    faithful: &[
        "(t in tubes) { for i in 1..2 { if len(tube[t]) > i { tube[t] = rotate(tube[t], tube[t][i]) } } }",
        "(t in 0..2) { tube[t] = sorted(reverse(tube[t]) + take(tube[3], 1)) }",
        "{ let t = len(tube[0]) % 4; if tube[t] != [] { tube[t] = drop(tube[t], 1); tube[1] += [2] } }",
    ],
    near_misses: &[
        "move both { let a = len(tube[0]) % 3; let b = len(tube[1]) % 3; if a < 2 { tube[a] += [1] }; tube[b] = []; if b > 0 { tube[a] = [3] } }",
        "move fail { let t = len(tube[2]) % 3; let top = last(tube[t]); if len(tube[3]) > 1 { tube[t] = [top] } }",
        "never sum(len(tube[t]) * t for t in tubes) % 11 == 5",
    ],
};

const SHUFFLED: Family = Family {
    board_sizes: &[],
    declarations: "const size = «9¦10¦11¦12¦12¦13¦25¦70»
        «¦¦state first_word: list[N + 2] of 0..6 = 0»
        state p: list[size] of «0..<size¦0..99¦-1..size» = «[i * 17 % size for i in 0..<size]¦reverse(0..<size)¦[i % 2 for i in 0..<size]¦[i * i % 7 for i in 0..<size]»
        state n: 0..3 = 0
        «goal find(p, 1) == 2¦goal 0 not in take(p, 7)¦maximize find(p, 2) ?? -1»
        move step(d in [-1, 1, N + 1]) { let i = find(p, «0¦1¦N»); require i + d in keys(p); swap p[i], p[i + d]«¦; n = i % 4» }",
    faithful: &[
        "{ p = rotate(p, N) }",
        "(k in [3, 8, size]) { p[0..<k] = reverse(p[0..<k]) }",
        "{ swap p[find(p, 2) ?? 3], p[0] }",
        "{ require 1 in drop(p, 3); swap p[n], p[find(p, 0)] }",
        "{ n = (find(p[[0, 2, 4, 6, 8]], 1) ?? find(reverse(p), 0)) % 4 }",
    ],
    near_misses: &[
        "move lose { p[find(p, 1)] = 0 }",
        "move mixed { n = if p[0] == 1 then 0 else if p[1] == 1 then 3 else if p[2] == 1 then 2 else if p[3] == 1 then 0 else if p[4] == «0¦1» then 1 else p[5] % 4 }",
        "move either { require p[1] == 0 or p[2] == 0 or p[3] == 0 or p[4] == 0 or p[6] == «0¦1» or n == 2; n = 3 - n }",
        "move stray { let i = find(p, 0); swap p[i], p[n]; p[2] = p[3] }",
    ],
};

const FAMILIES: &[Family] = &[
    PERMUTED_LIST,
    SLIDING_TILES,
    TOGGLES,
    TWISTS,
    DISCS,
    WALKER,
    FEW_VALUES,
    CARS,
    TUBES,
    SHUFFLED,
];

pub fn puzzle(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let family = &FAMILIES[seed as usize % FAMILIES.len()];
    let mut lines = Vec::new();
    if let Some(&size) = rng.choice(family.board_sizes) {
        lines.push(Board::of_size(&mut rng, size).declaration);
    }
    lines.extend(
        family
            .declarations
            .lines()
            .map(|line| line.trim().to_owned()),
    );
    for number in 0..rng.u8(..3) {
        lines.push(format!(
            "move extra_{number} {}",
            pick(&mut rng, family.faithful)
        ));
    }
    if rng.bool() {
        lines.push(pick(&mut rng, family.near_misses).into());
    }
    choose_among_alternatives(&lines.join("\n"), &mut rng)
}
