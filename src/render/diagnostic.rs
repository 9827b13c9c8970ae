//! Diagnostics for people: a headline, the source as miette draws it, then notes, help and the fix.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles};

use super::excerpt::Excerpt;
use super::theme::{TextStyle, Theme, clean, clean_lines, indented};
use super::words::brief;
use crate::lang::diagnostic::{Diagnostic, Fix, Label, Severity, Sources, Span};

/// A message can quote a name or a token of any length.
const LONGEST_TEXT: usize = 600;

pub fn draw_diagnostic(diagnostic: &Diagnostic, sources: &Sources, theme: Theme) -> String {
    let (style, severity) = match diagnostic.severity {
        Severity::Error => (TextStyle::Bad, "error"),
        Severity::Warning => (TextStyle::Caution, "warning"),
    };
    let mut text = format!(
        "{}: {}\n",
        theme.paint(style, format!("{severity}[{}]", diagnostic.code.0)),
        theme.paint(
            TextStyle::Strong,
            clean(&brief(&diagnostic.message, LONGEST_TEXT))
        ),
    );
    for labels in frames(&diagnostic.labels, sources) {
        text += &snippet(labels, sources, theme);
    }
    for note in &diagnostic.notes {
        text += &remark("note", note, theme);
    }
    if let Some(help) = &diagnostic.help {
        text += &remark("help", help, theme);
    }
    if let Some(fix) = &diagnostic.fix {
        text += &remark("fix", &mended(fix, sources), theme);
    }
    text
}

fn remark(kind: &str, text: &str, theme: Theme) -> String {
    let clip = |line: &str| match line.len() > LONGEST_TEXT {
        true => clean_lines(&brief(line, LONGEST_TEXT)),
        false => clean_lines(line),
    };
    let mut lines = text.lines().map(clip);
    let heading = theme.paint(TextStyle::Accent, format!("{kind:>6}:"));
    let first = format!("{heading} {}", lines.next().unwrap_or_default());
    indented(0, [first]) + &indented("  note: ".len(), lines)
}

/// The line as it is after the fix.
fn mended(fix: &Fix, sources: &Sources) -> String {
    const LONGEST_CONTEXT: usize = 160;
    let text = &sources.get(fix.span.source).text;
    let before = text[..fix.span.start as usize]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let after = text[fix.span.end as usize..]
        .split('\n')
        .next()
        .unwrap_or_default();
    let line = format!("{before}{}{after}", fix.replacement);
    match (before.len() + after.len() > LONGEST_CONTEXT, line.trim()) {
        (true, _) => format!("… {} …", fix.replacement),
        (false, "") => "remove the line".into(),
        (false, line) => line.into(),
    }
}

/// Gathers labels that are near each other. Left to itself miette would go by the order of the
/// text, and the first place named would not always be that of the main label.
fn frames<'a>(labels: &'a [Label], sources: &Sources) -> Vec<Vec<&'a Label>> {
    const NEAR_LINES: usize = 3;
    let is_near = |a: Span, b: Span| {
        a.source == b.source && sources.line(a).abs_diff(sources.line(b)) <= NEAR_LINES
    };
    // miette runs nested labels into one line, so one that only points gives way to those within.
    let gives_way = |outer: &Label| {
        let is_within = |inner: Span| {
            inner.source == outer.span.source
                && inner != outer.span
                && outer.span.to(inner) == outer.span
        };
        outer.text == "here" && labels.iter().any(|inner| is_within(inner.span))
    };
    let mut frames: Vec<Vec<&Label>> = Vec::new();
    for label in labels.iter().filter(|label| !gives_way(label)) {
        let has_room =
            |frame: &&mut Vec<&Label>| frame.iter().any(|it| is_near(it.span, label.span));
        match frames.iter_mut().find(has_room) {
            Some(frame) => frame.push(label),
            None => frames.push(vec![label]),
        }
    }
    frames
}

fn snippet(labels: Vec<&Label>, sources: &Sources, theme: Theme) -> String {
    let spans: Vec<_> = labels.iter().map(|label| label.span).collect();
    let source = sources.get(spans[0].source);
    let excerpt = Excerpt::new(source, clean(&source.name), &spans);
    let snippet = Snippet { labels, excerpt };

    let mut graphics = GraphicalTheme::unicode_nocolor();
    if theme.colour {
        graphics.styles = ThemeStyles::ansi();
    }
    let mut drawn = String::new();
    match GraphicalReportHandler::new_themed(graphics).render_report(&mut drawn, &snippet) {
        // What comes before the frame is miette's own headline.
        Ok(()) => indented(0, drawn.lines().skip_while(|line| !line.contains('╭'))),
        Err(fmt::Error) => format!("  at {}:{}\n", clean(&source.name), sources.line(spans[0])),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("")]
struct Snippet<'a> {
    labels: Vec<&'a Label>,
    excerpt: Excerpt,
}

impl miette::Diagnostic for Snippet<'_> {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let labels = self.labels.iter().zip(self.excerpt.spans()).enumerate();
        Some(Box::new(labels.map(|(index, (label, span))| {
            let text = Some(clean(&brief(&label.text, LONGEST_TEXT))).filter(|it| !it.is_empty());
            match index {
                0 => LabeledSpan::new_primary_with_span(text, span),
                _ => LabeledSpan::new_with_span(text, span),
            }
        })))
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::lang::diagnostic::Code;

    fn drawn(text: &str, bytes: Range<usize>) -> String {
        let mut sources = Sources::default();
        let span = sources.add("f", text).span(bytes);
        let diagnostic = Diagnostic::error(Code("test"), "wrong").with_label(span, "this one");
        draw_diagnostic(&diagnostic, &sources, Theme::PLAIN)
    }

    #[test]
    fn a_long_line_is_clipped_and_keeps_its_column() {
        let text = drawn(
            &format!("a\nb\n{}!{}\n", "狼".repeat(70_000), "y".repeat(70_000)),
            210_004..210_005,
        );
        assert!(
            text.contains("[f:3:70001]") && text.contains("狼!y"),
            "{text}"
        );
        assert!(text.len() < 1000);
    }

    #[test]
    fn every_span_keeps_its_label() {
        for text in ["", "\n", "é\n\n\x1b\tb", "\n\na\n\n"] {
            let ends: Vec<usize> = (0..=text.len())
                .filter(|&at| text.is_char_boundary(at))
                .collect();
            for (first, &start) in ends.iter().enumerate() {
                for &end in &ends[first..] {
                    let drawn = drawn(text, start..end);
                    assert!(
                        drawn.contains("this one") && !drawn.contains('\x1b'),
                        "{text:?} {start}..{end}\n{drawn}"
                    );
                }
            }
        }
    }
}
