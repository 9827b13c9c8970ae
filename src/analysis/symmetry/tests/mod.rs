//! Ways to write a symmetric puzzle, each with a near miss.

mod random;

use super::{Asymmetry, prove_unordered};
use crate::tests::{folder_of_puzzles, instances};

const HEAPS: &str = "state h: list[3] of 0..5 = 2\nunordered h\nstate n: 0..99 = 0\n";
const PIECES: &str = "board 4 by 4\nstate me = cell(3, 3)\nstate at = [cell(0, 0), cell(1, 1), cell(2, 2)]\nunordered at\n";

/// The text that is blamed, if the promise is not proved.
fn obstacle(text: &str) -> Option<String> {
    let verdicts = prove_unordered(&instances(text)[0], &|| false).unwrap();
    let (Asymmetry::Rule(span) | Asymmetry::TooHard(span)) =
        verdicts.into_iter().find_map(Result::err)?;
    Some(text[span.start as usize..span.end as usize].into())
}

/// Each rule has its true form and a false one, as `«true¦false»`.
fn tells_apart(declarations: &str, rules: &[&str]) {
    for rule in rules {
        let (before, rest) = rule.split_once('«').unwrap();
        let (forms, after) = rest.split_once('»').unwrap();
        let (sound, unsound) = forms.split_once('¦').unwrap();
        let obstacle = |form| obstacle(&format!("{declarations}{before}{form}{after}"));
        assert_eq!(obstacle(sound), None, "{rule}");
        assert!(obstacle(unsound).is_some(), "{rule}");
    }
}

#[test]
fn goals_and_constraints() {
    tells_apart(
        HEAPS,
        &[
            "goal h == [0, 0, «0¦1»]",
            "goal h != [«1¦0», 1, 1]",
            "goal «sorted(h)¦reverse(h)» == [0, 1, 2]",
            "goal «set(h) == {1, 2}¦set(take(h, 2)) == {1, 2}»",
            "goal 4 in «h¦drop(h, 1)»",
            "goal h[0] == 0 and h[1] == 0 and h[2] «==¦>=» 0",
            "goal h[0] == 1\ngoal h[1] == 1\ngoal h[2] == «1¦2»",
            "goal h[0] == 4 or h[1] == 4 «or¦and» h[2] == 4",
            "goal h[0] == h[1] «==¦<=» h[2]",
            "goal all(x «==¦>=» h[0] for x in h)",
            "goal h[0] + h[1] «+¦-» h[2] == n",
            "goal n - h[0] - h[1] «-¦+» h[2] == 0",
            "goal h[0] ^ h[1] «^¦|» h[2] == 0",
            "goal max(h) - min(«h¦h[0], h[1]») < 2",
            "goal count(h[i] > «1¦i» for i in keys(h)) == 2",
            "goal len([x for x in «h¦h[0..1]» if x > 1]) == 2",
            "goal {i for i in 0..2 if h[i] > 0} == «{}¦{1}»",
            "goal len({i for i in 0..2 if h[i] > 0} - «{}¦{0}») == 1",
            "goal «sum¦number»([x for x in h]) == 5",
            "goal (max(x for x in h if x < 3) ?? «0¦h[0]») == 1",
            "goal («min¦first»(x for x in h if x < 3) ?? 0) == 1",
            "goal sum(x * k for k in 0..n for x in «h¦h[1..2]») == 1",
            "maximize sum(x * x for x in h) - «n¦h[1]»",
            "never h[i] «==¦<» h[j] for i in 0..2 for j in i + 1..2",
            "never «abs(h[i] - h[j])¦h[i] - h[j]» > 2 for i in 0..2 for j in 0..<i",
            "always distinct(«h¦take(h, 2)»)",
            "const t = [1]\ngoal «n¦t[h[0]]» == 0 or true",
        ],
    );
}

#[test]
fn moves() {
    tells_apart(
        HEAPS,
        &[
            "move m(i in «0..2¦0..1») { h[i] -= 1 }",
            "move m(i in 0..2) { h[i] -= 1; cost «h[i]¦i» }",
            "move m(i in 0..2) { h[i] -= 1; label \"{i}\"; n = «h[i]¦i» }",
            "const cap = [4, 4, «4¦5»]\nmove m(i in 0..2) { h[i] = cap[i] }",
            "move a { h[0] = 0 }\nmove b { h[1] = 0 }\nmove c { h[2] = «0¦1» }",
            "move a(i in 0..2) { h[i] = 0 }\nmove b { «n = 1¦h[2] = 0» }",
            "move m(i in 0..2, j in 0..2) { require i «!=¦<» j; h[i] += h[j] }",
            "move m(i in 0..2, j in i + 1..2) { h[i] -= 1; h[j] -= «1¦2» }",
            "move m(i in 0..2, k in 1..h[«i¦0»]) { h[i] -= k }",
            "move m(i in {i for i in keys(h) if h[i] > «0¦i»}) { h[i] = 0 }",
            "move m(some in subsets({i for i in 0..2 if h[i] > 0}, 1..2)) { cost «max¦first»(h[some]); h[some] = 0 }",
            "move m(x in h) { let i = find(h, x); h[i] += 1; n = «h[i]¦i» }",
            "move m { h[find(h, max(h))] -= 1; h[«0..2¦0..1»] = 0 }",
            "move m(i in 0..2) { h[i] += 1; h = sorted(«h¦[h[0], h[1], h[1]]») }",
            "move m { h = [x «+ 1¦+ h[0]» for x in h] }",
            "move m { for i in 0..2 { if h[i] > 0 { h[i] -= 1«¦; break» } } }",
            "move m { for x in h { if x > 1 { n «+= x¦= x» } } }",
            "move m { let k = 0; for x in h { if x > 1 { k «+= 1¦= 2 * k + 1» } }; n = k }",
            "move m { let xs = []; for x in h { if x > 1 { xs += [x] } }; n = «sum¦last»(xs) }",
            "move m { let i = 0; while i < «3¦2» { h[i] += 1; i += 1 } }",
            "move m(i in 0..2) { while h[i] > n { h[i] -= «1¦i + 1» } }",
            "move m { while sum(h) > n { for i in «0..2¦1..2» { h[i] /= 2 } } }",
            "move m(i in 0..2) { for k in 0..n { require h[«i¦0»] != k }; h[i] = 0 }",
            "move m(i in 0..2) { for k in 0..n { cost h[«i¦0»] }; h[i] = 0 }",
            "move m(i in 0..2) { for k in 0..n { if k == h[«i¦0»] { break }; h[i] += 1 } }",
            "def ok { for x in h { if x > 3 { return «false¦x == 4» } }; return true }\nmove m { require ok; n += 1 }",
            "def f(i) { for k in 0..n { if h[«i¦0»] == k { return k } }; return 0 }\nmove m(i in 0..2) { h[i] = f(i) }",
            "def take_from(i) { require h[«i¦0»] > 1; h[i] -= 1 }\nmove m(i in 0..2) { if n > 0 { take_from(i) } }",
        ],
    );
}

#[test]
fn pieces_on_a_board() {
    tells_apart(
        PIECES,
        &[
            "move m(i in 0..2, d in orthogonal) { require at[i] + d not in «at¦[at[0]]»; at[i] += d }",
            "move m(i in 0..2, d in orthogonal) { while at[i] + d not in «at¦at[1..2]» { at[i] += d } }",
            "move m(d in orthogonal) { at = [c + d ?? «c¦at[0]» for c in at] }",
            "move m(d in orthogonal) { me += d; if me in at { require me + d not in at; at[«find(at, me)¦0»] += d } }",
            "move m(d in orthogonal) { me += d; for i in 0..2 { if at[i] == me { at[«i¦0»] += d } } }",
            "never «manhattan(at[i], at[j])¦(at[i] - at[j]).row» == 1 for i in 0..2 for j in 0..<i",
            "goal set(at) «<=¦== {at[0]} |» flood(me, board - set(at))",
        ],
    );
}

#[test]
fn classes_and_lengths() {
    tells_apart(
        "",
        &[
            "const cap = [3, 3, 5]\nstate w: list[3] of 0..5 = 0\nunordered w« by cap¦»\nmove m(i in 0..2) { w[i] = cap[i] }",
            "state w: list[4] of 0..5 = 0\nunordered w by [0, 0, 1, 1]\nmove m(i in 0..1, j in 2..«3¦2») { swap w[i], w[j] }",
            "state w: list[3] of 0..5 = 0\nunordered w by [0, 0, «0¦1»]\nmove m { w[find(w, 0)] = 1 }",
            "state j: list[2] of 0..5 = 0\nunordered j\nmove m(i in 0..1) { j[i] += j[«1 - i¦0»] }",
            "state p: list[0..4] of 0..5 = []\nunordered p\nmove put(x in 0..5) { p += [x] }\nmove get(i in keys(p)) { p = take(p, i) + drop(p, i + «1¦2») }",
            "state p: list[0..4] of 0..5 = [1]\nunordered p\nmove m(y in p) { p = [x for x in «p¦drop(p, 1)» if x != y] }",
            "state p: list[0..4] of 0..5 = [1]\nunordered p\ngoal len(p) != «2¦4» or p[0] == p[1]",
            "state a = [1, 2]\nstate b = [3, 4]\nunordered a\nunordered b\nmove m(i in 0..1, j in «0..1¦[i]») { a[i] += b[j] }",
        ],
    );
}

#[test]
fn the_line_that_stands_in_the_way_is_named() {
    let blamed = |rules: &str| obstacle(&format!("{HEAPS}{rules}")).unwrap();
    assert_eq!(blamed("goal sum(h) == 3\ngoal h[1] == 0"), "h[1] == 0");
    assert_eq!(blamed("never h[0] == 5"), "never h[0] == 5");
    let moves = "move a(i in 0..2) { h[i] += 1 }\nmove b(i in 0..2) { require h[i] > 0; ";
    assert_eq!(
        blamed(&format!("{moves}require h[0] > n; h[i] = 0 }}")),
        "require h[0] > n"
    );
    assert_eq!(blamed(&format!("{moves}h[i] = i }}")), "h[i] = i");
    assert_eq!(
        blamed(&format!("{moves}cost h[0]; h[i] = 0 }}")),
        "cost h[0]"
    );
}

#[test]
fn every_promise_in_the_gallery_is_proved() {
    let promising = folder_of_puzzles("puzzles").into_iter();
    let texts = Vec::from_iter(promising.filter(|it| it.1.contains("\nunordered ")));
    assert!(texts.len() >= 2);
    for (name, text) in texts {
        assert_eq!(obstacle(&text), None, "{name}");
    }
}
