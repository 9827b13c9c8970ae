//! The formatted lines, and the comments and line ends that wait for the next token.

use unicode_width::UnicodeWidthStr;

const INDENT: &str = "  ";

/// The sides on which a token allows a space. Two tokens get one if both allow it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    Both,
    Before,
    After,
    Neither,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aside<'a> {
    LineEnd,
    Comment(&'a str),
}

#[derive(Default)]
struct OutputLine<'a> {
    depth: usize,
    code: String,
    /// After the code. A comment on a line of its own counts as code.
    comment: Option<&'a str>,
}

#[derive(Default)]
pub struct OutputPage<'a> {
    done: Vec<OutputLine<'a>>,
    line: OutputLine<'a>,
    waiting: Vec<Aside<'a>>,
    allows_space: bool,
    /// Whether a blank line may come next, as it may not at the top of a file or a bracket.
    allows_blank: bool,
}

impl<'a> OutputPage<'a> {
    /// The indentation of the line in hand.
    pub fn depth(&self) -> usize {
        self.line.depth
    }

    pub fn wait(&mut self, aside: Aside<'a>) {
        self.waiting.push(aside);
    }

    pub fn is_at_line_end(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn has_comment_waiting(&self) -> bool {
        self.waiting.iter().any(|it| *it != Aside::LineEnd)
    }

    pub fn end_line(&mut self) {
        if !self.is_at_line_end() {
            self.wait(Aside::LineEnd);
        }
    }

    /// Keeps the next token on this line, unless a comment is in the way.
    pub fn continue_line(&mut self) {
        if !self.has_comment_waiting() {
            self.waiting.clear();
        }
    }

    /// Adds a token to the line in hand, ahead of whatever waits.
    pub fn attach(&mut self, text: &str, room: Room) {
        let is_spaced = self.allows_space && matches!(room, Room::Both | Room::Before);
        if is_spaced && !self.line.code.is_empty() {
            self.line.code.push(' ');
        }
        self.line.code += text;
        self.allows_space = matches!(room, Room::Both | Room::After);
        self.allows_blank = true;
    }

    /// Adds a token after whatever waits. If it starts a line, that has this depth.
    pub fn write(&mut self, text: &str, room: Room, depth: usize) {
        self.settle(depth);
        self.attach(text, room);
    }

    pub fn forbid_blank(&mut self) {
        self.allows_blank = false;
    }

    /// Adds the closer of something that was opened at this depth.
    pub fn close(&mut self, text: &str, room: Room, depth: usize) {
        let ends_line = self.is_at_line_end();
        self.settle_comments(depth + 1);
        if ends_line {
            self.start_line(depth);
        }
        self.attach(text, room);
    }

    /// Writes whatever waits, and starts the line that the next token will be on.
    pub fn settle(&mut self, depth: usize) {
        let mut line_ends = 0;
        for aside in std::mem::take(&mut self.waiting) {
            match aside {
                Aside::LineEnd => line_ends += 1,
                Aside::Comment(text) if line_ends == 0 && !self.line.code.is_empty() => {
                    self.line.comment = Some(text);
                }
                Aside::Comment(text) => {
                    self.pass_lines(std::mem::take(&mut line_ends), depth);
                    self.attach(text, Room::Both);
                }
            }
        }
        self.pass_lines(line_ends, depth);
    }

    fn settle_comments(&mut self, depth: usize) {
        while self.waiting.pop_if(|it| *it == Aside::LineEnd).is_some() {}
        self.settle(depth);
    }

    fn pass_lines(&mut self, line_ends: usize, depth: usize) {
        if line_ends > 1 && self.allows_blank {
            self.start_line(0);
        }
        if line_ends > 0 && !(self.done.is_empty() && self.line.code.is_empty()) {
            self.start_line(depth);
        }
    }

    pub fn start_line(&mut self, depth: usize) {
        self.done.push(std::mem::take(&mut self.line));
        self.line.depth = depth;
    }

    /// The text, with the comments of neighbouring lines in one column.
    pub fn finish(mut self) -> String {
        self.settle_comments(0);
        if !self.line.code.is_empty() {
            self.start_line(0);
        }
        let mut text = String::new();
        for run in (self.done).chunk_by(|a, b| a.comment.is_some() && b.comment.is_some()) {
            let column = run.iter().map(OutputLine::width).max().unwrap_or(0) + 2;
            for line in run {
                if !line.code.is_empty() {
                    text += &(INDENT.repeat(line.depth) + &line.code);
                }
                if let Some(comment) = line.comment {
                    text += &(" ".repeat(column - line.width()) + comment);
                }
                text.push('\n');
            }
        }
        text
    }
}

impl OutputLine<'_> {
    fn width(&self) -> usize {
        self.depth * INDENT.len() + self.code.width()
    }
}
