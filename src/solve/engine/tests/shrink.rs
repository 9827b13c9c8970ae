//! Cuts a failing puzzle down, by edits that know only lines and brackets.

use std::ops::Range;

const MOST_TRIES: usize = 4000;

/// Most edits leave no puzzle at all, which `still_fails` must not count as failing.
pub fn shrink(text: &str, still_fails: impl Fn(&str) -> bool) -> String {
    let (mut text, mut tries) = (text.to_owned(), 0);
    loop {
        let (before, mut next) = (text.len(), 0);
        let mut edits = edits_of(&text);
        while let Some((range, replacement)) = edits.get(next) {
            let candidate = [&text[..range.start], replacement, &text[range.end..]].concat();
            tries += 1;
            if tries > MOST_TRIES {
                return text;
            } else if still_fails(&candidate) {
                text = candidate;
                edits = edits_of(&text);
            } else {
                next += 1;
            }
        }
        if text.len() == before {
            return text;
        }
    }
}

/// Each makes the text shorter. Whole lines and blocks come first, from the last.
fn edits_of(text: &str) -> Vec<(Range<usize>, String)> {
    let groups = bracketed(text);
    let line_end = |from: usize| {
        text[from..]
            .find('\n')
            .map_or(text.len(), |at| from + at + 1)
    };
    let mut edits = Vec::new();
    for start in text.rmatch_indices('\n').map(|(at, _)| at + 1).chain([0]) {
        let mut end = line_end(start);
        while let Some(block) = groups
            .iter()
            .find(|it| (start..end).contains(&it.start) && it.end > end)
        {
            end = line_end(block.end);
        }
        edits.push((start..end, String::new()));
    }
    for group in groups
        .iter()
        .filter(|it| !text[it.start..].starts_with("{\n"))
    {
        let inner = groups
            .iter()
            .filter(|it| group.start < it.start && it.end < group.end);
        let inner = inner.take(6).map(|it| &text[it.clone()]);
        let replacements = ["1", "n", "true", "false"].into_iter().chain(inner);
        edits.extend(replacements.map(|it| (group.clone(), it.to_owned())));
    }
    edits.retain(|(range, replacement)| replacement.len() < range.len());
    edits
}

/// Every pair of brackets with the name before it, outer ones first.
fn bracketed(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, letter) in text.char_indices() {
        match letter {
            '(' | '[' | '{' => {
                let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
                open.push(text[..at].trim_end_matches(is_in_name).len());
            }
            ')' | ']' | '}' => groups.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    groups.sort_by_key(|group| group.start);
    groups
}
