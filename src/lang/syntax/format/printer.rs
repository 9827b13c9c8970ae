//! Walks the grammar's pairs and puts each token on the page.
//!
//! Opening brackets, `,`, `;`, `:`, `=`, comments and line ends have no pairs of their own, and
//! are read from the text between pairs. Every `depth` is that of a line which the token may start.

use super::page::{Aside, OutputPage, Room};
use super::spelling;
use crate::lang::syntax::parser::{Pair, Rule, TreeBuilder};

const FENCE: &str = "\"\"\"";

pub struct Formatter<'a> {
    builder: &'a TreeBuilder<'a>,
    /// How many bytes of the text are dealt with.
    read: usize,
    page: OutputPage<'a>,
}

impl<'a> Formatter<'a> {
    pub fn new(builder: &'a TreeBuilder<'a>) -> Self {
        Self {
            builder,
            read: 0,
            page: OutputPage::default(),
        }
    }

    pub fn file(mut self, file: Pair<'a>) -> String {
        for declaration in file.into_inner() {
            self.read_up_to(&declaration);
            self.page.end_line();
            if declaration.as_rule() != Rule::EOI {
                self.line(declaration, 0);
            }
        }
        self.page.finish()
    }

    /// Sets aside the comments and line ends before a pair, and says whether a comma is among them.
    /// It stops at any other sign but `;`, and gives that.
    fn read_asides(&mut self, end: usize) -> (bool, Option<&'a str>) {
        let text = &self.builder.source.text;
        let mut has_comma = false;
        while let Some(next) = text[self.read..end].chars().next() {
            let rest = &text[self.read..end];
            let piece = match next {
                '#' => rest.split('\n').next().unwrap_or(rest),
                _ => &rest[..next.len_utf8()],
            };
            self.read += piece.len();
            match next {
                '#' => self.page.wait(Aside::Comment(piece.trim_end())),
                '\n' => self.page.wait(Aside::LineEnd),
                ',' => has_comma = true,
                '(' | '[' | '{' | ':' | '=' => return (has_comma, Some(piece)),
                _ => {}
            }
        }
        (has_comma, None)
    }

    /// Passes over separators, which the caller writes as it sees fit.
    fn read_up_to(&mut self, pair: &Pair) -> bool {
        self.read_asides(pair.as_span().start()).0
    }

    /// A declaration, a statement or a line of a case. What runs on from it is indented.
    fn line(&mut self, line: Pair<'a>, depth: usize) {
        self.page.settle(depth);
        self.node(line, depth + 1);
    }

    fn node(&mut self, pair: Pair<'a>, depth: usize) {
        match pair.as_rule() {
            Rule::block | Rule::case_body | Rule::format_body | Rule::vary_body => {
                self.block(pair, depth - 1)
            }
            Rule::branch => self.branch(pair, depth),
            Rule::round
            | Rule::square
            | Rule::curly
            | Rule::tuple_pattern
            | Rule::arguments
            | Rule::index
            | Rule::parameters
            | Rule::choices
            | Rule::members => self.bracket(pair, depth),
            Rule::picture => self.picture(&pair, depth),
            Rule::text | Rule::field => self.token(&pair, depth),
            _ if pair.clone().into_inner().is_empty() => self.token(&pair, depth),
            _ => {
                for child in pair.into_inner() {
                    self.signs_before(&child, depth);
                    self.node(child, depth);
                }
            }
        }
    }

    fn signs_before(&mut self, pair: &Pair, depth: usize) {
        loop {
            let (has_comma, sign) = self.read_asides(pair.as_span().start());
            if has_comma && pair.as_rule() != Rule::SQUARE {
                self.page.attach(",", Room::After);
            }
            let (sign, room) = match sign {
                Some(sign @ "=") => (sign, Room::Both),
                Some(sign @ ":") => (sign, Room::After),
                // The count of an item of `input`.
                Some(sign) => (sign, Room::Neither),
                None => return,
            };
            self.page.write(sign, room, depth);
        }
    }

    fn token(&mut self, token: &Pair<'a>, depth: usize) {
        let room = match (token.as_rule(), token.as_str()) {
            (Rule::infix, "..") => Room::Neither,
            (Rule::MINUS, _) => Room::Before,
            (Rule::field | Rule::COLON | Rule::SQUARE, _) => Room::After,
            _ => Room::Both,
        };
        self.page.write(spelling(token), room, depth);
        self.read = token.as_span().end();
    }

    /// A block that was on one line stays so. Any other has a line for each statement and its `}`.
    fn block(&mut self, block: Pair<'a>, depth: usize) {
        self.page.continue_line();
        let is_tall = self.page.has_comment_waiting() || is_tall(&block);
        self.open("{");
        for (place, line) in block.into_inner().enumerate() {
            self.read_up_to(&line);
            let is_closer = line.as_rule() == Rule::CURLY;
            match is_tall {
                true => self.page.end_line(),
                false if place > 0 && !is_closer => self.page.attach(";", Room::After),
                false => self.page.continue_line(),
            }
            if is_closer {
                self.close(&line, place > 0, depth);
            } else {
                self.line(line, depth + 1);
            }
        }
    }

    /// Puts a `{` on the line of its header.
    fn open(&mut self, brace: &str) {
        self.page.attach(brace, Room::Both);
        self.page.forbid_blank();
        self.read += brace.len();
    }

    fn close(&mut self, closer: &Pair, is_padded: bool, depth: usize) {
        let room = if is_padded { Room::Both } else { Room::After };
        self.page.close(closer.as_str(), room, depth);
        self.read = closer.as_span().end();
    }

    /// `else` follows a `}` that has a line of its own, and otherwise may line up with its `if`.
    fn branch(&mut self, branch: Pair<'a>, depth: usize) {
        let mut is_after_tall_block = false;
        for part in branch.into_inner() {
            self.read_up_to(&part);
            match part.as_rule() {
                Rule::ELSE => {
                    if is_after_tall_block {
                        self.page.continue_line();
                    }
                    self.token(&part, depth - 1);
                }
                Rule::IF => {
                    self.page.continue_line();
                    self.token(&part, depth - 1);
                }
                _ => {
                    is_after_tall_block = self.page.has_comment_waiting() || is_tall(&part);
                    self.node(part, depth);
                }
            }
        }
    }

    /// A list of several items ends in a comma just when its closer starts a line.
    fn bracket(&mut self, bracket: Pair<'a>, depth: usize) {
        let (rule, opener) = (bracket.as_rule(), &bracket.as_str()[..1]);
        if rule == Rule::members {
            self.page.continue_line();
            self.open(opener);
        } else {
            let room = match rule {
                Rule::round | Rule::square | Rule::curly | Rule::tuple_pattern => Room::Before,
                _ => Room::Neither,
            };
            self.page.write(opener, room, depth);
            self.page.forbid_blank();
            self.read += opener.len();
        }
        let (depth, mut parts) = (self.page.depth(), bracket.into_inner());
        let closer = parts.next_back().expect("a bracket is closed");
        let (is_padded, mut has_several) = (rule == Rule::members && !parts.is_empty(), false);
        for part in parts {
            if self.read_up_to(&part) {
                self.page.attach(",", Room::After);
                has_several = true;
            }
            self.node(part, depth + 1);
        }
        self.read_up_to(&closer);
        if has_several && self.page.is_at_line_end() {
            self.page.attach(",", Room::After);
        }
        self.close(&closer, is_padded, depth);
    }

    /// The rows move as one, to a level inside the fences. Rows that touch a fence stay as they are.
    fn picture(&mut self, picture: &Pair<'a>, depth: usize) {
        let inside = &picture.as_str()[FENCE.len()..picture.as_str().len() - FENCE.len()];
        let is_blank = |line: Option<&str>| line.is_some_and(|it| it.trim().is_empty());
        let mut lines = inside.split('\n');
        if !(is_blank(lines.next()) && is_blank(lines.next_back())) {
            return self.token(picture, depth);
        }
        self.page.write(FENCE, Room::Both, depth);
        let depth = self.page.depth();
        for row in self.builder.picture(picture) {
            self.page.start_line(depth + 1);
            self.page.attach(self.builder.text(row.span), Room::Both);
        }
        self.page.start_line(depth);
        self.page.attach(FENCE, Room::Both);
        self.read = picture.as_span().end();
    }
}

/// Whether a block takes several lines, and has something on them.
fn is_tall(block: &Pair) -> bool {
    let text = block.as_str();
    text.contains('\n') && (block.clone().into_inner().len() > 1 || text.contains('#'))
}
