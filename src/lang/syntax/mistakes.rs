//! Puts the grammar's marks of what is missing into words, one mistake for each line.

use super::ast::Name;
use super::parser::{Pair, Parsed, Parts, Rule, TreeBuilder};
use super::{codes, habits};
use crate::lang::diagnostic::{Diagnostic, Span};

const RESERVED: [&str; 17] = [
    "and", "or", "not", "in", "if", "then", "else", "for", "while", "break", "return", "match",
    "let", "of", "true", "false", "because",
];

/// A place where the text stops making sense.
pub struct Snag<'a> {
    /// The grammar's mark for what should have come.
    pub mark: Rule,
    /// The rule in which the mark stands.
    pub within: Rule,
    /// The token that came instead; empty at the end of a line.
    pub found: &'a str,
    pub span: Span,
    /// The declaration or statement up to that token.
    pub before: &'a str,
    /// The rest of the line after that token.
    pub after: &'a str,
    /// Where the declaration or statement starts.
    pub line_start: u32,
    pub in_block: bool,
    /// Whether the statement so far is just a variable, with any indices.
    pub after_place: bool,
}

/// What should have stood at a mark, or `None` for a rule that is no mark.
fn expectation(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::no_declaration => "a declaration",
        Rule::no_statement => "a statement",
        Rule::no_case_line => "`name = value` or `expect`",
        Rule::no_format_line => "a line of a format",
        Rule::no_vary_line => "a line of `vary`",
        Rule::no_pattern => "a pattern in double quotes",
        Rule::no_marks => "characters in quotes",
        Rule::no_as => "`as`",
        Rule::no_operand => "a value",
        Rule::no_name => "a name",
        Rule::no_title => "a name in double quotes",
        Rule::no_reason => "a reason in double quotes",
        Rule::no_equals => "`=` and a value",
        Rule::no_colon => "`:`",
        Rule::no_comma => "`,`",
        Rule::no_by => "`by`",
        Rule::no_moves => "`moves`",
        Rule::no_in => "`in`",
        Rule::no_then => "`then`",
        Rule::no_else => "`else`",
        Rule::no_block => "`{`",
        Rule::no_closer => "`,` or a closing bracket",
        Rule::no_quote => "a closing quote",
        Rule::excess | Rule::file_excess => "the end of the line",
        _ => return None,
    })
}

/// The form of the construct in which something is missing.
fn form(snag: &Snag) -> Option<&'static str> {
    Some(match snag.within {
        Rule::declaration if snag.mark == Rule::no_declaration => {
            "a line outside a block starts with a word such as `param`, `const`, `state`, `move` or `goal`"
        }
        Rule::declaration if snag.found == "}" => {
            "this `}` closes nothing; a block above may lack its `{`"
        }
        Rule::declaration if snag.found == "," => {
            "each declaration takes a line of its own, with its keyword"
        }
        Rule::declaration | Rule::statement if snag.found == "because" => {
            "only `require`, `always` and `never` take a reason"
        }
        Rule::state => "a state variable needs a start value, as in `state x: 0..5 = 0`",
        Rule::using => "write it as in `use \"rules.puzzle\"`",
        Rule::move_bound => "write it as in `within 10 moves`",
        Rule::constant => "write it as in `const size = 3` or `param size: 1..9 = 3`",
        Rule::enumeration | Rule::members => "write it as in `enum Thing { wolf, goat }`",
        Rule::board | Rule::like | Rule::origin => {
            "write it as in `board 3 by 4` or `board like maze`"
        }
        Rule::def | Rule::parameters => {
            "write it as in `def twice(n) = 2 * n` or `def bump(n) { x += n }`"
        }
        Rule::move_rule | Rule::choices => {
            "write it as in `move step(d in orthogonal) { me += d }`"
        }
        Rule::binding => "say what the name runs over, as in `i in 1..3`",
        Rule::draw => "write it as in `draw c: if c == me then '@' else '.'`",
        Rule::case | Rule::case_line => {
            "write it as in `case \"small\" { size = 3; expect moves == 7 }`"
        }
        Rule::format_line if snag.mark == Rule::no_format_line => {
            "it starts with `comment`, `header`, `title`, `notes`, `read`, `run_length` or `blank_rows`"
        }
        Rule::format_line => {
            "write it as in `comment \"#\"`, `title \"Level {_}\" above` or `read 'x' as '0'`"
        }
        Rule::vary_line if snag.mark == Rule::no_vary_line => {
            "it starts with `fixed`, `allow`, `values`, `require`, `empty`, `shapes`, `upright` or `overlay`"
        }
        Rule::vary | Rule::vary_line => {
            "write it as in `vary level { allow 0..9 of '#'; overlay \"$.\" as '*' }`"
        }
        Rule::local => "write it as in `let x = 1` or `let (a, b) = pair`",
        Rule::swap => "write it as in `swap a, b`",
        Rule::conditional => "an `if` that gives a value needs both ways: `if a then b else c`",
        Rule::branch | Rule::for_loop | Rule::while_loop => "the statements go between `{` and `}`",
        _ => return None,
    })
}

/// The first mark below `pair`, and its parent. Blocks see to their own.
fn first_mark<'a>(pair: &Pair<'a>) -> Option<(Pair<'a>, Pair<'a>)> {
    let mut path = vec![(pair.clone(), Parts::of(pair.clone()))];
    while let Some((parent, children)) = path.last_mut() {
        match children.next() {
            Some(child) if expectation(child.as_rule()).is_some() => {
                return Some((child, parent.clone()));
            }
            Some(child) if matches!(child.as_rule(), Rule::block | Rule::case_body) => {}
            Some(child) => path.push((child.clone(), Parts::of(child))),
            None => drop(path.pop()),
        }
    }
    None
}

pub fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The word, run of operator signs or other character that `text` starts with.
fn token(text: &str) -> &str {
    let is_sign = |letter| "+-*/%&|^<>=!.:?".contains(letter);
    let length = match text.chars().next() {
        None | Some('\n' | '\r' | '#') => Some(0),
        Some(first) if is_word_part(first) => text.find(|letter| !is_word_part(letter)),
        Some(first) if is_sign(first) => Some(habits::long_operator(text).map_or(1, str::len)),
        Some(first) => Some(first.len_utf8()),
    };
    &text[..length.unwrap_or(text.len())]
}

impl<'a> TreeBuilder<'a> {
    /// Builds a declaration, statement or line of a case; or else reports it and gives `broken`.
    pub fn recovering<T>(
        &mut self,
        line: Pair,
        build: fn(&mut Self, Pair) -> Parsed<T>,
        broken: fn(Vec<Name>) -> T,
    ) -> T {
        if self.has_given_up() {
            return broken(Vec::new());
        }
        match self.reject_marks(&line) {
            Ok(()) => match build(self, Parts::of(line.clone()).any()) {
                Ok(built) => return built,
                Err(mistake) => self.report(mistake),
            },
            Err(mistake) => {
                self.report(mistake);
                self.report_inner_blocks(&line);
            }
        }
        broken(self.declared_words(&line))
    }

    fn report_inner_blocks(&mut self, line: &Pair) {
        let mut next = Parts::of(line.clone()).next();
        while let Some(construct) = next.take() {
            for part in Parts::of(construct) {
                match part.as_rule() {
                    Rule::block => drop(self.block(part)),
                    Rule::case_body => drop(self.case_lines(part)),
                    Rule::branch => next = Some(part),
                    _ => {}
                }
            }
        }
    }

    /// Builds the lines between a pair of braces.
    pub fn lines<T>(
        &mut self,
        block: Pair,
        rule: Rule,
        mut build: impl FnMut(&mut Self, Pair) -> T,
    ) -> Vec<T> {
        let earlier_mistakes = self.mistakes_so_far();
        let mut parts = Parts::of(block.clone());
        let lines = std::iter::from_fn(|| parts.accept(rule))
            .map(|line| build(self, line))
            .collect();
        // A mistake inside may well have swallowed the brace.
        if parts.accept(Rule::no_block_end).is_some() && self.mistakes_so_far() == earlier_mistakes
        {
            self.report(self.unclosed(&block, block.as_span().end()));
        }
        lines
    }

    /// The words at the head of a broken line, among which is any name that it declares.
    fn declared_words(&self, line: &Pair) -> Vec<Name> {
        let (start, text) = (line.as_span().start(), line.as_str());
        let lists_members =
            super::nearest(token(text), ["enum"]).is_some() || text.starts_with("enum");
        let head = if lists_members {
            text
        } else {
            text.split(['=', ':', '：', '{', '\n'])
                .next()
                .unwrap_or(text)
        };
        let mut words = Vec::new();
        let mut at = start;
        for piece in head.split_inclusive(|letter| !is_word_part(letter)) {
            let word = piece.trim_end_matches(|letter| !is_word_part(letter));
            if !word.is_empty() {
                words.push(Name {
                    text: word.to_owned(),
                    span: self.source.span(at..at + word.len()),
                });
            }
            at += piece.len();
        }
        words
    }

    pub fn reject_marks(&self, line: &Pair) -> Parsed<()> {
        match first_mark(line) {
            Some((mark, parent)) => Err(self.describe(&mark, &parent, line)),
            None => Ok(()),
        }
    }

    fn describe(&self, mark: &Pair, parent: &Pair, line: &Pair) -> Diagnostic {
        let at = mark.as_span().start();
        let closed = Parts::of(parent.clone())
            .last()
            .is_some_and(|last| matches!(last.as_rule(), Rule::ROUND | Rule::SQUARE | Rule::CURLY));
        let snag = self.snag(
            mark,
            parent,
            line,
            closed && mark.as_rule() == Rule::no_closer,
        );
        let mistaken_for_name =
            snag.mark == Rule::no_name && snag.found != "in" || self.is_misused(snag.found);
        if RESERVED.contains(&snag.found) && (mistaken_for_name || habits::is_assigned(&snag)) {
            return reserved(&snag);
        }
        if let Some(habit) = habits::recognise(&snag) {
            return habit;
        }
        if snag.mark == Rule::no_quote || snag.mark == Rule::no_closer && !closed {
            return self.unclosed(parent, at);
        }
        let expected = match (snag.mark, closer(parent.as_str())) {
            (Rule::no_closer, closer) => format!("`,` or `{closer}`"),
            _ if snag.mark == Rule::no_block && snag.within == Rule::def => "`=` or `{`".to_owned(),
            (mark, _) => expectation(mark).unwrap_or_default().to_owned(),
        };
        let found = match snag.found {
            "" => "the line ends".to_owned(),
            found => format!(
                "found `{}`",
                found
                    .escape_debug()
                    .to_string()
                    .replace("\\\"", "\"")
                    .replace("\\'", "'")
            ),
        };
        let mistake = Diagnostic::error(codes::SYNTAX, format!("expected {expected}, but {found}"))
            .with_label(
                snag.span,
                format!(
                    "expected {expected}{}",
                    if snag.found.is_empty() {
                        " after this"
                    } else {
                        ""
                    }
                ),
            );
        match form(&snag) {
            Some(form) => mistake.with_help(form),
            None => mistake,
        }
    }

    fn snag(&self, mark: &Pair, parent: &Pair, line: &Pair, look_past_line_end: bool) -> Snag<'a> {
        let text = self.source.text.as_str();
        let (line_start, marked) = (line.as_span().start(), mark.as_span().start());
        let mut rest = text[marked..]
            .trim_start_matches(|letter: char| letter.is_whitespace() && letter != '\n');
        if look_past_line_end {
            rest = rest.trim_start();
        }
        let (at, found) = (text.len() - rest.len(), token(rest));
        let span = if found.is_empty() {
            self.last_token_before(line, marked)
        } else {
            self.source.span(at..at + found.len())
        };
        Snag {
            mark: mark.as_rule(),
            within: parent.as_rule(),
            found,
            span,
            before: text[line_start..at].trim_end(),
            after: rest[found.len()..].lines().next().unwrap_or_default(),
            line_start: line_start as u32,
            in_block: line.as_rule() == Rule::statement,
            after_place: Parts::of(line.clone()).accept(Rule::place).is_some(),
        }
    }

    /// The last visible character of `line` before the offset `end`, comments aside.
    fn last_token_before(&self, line: &Pair, end: usize) -> Span {
        let is_token =
            |pair: &Pair| pair.as_span().end() <= end && pair.clone().into_inner().is_empty();
        let tokens = line
            .clone()
            .into_inner()
            .flatten()
            .filter(|pair| !pair.as_str().is_empty())
            .filter(is_token);
        let known = tokens
            .last()
            .map_or(line.as_span().start(), |token| token.as_span().end());
        // Only punctuation, which makes no pairs, and comments lie beyond.
        let tail = self.source.text[known..end]
            .split('#')
            .next()
            .unwrap_or_default();
        let end = known + tail.trim_end().len();
        self.source
            .span(self.source.text.floor_char_boundary(end.saturating_sub(1))..end)
    }

    fn unclosed(&self, construct: &Pair, expected_at: usize) -> Diagnostic {
        let opener = if construct.as_rule() == Rule::picture {
            "\"\"\""
        } else {
            &construct.as_str()[..1]
        };
        let (start, closer) = (construct.as_span().start(), closer(opener));
        let mistake =
            Diagnostic::error(codes::UNCLOSED, format!("this `{opener}` is never closed"))
                .with_label(
                    self.source.span(start..start + opener.len()),
                    format!("no `{closer}` matches it"),
                );
        match construct.as_rule() {
            Rule::insertion => mistake
                .with_help("in a text, `{e}` inserts a value; write `{{` for the brace itself"),
            Rule::picture => mistake.with_help("add `\"\"\"` on the line after the picture"),
            Rule::block | Rule::case_body => mistake.with_help("add `}` where the block ends"),
            Rule::text | Rule::title | Rule::character => {
                mistake.with_help(format!("add `{closer}` before the end of the line"))
            }
            _ => {
                let end = self.last_token_before(construct, expected_at).end as usize;
                mistake
                    .with_help(format!("add the missing `{closer}`"))
                    .with_fix(self.source.span(end..end), closer)
            }
        }
    }
}

/// What closes the bracket that `text` starts with. A quote closes itself.
fn closer(text: &str) -> &str {
    match text.chars().next() {
        Some('(') => ")",
        Some('[') => "]",
        Some('{') => "}",
        _ => text,
    }
}

fn reserved(snag: &Snag) -> Diagnostic {
    let word = snag.found;
    Diagnostic::error(
        codes::RESERVED_WORD,
        format!("`{word}` is a reserved word, so it cannot be a name"),
    )
    .with_label(snag.span, "expected a name")
    .with_help(format!("choose another name, such as `{word}_`"))
}
