//! Puzzles of the kinds that native code has shortcuts for, and near misses of each.
//!
//! In these templates `«a¦b»` is one of its alternatives, and `N` a small number.

use fastrand::Rng;

use super::boards::Board;
use super::pick;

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

const FAMILIES: &[Family] = &[
    PERMUTED_LIST,
    SLIDING_TILES,
    TOGGLES,
    TWISTS,
    DISCS,
    WALKER,
    FEW_VALUES,
];

pub fn family_puzzle(seed: u64) -> String {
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
    let mut text = String::new();
    for (at, piece) in lines.join("\n").split(['«', '»']).enumerate() {
        text += match at % 2 {
            0 => piece,
            _ => pick(&mut rng, &piece.split('¦').collect::<Vec<_>>()),
        };
    }
    let number = |letter| {
        if letter == 'N' {
            rng.char('1'..='4')
        } else {
            letter
        }
    };
    text.chars().map(number).chain(['\n']).collect()
}
