use super::{Trial, assert_errors, errors, eval};

#[test]
fn empty_collections_take_their_type_from_later_assignments() {
    let text = "board 2 by 2
        def f(seen) {
          let before = seen
          let word = []
          let places = {}
          for _ in 1..2 {
            before = seen
            seen[len(seen)] = word
            word += ['a']
          }
          places |= {(0, 1)}
          places |= {board.top_left}
          return (before, seen, places)
        }";
    assert_eq!(
        eval(text, "f({})"),
        r#"({0: ""}, {0: "", 1: "a"}, {(0,0), (0,1)})"#
    );
}

#[test]
fn returns_agree_on_one_type() {
    let text = "board 2 by 2\ndef f(n) { if n == 0 { return (1, 1) }; return board.top_left }";
    assert_eq!(eval(text, "[f(0), f(1)]"), "[(1,1), (0,0)]");
}

#[test]
fn a_pair_becomes_what_its_place_expects() {
    let text =
        "board 3 by 3 origin 1\nconst toll = {(1, 1): 5}\nstate me: cell = (1, 1)\nstate far = 9";
    for (expression, expected) in [
        ("me + (0, 1)", "(1,2)"),
        ("(0, 1) + down", "(1,1)"),
        ("2 * (0, 1)", "(0,2)"),
        ("toll[me]", "5"),
        ("me in [(1, 1), (2, 2)]", "true"),
        ("(1, 1) == me in {(1, 1)}", "true"),
        ("me + {(0, 1), (1, 0)}", "{(1,2), (2,1)}"),
        ("[me, (far, 1)]", "?"),
        ("(1, 2)", "(1, 2)"),
    ] {
        assert_eq!(eval(text, expression), expected, "{expression}");
    }
}

#[test]
fn the_words_of_domains_may_also_be_names() {
    let text = "board 1 by 2\nparam grid: grid of int = 1\nparam text: text = \"a\"\nstate cell: cell = (0, 1)";
    assert_eq!(eval(text, "(grid[cell], text)"), "(1, \"a\")");
}

#[test]
fn type_mistakes_say_what_to_write() {
    let in_move = |body: &str| {
        format!(
            "board 2 by 2\nstate me: cell = (0, 0)\nstate boxes = {{me}}\nstate xs = [1, 2]\nmove m {{ {body} }}"
        )
    };
    let cases = [
        ("boxes += me", "`boxes |= {me}`"),
        ("boxes -= me", "`boxes -= {me}`"),
        ("xs += 1", "`xs += [1]`"),
        ("xs = 0", "xs[keys(xs)]"),
        ("xs[0] = xs[-1]", "`last(xs)`"),
        ("require boxes", "len(boxes) > 0"),
        ("require boxes[me]", "me in boxes"),
        ("for i in range(1, 3) { xs[0] = i }", "1 ..< 3"),
        ("for i in 3 { xs[0] = i }", "0 ..< 3"),
        ("me.row += 1", "store the whole"),
        ("let p = (0, 0); p = me", "a pair stays a tuple"),
        ("me = (0, 1) * (1, 0)", "say what the pair is"),
        ("me = (1, 1) - me", "does not work"),
        ("if false { me = (2, 0) }", "no-such-cell"),
        ("let (a, b, c) = me", "takes 3 parts"),
        ("sorted(xs)", "nothing is done with it"),
        ("return 1", "no value to `return`"),
        ("total = 1", "let total"),
        ("let left = 1; me += left", "hides the built-in `left`"),
        ("xs[0] = sum(x > 1 for x in xs)", "`count`"),
    ];
    let texts = cases.map(|(body, expected)| (in_move(body), expected));
    assert_errors(
        &texts
            .iter()
            .map(|(text, expected)| (text.as_str(), *expected))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn declarations_are_held_to_their_rules() {
    assert_errors(&[
        (
            "const a = b\nconst b = f(1)\ndef f(n) = a + n",
            "`a` → `b` → `f` → `a`",
        ),
        ("def f(n) = f(n - 1)\ngoal f(1) == 0", "may not call itself"),
        ("param n = 1\ncase \"c\" { n = n + 1 }", "`n` → `n`"),
        (
            "const g = if true then \"\"\"a\"\"\" else \"\"\"b\"\"\"\nboard like g",
            "the board → `g` → the board",
        ),
        (
            "state a = f\ndef f = b\nstate b = 1",
            "only the state variables above",
        ),
        ("state x: [0..5] = 0\ngoal x == 1", "write `0..5`"),
        ("state x = 0\ngoal x == 1 or 2", "x in {a, b}"),
        ("param xs = []", "needs a domain"),
        ("state xs: list of int = []", "needs its lengths"),
        ("state s: set of (int, bool) = {}", "possible members"),
        ("const m: int -> bool = true", "cannot be listed"),
        ("const s = {{1: 2}}", "no order"),
        ("param g = [[1]]\nboard like g", "g: grid of int"),
        ("state x: string = \"a\"", "did you mean `text`"),
        ("const n = 1\ncase \"c\" { n = 2 }", "`param` instead"),
        (
            "state x = 1\ncase \"c\" { expect x == 1 }",
            "no state to read",
        ),
        ("state x = 1\nshow x\nshow x", "only one `show`"),
        ("def f(n) = n + nothing", "nothing is named"),
        (
            "def f(n) = n + 1\nconst a = f(true)",
            "in this call, with bool",
        ),
        (
            "def abs(a, b) = a - b\nconst c = abs(1)",
            "hides the built-in",
        ),
        ("state xs = [1, 2]\nunordered xs by [0]", "lacks 1"),
        (
            "state x = 0\ndef cost(n) { x += n }\nmove m { cost(1) }",
            "could never be run",
        ),
    ]);
}

#[test]
fn one_mistake_neither_hides_another_nor_causes_any() {
    let text = "state x: 0..5 == 0
        enum Side { left，right }
        const k = kk + 1
        def f(a) { let b = a +* 1; return b }
        move m {
          var y = 1
          x += y + k + f(left)
          require 1
          x = len(1, zz)
        }
        goal x == kk";
    let lines: Vec<_> = errors(text)
        .iter()
        .map(|error| error.split(':').next().unwrap().to_owned())
        .collect();
    assert_eq!(lines, ["1", "2", "3", "4", "6", "8", "9", "9"]);
}

#[test]
fn a_comparison_is_called_false_only_where_that_is_proved() {
    let head = "param maze: grid of \"#.G\" = \".#\"\nboard like maze without '#'\nstate me = board.top_left\nstate x: 0..5 = 0\ndef bump { x += 9 }\n";
    for (rule, warns) in [
        ("goal x == 6", true),
        ("goal x == 5", false),
        ("goal 5 < x or false", true),
        ("goal x in {7, 9}", true),
        ("goal maze[me] == '#'", true),
        ("goal maze[me] != '#'", false),
        ("goal maze[me] == 'g'", true),
        ("goal maze[me] == 'G'", false),
        ("goal me in cells(maze, '#')", true),
        ("move m { if x > 5 { x = 0 } }", true),
        ("move m { x += 1; if x > 5 { x = 0 } }", false),
        ("move m { bump(); if x > 5 { x = 0 } }", false),
        (
            "move m { for _ in 1..2 { if x > 5 { x = 0 }; x += 9 } }",
            false,
        ),
    ] {
        let findings = Trial::default().findings(&format!("{head}{rule}"));
        assert!(
            findings.iter().all(|it| !it.is_error()),
            "{rule}: {findings:?}"
        );
        assert_eq!(
            findings
                .iter()
                .any(|it| it.code == super::codes::ALWAYS_FALSE),
            warns,
            "{rule}"
        );
    }
}

#[test]
fn an_uncalled_def_may_store_to_several_keys() {
    let text = "state xs = [1, 2, 3]
        def put(i) { xs[i..i + 1] = [4, 5] }
        move turn { xs = reverse(xs) }";
    assert_eq!(errors(text), [""; 0]);
}

#[test]
fn an_enum_is_unused_only_if_its_members_are_too() {
    let is_unused = |rest: &str| {
        let text = format!("enum Side {{ near, far }}\n{rest}");
        let source = crate::lang::diagnostic::Sources::default().add("test", text);
        let checked = crate::lang::check::check(&source, &Default::default());
        (checked.diagnostics.iter()).any(|it| it.message == "`Side` is never used")
    };
    assert!(is_unused(""));
    assert!(!is_unused("state side = near"));
    assert!(!is_unused("state sides: set of Side = {}"));
}
