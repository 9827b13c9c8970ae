//! Generates puzzles with a promise that is true, or that one small edit has made false.

use fastrand::Rng;

pub struct Generated {
    pub plain: String,
    pub promising: String,
    /// Of the puzzle's own goal. A promise that is not meant to be true may happen to be.
    pub is_true: bool,
    /// One to put in place of that.
    pub goal: Option<String>,
}

struct Family {
    rules: &'static str,
    promises: &'static [&'static str],
    /// Lines that keep the promises true, and lines that do not. Some strike only far from the start.
    harmless: &'static [&'static str],
    harmful: &'static [&'static str],
    other_goals: &'static [&'static str],
}

/// `N` is a small number.
const FAMILIES: &[Family] = &[
    Family {
        rules: "state h: list[3] of 0..9 = [0, 0, N]
            move add(i in 0..2, k in [2, 3]) { h[i] += k }
            goal sum(h) == 2N and max(h) == 9",
        promises: &["unordered h"],
        harmless: &[
            "move pour(i in 0..2, j in 0..2) { require i != j; h[j] += h[i]; h[i] = 0; cost h[j] }",
            "never h[i] == h[j] > 5 for i in 0..2 for j in 0..<i",
            "move trim { h[find(h, max(h))] -= 1 }",
            "move level { for i in 0..2 { if h[i] == max(h) { h[i] -= 1; break } } }",
        ],
        harmful: &[
            "move leap { require h[1] == 7; h[1] = 9; h[2] = 9 }",
            "never h[0] > 7",
            "goal h[N % 3] == 9",
            "move tip(i in 0..2) { require sum(h) > 15; h[i] += 1; cost i }",
        ],
        other_goals: &["h == [9, 2, 8]", "h[2] > h[0] + 5", "min(h) == 7"],
    },
    Family {
        rules: "board 3 by 3
            const kind = [1, 1, 2]
            state at = [cell(0, 0), cell(0, 1), cell(1, N % 3)]
            move slide(i in 0..2, d in orthogonal) { require at[i] + d not in at; at[i] += d }
            goal all(c.row == 2 for c in at) and at[2].col == 0",
        promises: &["unordered at by kind"],
        harmless: &[
            "never at[i] == cell(1, 1) for i in 0..1",
            "move dash(i in 0..2) { while at[i] + down not in at { at[i] += down }; cost kind[i] }",
            "move push { if at[0] + down not in at and at[1] + down not in at { at[0] += down; at[1] += down } }",
        ],
        harmful: &[
            "never at[1].row == 2 and at[1].col == 1",
            "goal at[0].col == 2",
            "move drop { require at[1].row == 1; at[1] = cell(2, 2) }",
        ],
        other_goals: &[
            "at[1] == cell(2, 0)",
            "at[0] == cell(2, 2) and at[1] == cell(0, 0)",
        ],
    },
    Family {
        rules: "board 3N by 40
            const exit = cell(29, 3N)
            state me = cell(N, 2)
            move step(d in orthogonal) { me += d }
            goal me == exit",
        promises: &[
            "estimate manhattan(me, exit)",
            "estimate max(abs(me.row - exit.row), abs(me.col - exit.col))",
            "estimate manhattan(me, exit) / 2",
            "estimate if (me.row + me.col) % 2 == 0 then manhattan(me, exit) else 0",
        ],
        harmless: &[
            "never me.row == 1N and me.col > 3",
            "move leap { me += 2 * down; cost 3 }",
        ],
        harmful: &[
            "move portal { require me == cell(0, 1N); me = exit }",
            "move belt { require me.col == 0; me = cell(29, 30) }",
            "move rest { require me.row == 0; me += 20 * right; cost 0 }",
        ],
        other_goals: &["me.row == 0 or me == exit", "me.col == 39"],
    },
    Family {
        rules: "board 2 by 3
            const target: grid of 0..5 = 0..5
            const home = {target[c]: c for c in board}
            state tile: grid of 0..5 = rotate(list(0..5), N)
            move slide(d in orthogonal) { let gap = find(tile, 0); swap tile[gap], tile[gap + d] }
            goal tile == target",
        promises: &[
            "estimate sum(manhattan(c, home[tile[c]]) for c in board if tile[c] != 0)",
            "estimate count(tile[c] != target[c] and tile[c] != 0 for c in board)",
        ],
        harmless: &["", "never tile[0, 1] == 5 and tile[1, 1] == 1"],
        harmful: &[
            "move flip { swap tile[0, 0], tile[1, 2] }",
            "move mend { require tile[1, 0] == 5; tile = target }",
        ],
        other_goals: &["tile[1, 0] == 5", "tile[0, 0] == 1 and tile[0, 1] == 3"],
    },
];

pub fn puzzle(rng: &mut Rng) -> Generated {
    let (family, is_true) = (&FAMILIES[rng.usize(..FAMILIES.len())], rng.bool());
    let replaces_goal = rng.u8(..4) == 0;
    let mut pick = |lines: &[&'static str]| lines[rng.usize(..lines.len())];
    let (promise, goal) = (pick(family.promises), pick(family.other_goals));
    let edit = pick(if is_true {
        family.harmless
    } else {
        family.harmful
    });
    let number = |letter| {
        if letter == 'N' {
            rng.char('1'..='4')
        } else {
            letter
        }
    };
    let plain: String = format!("{}\n{edit}\n", family.rules)
        .chars()
        .map(number)
        .collect();
    Generated {
        promising: format!("{plain}{promise}\n"),
        plain,
        is_true,
        goal: replaces_goal.then(|| goal.into()),
    }
}
