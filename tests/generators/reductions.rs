//! Puzzles whose search a proof about the typed tree can make smaller, and near misses of each.

use fastrand::Rng;

use super::choose_among_alternatives;

const FAMILIES: &[&str] = &[
    // A clock.
    "board «3 by 4¦4 by 4¦2 by 6»
    const late = {c: (c.row * N + c.col * N * 3) % 7 + c.row + c.col + N for c in board}
    def second(a, b) = b
    state me = first(board)
    state time: «0..14¦0..14¦-3..9¦{0, 1, 2, 3, 4, 5, 6, 8, 9}» = «0¦0¦1¦one of [2, 0]»
    move run(d in orthogonal) {
      me += d
      time += «1¦1¦1 + me.row % 2¦me.col % 3¦me.col % 3 - 1¦N - time % 2¦1 + time / 5»
      require «time < late[me]¦time < late[me]¦time <= late[me] and me != cell(1, 1)¦time != late[me]¦time < late[me] or me.row == 0¦12 / (9 - time) >= 0¦time > 5 or 6 / (me.row - 2) < 7¦time < 5 and 6 / (me.row - 2) < 7¦second(time < 3 and [1][me.col] == 1, true) ?? false¦defined(second(time < 2 and [1][me.row] == 1, 0))»
    }
    «¦¦¦move wait { time += 1 }¦move rewind { require me == cell(1, 2); time -= N }¦move reset { require me.row == 1; time = N }»
    «¦¦¦never time > 6 and me.row == 1¦never time < 3 and me.col == 2¦always time + me.col < 9»
    «goal me == last(board)¦goal me == last(board)¦goal me == last(board) and time < 7¦goal me == last(board) and time > 7¦goal time == 6 and me.row == 1¦goal me == last(board); minimize time¦maximize me.col * 3 - time¦maximize time»",
    // Fuel, which a full tank may refuse.
    "state at: 0..11 = 0
    state fuel«: 0..9¦: 0..6¦: 0..30» = N + 1
    state coins«: 0..5¦: 0..40» = 0
    move drive(by in [1, -1, N + 1]) { at += by; fuel -= «1¦abs(by)¦abs(by) + at % 2» }
    move fill { require at % «3¦4» == 1; «fuel += N¦fuel = min(fuel + N, 6)¦fuel = 6¦fuel = 6 - fuel¦fuel *= 2¦fuel = max(fuel, 4); at += 1»«¦¦; coins += 1» }
    «¦move sell { require fuel > 1; fuel -= 2; coins += N }¦move toll { require coins >= 2; coins -= 2; at += 3 }¦move spill { if fuel > 4 { at -= 1 } else { at += 2 } }¦move burn { for _ in 1..2 { fuel -= 1; at += 1 } }¦move coast { while at < 9 and fuel > 2 { at += 1 } }»
    «goal at == 11¦goal at == 11 and coins >= N¦goal at >= 9 and fuel == 0¦goal at == 10; maximize fuel + coins¦goal at == 7; maximize min(coins, 3)¦goal at == 9; minimize coins - fuel»",
    // A score, with time running out.
    "const rate = [0, N, N + 2, N * 2, 5, N]
    state at: keys(rate) = 0
    state left: 0..12 = 7 + N
    state opened: set of keys(rate) = {}
    state score«¦: 0..999¦: 0..60¦: -99..999» = 0
    def gain(v) = rate[v] * «left¦left¦(left - 3)¦left / 2¦(left % 3)»
    move open(v in keys(rate) - opened) {
      left -= «abs(at - v) % 3¦abs(at - v)¦(at - v) % -2 + 1» + 1
      at = v
      opened |= {v}
      «score += gain(v)¦score += gain(v)¦score = max(score, gain(v))¦score = gain(v) - score¦let before = score; score = before + gain(v)»
    }
    «¦¦¦move again { require 0 in opened and 5 not in opened; opened |= {5}; left = 6 }»
    «maximize score¦maximize score¦maximize score / 7¦maximize score + left¦minimize -score¦goal len(opened) == 3; minimize score¦goal score >= 50¦goal score == 41»",
    // A clock, among items that are alike.
    "state heap: list[3] of 0..4 = [N, 4, N]
    state time: 0..9 = 0
    unordered heap
    move take(i in 0..2, k in 1..2) { heap[i] -= k; time += «k * k¦3 - k¦heap[i] % 2» }
    «goal sum(heap) == 0¦goal sum(heap) <= 1 and time < 6¦goal max(heap) == 1; minimize time»",
    // Rewriting.
    r#"const rules = [("a", «"bc"¦"ab"¦""»), («"cb"¦"ca"¦"b"», «"a"¦"bb"¦"cc"»), («"bb"¦"c"¦""», «"c"¦"ba"»)]
    state s: list[«0¦0¦2»..«6¦7»] of «"abc"¦'a'..'z'¦char» = «"ab"¦"aca"¦"cba"¦one of ["bb", "ca"]»
    move rewrite(«(x, y) in rules, i in keys(s)¦i in keys(s), (x, y) in rules¦(x, y) in rules, i in 0..3») {
      require take(drop(s, i), len(x)) == x
      s = take(s, i) + y + drop(s, i + «len(x)¦len(x)¦len(x)¦len(y)»)
    }
    «¦¦move insert(i in keys(s)) { s = take(s, i) + "c" + drop(s, i) }¦move cut(i in keys(s)) { require take(drop(s, i), 2) == "cc"; s = take(s, i) + drop(s, i + 2) }¦move turn { s = reverse(s) }»
    «¦¦¦¦never s == "bcb"»
    goal s == «"ccba"¦"bcbca"¦"cc"¦"bab"¦"abcab"¦"bbbbbbbb"¦""»"#,
    // Jumps to any place of a kind.
    "const kind = [if i % 97 == N or i > 592 then 2 + i else «i / 300¦i % 2¦i * i / 5 % 2» for i in 0..599]
    const same = group((kind[i], i) for i in keys(kind))
    state at: keys(kind) = «N¦0»
    state flag = false
    move step(d in «[-1, 1]¦[1]¦[-1, 97]») { at += d«¦; flag = at % 97 == 5» }
    move jump(j in same[kind[at]]«¦ ?? []») { «¦¦require j % 7 != N¦require flag or j < 400¦require j > at¦flag = j % 2 == 0¦flag = not flag¦flag = at % 2 == 0»
      at = j
    }
    «¦¦never at == 593¦never at == 592 and not flag»
    «goal at == 599¦goal at == 595 and flag¦maximize at % 599 + int(flag)»",
    // Instances that share a goal.
    "param first = [0, 1, 2, 3, 4]
    param last = 0
    state p: list[5] of 0..4 = first
    move turn { p = rotate(p, 1)«¦¦; cost 2¦; cost p[0] % 2» }
    move trade(i in «0..1¦[0]¦0..2») { «¦require p[i] != N¦require p[i] < p[i + 2]»
      swap p[i], p[i + «1¦2»]
    }
    «¦¦¦never p[0] == 4 and p[1] == 2¦move fail { require p == [4, 3, 1, 2, 0]; p[0] = p[9 - p[0]] }»
    goal «p == sorted(p)¦p[0] == 3 and p[4] == 1¦p[last] == 4 and p[2] == 0»",
];

pub fn puzzle(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let family = FAMILIES[seed as usize % FAMILIES.len()];
    let lines = choose_among_alternatives(family, &mut rng);
    let mut text = lines.replace("; m", "\nm");
    for case in (0..12).filter(|_| family.starts_with("param first")) {
        let mut first = [0, 1, 2, 3, 4];
        rng.shuffle(&mut first);
        text += &format!(
            "case \"{case}\" {{ first = {first:?}; last = {} }}\n",
            case / 9
        );
    }
    text
}
