//! What people bring from other languages and other keyboards, and how Wend says it.

use super::codes;
use super::keywords::{DECLARATION_WORDS, STATEMENT_WORDS};
use super::lookalikes::lookalike;
use super::mistakes::{Snag, is_word_part};
use super::nearest;
use super::parser::Rule;
use crate::lang::diagnostic::{Diagnostic, Span};

/// Longest first.
const LONG_OPERATORS: [&str; 34] = [
    "===", "!==", "..=", "...", "..<", "<<=", ">>=", "**=", "//=", "&&", "||", "++", "--", "**",
    "//", "/*", "<>", "=>", "=<", ":=", "::", "->", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=",
    "|=", "&=", "..", "??",
];

pub(super) fn long_operator(text: &str) -> Option<&'static str> {
    LONG_OPERATORS
        .into_iter()
        .find(|operator| text.starts_with(operator))
}

/// Whether the token found is being assigned to, as if it were a variable.
pub(super) fn is_assigned(snag: &Snag) -> bool {
    let after = snag.after.trim_start();
    snag.before.is_empty()
        && (after.starts_with("+=") || after.starts_with("-=") || after.starts_with("= "))
}

pub(super) fn recognise(snag: &Snag) -> Option<Diagnostic> {
    if snag.mark == Rule::no_quote {
        return None;
    }
    lookalike(snag)
        .or_else(|| first_word(snag))
        .or_else(|| replaced_token(snag))
        .or_else(|| construct(snag))
}

/// A line that starts with a word that is no keyword there.
fn first_word(snag: &Snag) -> Option<Diagnostic> {
    let lone_word = !snag.before.is_empty() && snag.before.chars().all(is_word_part);
    let (word, span) = match snag.mark {
        Rule::no_declaration | Rule::no_statement | Rule::no_case_line
            if snag.found.starts_with(is_word_part) =>
        {
            (snag.found, snag.span)
        }
        Rule::excess
            if lone_word
                && snag
                    .found
                    .starts_with(|next| is_word_part(next) || "\"'{".contains(next)) =>
        {
            (
                snag.before,
                Span {
                    start: snag.line_start,
                    end: snag.line_start + snag.before.len() as u32,
                    ..snag.span
                },
            )
        }
        _ => return None,
    };
    let unknown = |message: String| {
        Diagnostic::error(codes::UNKNOWN_KEYWORD, message).with_label(span, "not a keyword here")
    };
    let instead = |right: &str| {
        unknown(format!("no line starts with `{word}` here"))
            .with_help(format!("write `{right}`"))
            .with_fix(span, right)
    };
    let stores = snag.after.trim_start().starts_with('=') && snag.before.is_empty();
    if snag.mark == Rule::no_case_line {
        return (word == "assert" || nearest(word, ["expect"]).is_some())
            .then(|| instead("expect"));
    }
    if snag.in_block {
        return Some(match word {
            "elif" | "elsif" | "elseif" => instead("else if"),
            "var" | "val" | "const" | "int" | "bool" | "char" | "auto" | "local" => instead("let"),
            "assert" | "when" | "guard" => instead("require"),
            "foreach" => instead("for"),
            "else" if snag.after.trim_start().starts_with(':') => {
                unknown("a block has braces, not `:`".into()).with_help("write `} else {`")
            }
            "else" => unknown("this `else` follows no `if`".into())
                .with_help("it goes right after the `}` of an `if`"),
            "match" | "switch" => unknown(format!("Wend has no `{word}`"))
                .with_help("write `if … { … } else if … { … }`"),
            "do" | "loop" | "repeat" => {
                unknown(format!("Wend has no `{word}`")).with_help("write `while … { … }`")
            }
            _ if DECLARATION_WORDS.contains(&word) => {
                unknown(format!("`{word}` cannot stand inside a block"))
                    .with_help("move it out of the block, or add the `}` that is missing above it")
            }
            _ => instead(
                nearest(word, STATEMENT_WORDS.iter().copied()).filter(|&right| right != word)?,
            ),
        });
    }
    Some(match word {
        _ if stores => unknown(format!("`{word}` needs a keyword that says what it is")).with_help(
            format!("write `const {word}`, `param {word}` or, if moves change it, `state {word}`"),
        ),
        "fn" | "func" | "function" => instead("def"),
        "var" => instead("state"),
        "let" => instead("const"),
        "action" | "rule" => instead("move"),
        "title" => instead("puzzle"),
        "import" | "from" | "use" | "include" => unknown("Wend has no imports".into())
            .with_help("every built-in function is always there"),
        "require" => unknown("`require` belongs in a move".into())
            .with_help("for a rule about every state, write `always`"),
        "expect" => unknown("`expect` belongs in a case".into())
            .with_help("write `case \"name\" { expect … }`"),
        _ if STATEMENT_WORDS.contains(&word) => {
            unknown(format!("`{word}` belongs in a move or a `def`"))
                .with_help("a `}` above may have closed the block too early")
        }
        _ => instead(nearest(word, DECLARATION_WORDS.iter().copied())?),
    })
}

fn foreign(snag: &Snag, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::FOREIGN_SYNTAX, message)
        .with_label(snag.span, "not Wend")
        .with_help(help)
}

/// A token for which Wend has another.
fn replaced_token(snag: &Snag) -> Option<Diagnostic> {
    let found = snag.found;
    let after_place = snag.mark == Rule::excess && snag.after_place;
    let after_value = !matches!(
        snag.mark,
        Rule::no_operand | Rule::no_name | Rule::no_declaration | Rule::no_statement
    );
    let (right, purpose) = match found {
        "&&" | "AND" => ("and", "for both"),
        "||" | "OR" => ("or", "for either"),
        "!" if snag.mark == Rule::no_operand => ("not ", "to negate"),
        "===" | "is" if after_value => ("==", "to compare"),
        "!==" | "<>" => ("!=", "to compare"),
        "=<" => ("<=", "to compare"),
        "=>" if snag.in_condition() => (">=", "to compare"),
        "=" if after_value && snag.in_condition() => ("==", "to compare"),
        "==" | ":=" if after_place || snag.mark == Rule::no_equals => ("=", "to give a value"),
        "++" if after_place => (" += 1", "to add one"),
        "--" if after_place => (" -= 1", "to take one away"),
        "..=" | "..." | "to" if after_value => ("..", "for a range with both its ends"),
        "mod" if after_value => ("%", "for a remainder"),
        "::" if after_value => (".", "for a member"),
        "elif" | "elsif" | "elseif" if snag.mark == Rule::no_else || snag.before.ends_with('}') => {
            ("else if", "for a further condition")
        }
        ":" | "=" | "of" if snag.mark == Rule::no_in => (" in ", "before what the name runs over"),
        "in" if snag.mark == Rule::no_equals && snag.within != Rule::local => {
            (":", "before a domain")
        }
        "x" | "," if snag.mark == Rule::no_by => (" by ", "between rows and columns"),
        "//" if !after_value => ("#", "to start a comment"),
        _ => return None,
    };
    let shown = right.trim();
    let message = format!("Wend writes `{shown}` {purpose}, not `{found}`");
    Some(foreign(snag, message, format!("write `{shown}`")).with_fix(snag.span, right))
}

/// Something that takes more than one token to mend.
fn construct(snag: &Snag) -> Option<Diagnostic> {
    let (message, help) = match (snag.found, snag.mark, snag.within) {
        ("//" | "//=", ..) => (
            "Wend has no `//`",
            "a comment starts with `#`, and `/` already rounds down",
        ),
        ("/*", ..) => (
            "Wend has no block comments",
            "start each line of the comment with `#`",
        ),
        ("**" | "**=", ..) => ("Wend has no `**`", "write `pow(base, exponent)`"),
        ("++" | "--", ..) => (
            "Wend has no `++` or `--`",
            "write `x += 1` or `x -= 1` as a statement of its own",
        ),
        ("<<=" | ">>=", ..) => (
            "a shift cannot be combined with `=`",
            "write it out, as in `x = x << 1`",
        ),
        ("?", ..) => ("Wend has no `? :`", "write `if condition then a else b`"),
        ("~", ..) => (
            "Wend has no `~`",
            "write `not a` for a bool, `a ^ -1` for bits, or `everything - a` for a set",
        ),
        ("\\", ..) => (
            "a line needs no `\\` to go on",
            "end it with an operator, or start the next line with one",
        ),
        (":", _, Rule::index) | (":", Rule::no_operand, _) if snag.is_in_index() => (
            "Wend has no slices with `:`",
            "write `xs[a ..< b]`, `take(xs, n)` or `drop(xs, n)`",
        ),
        (":", Rule::no_block, Rule::def) => (
            "a `def` has `=` or braces, not `:`",
            "write `def f(x) = value`, or `def f(x) { … }`",
        ),
        (":", Rule::no_block, _) => (
            "a block has braces, not `:`",
            "put its statements between `{` and `}`",
        ),
        (":", Rule::no_closer, Rule::parameters)
        | (":", Rule::no_equals, Rule::local)
        | ("->", _, Rule::def) => (
            "no type is written here",
            "leave it out: Wend works it out from the value",
        ),
        (":", Rule::no_closer, Rule::insertion) => {
            ("an inserted value takes no format", "write just `{value}`")
        }
        (":" | "=", Rule::no_operand, _) if DECLARATION_WORDS.contains(&snag.before) => (
            "this keyword is followed by its value alone",
            "leave the sign out, as in `goal x == 5`",
        ),
        ("then", Rule::no_block, Rule::branch) => (
            "an `if` statement has braces, not `then`",
            "write `if condition { … } else { … }`",
        ),
        ("{", Rule::no_then, _) => (
            "an `if` that gives a value has no braces",
            "write `if condition then a else b`",
        ),
        ("if", Rule::excess | Rule::file_excess | Rule::no_closer, _)
            if snag.after.contains(" else ") =>
        {
            (
                "the condition comes first",
                "write `if condition then a else b`",
            )
        }
        ("for", Rule::excess | Rule::file_excess, _) | ("for", Rule::no_closer, Rule::round) => (
            "a `for` after a value needs brackets or a function around both",
            "write `all(… for x in xs)`, `any(… for x in xs)` or `[… for x in xs]`",
        ),
        (",", Rule::no_in, _) if snag.before.starts_with("move") => (
            "each parameter needs its own `in`",
            "write `a in xs, b in ys`, or `(a, b) in pairs`",
        ),
        (",", Rule::no_in, _) => ("several names need brackets", "write them as `(a, b)`"),
        (",", Rule::no_equals | Rule::excess, _) if snag.before.starts_with("let ") => (
            "a `let` has one pattern and one value",
            "put brackets round each side, as in `let (a, b) = (1, 2)`",
        ),
        ("match", Rule::no_operand, _) if snag.after.contains('{') => (
            "Wend has no `match`",
            "write `if … then … else if … then … else …`, or look the value up in a map",
        ),
        (_, Rule::no_closer, Rule::tuple_pattern) if snag.before.starts_with("for") => (
            "a `for` runs over a collection",
            "write `for i in 0 ..< n { … }`",
        ),
        (",", Rule::excess, _) if snag.before.starts_with("require") => (
            "a reason follows `because`",
            "write `require condition because \"reason\"`, and join conditions with `and`",
        ),
        ("(", Rule::no_statement, _) if snag.after.contains(") =") => (
            "several places need no brackets",
            "write `a, b = 1, 2`, or `let (a, b) = pair` for new names",
        ),
        (_, Rule::no_equals, Rule::local) if snag.before.ends_with(" mut") => (
            "Wend has no `mut`",
            "leave it out: any local name may be assigned again",
        ),
        _ if snag.before.ends_with("lambda") => (
            "Wend has no `lambda`",
            "declare a `def`, or write a comprehension such as `[2 * x for x in xs]`",
        ),
        ("=", Rule::no_closer, Rule::arguments) => (
            "arguments have no names",
            "give them in order; to compare, write `==`",
        ),
        ("=", Rule::excess, _) => (
            "a statement stores once",
            "write `a, b = 0, 0` to store to both, or `==` to compare",
        ),
        ("}" | "" | ";", Rule::no_operand, _) if snag.before == "return" => (
            "`return` needs a value",
            "an action cannot end early; put the rest of it in an `if`",
        ),
        ("\"", Rule::excess | Rule::file_excess, _) if snag.before.ends_with(" f") => {
            ("a text needs no `f`", "every text inserts its `{values}`")
        }
        ("of" | "->", Rule::excess | Rule::file_excess, _) => (
            "this belongs in a domain, between `:` and `=`",
            "write it as in `state xs: list[3] of bool = false`; `one of` is for the start of a `state`",
        ),
        _ => return None,
    };
    Some(foreign(snag, message, help))
}

impl Snag<'_> {
    /// Whether a truth is being written here, rather than something stored.
    fn in_condition(&self) -> bool {
        let keyword = self
            .before
            .split(|letter| !is_word_part(letter))
            .next()
            .unwrap_or_default();
        let tests = [
            "goal", "always", "never", "require", "expect", "if", "while", "return", "def",
        ];
        match self.within {
            Rule::conditional | Rule::round | Rule::lone_expression => true,
            Rule::binding | Rule::tuple_pattern | Rule::parameters => false,
            Rule::arguments => self.after.contains(" for ") || self.before.contains(" for "),
            _ => tests.contains(&keyword) || self.before.contains(" for "),
        }
    }

    fn is_in_index(&self) -> bool {
        self.within == Rule::index || self.before.ends_with('[')
    }
}

pub(super) fn decimal(span: Span) -> Diagnostic {
    Diagnostic::error(codes::BAD_NUMBER, "every number in Wend is an int")
        .with_label(span, "not a whole number")
        .with_help("count in a smaller unit, such as tenths, so that an int will do; a range is written `1..5`")
}
