//! What the editor asks, answered by the code that serves `wend lsp`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::project::{PUZZLE, Project, drawn, without_folders};
use crate::driver::{Loader, check_text, gallery, is_unused};
use crate::ide::{Draft, fix_title, full_message};
use crate::lang::diagnostic::{Diagnostic, Span};

const MOST_FINDINGS: usize = 200;

pub struct EditedText<'a> {
    project: &'a Project,
    /// For each byte, and for the end, the UTF-16 units before its character.
    units: Vec<u32>,
}

impl<'a> EditedText<'a> {
    pub fn of(project: &'a Project) -> Self {
        let (mut units, mut before) = (Vec::new(), 0);
        for ch in project.puzzle.chars() {
            units.extend(std::iter::repeat_n(before, ch.len_utf8()));
            before += ch.len_utf16() as u32;
        }
        units.push(before);
        Self { project, units }
    }

    fn draft(&self) -> Draft {
        Draft::new(PUZZLE, &self.project.puzzle, self.project.finder())
    }

    fn offset(&self, unit: usize) -> usize {
        let offset = self.units.partition_point(|&it| (it as usize) < unit);
        offset.min(self.project.puzzle.len())
    }

    fn range(&self, span: Span) -> [u32; 2] {
        [span.start, span.end].map(|it| self.units[it as usize])
    }

    pub fn read(&self) -> Value {
        let draft = self.draft();
        let highlights = draft.highlights().into_iter();
        let params = (draft.params().into_iter())
            .map(|it| json!({"name": it.name, "domain": it.domain, "default": it.default}));
        json!({
            "title": gallery::title(&self.project.puzzle),
            "highlights": Vec::from_iter(highlights.map(|(span, kind)| (self.range(span), kind))),
            "findings": self.findings(draft.diagnostics()),
            "params": Vec::from_iter(params),
            "cases": draft.cases(),
            "uses": Vec::from_iter(draft.uses().iter().map(|it| without_folders(it))),
        })
    }

    /// Works out the instances too, and searches them a little.
    pub fn check(&self) -> Value {
        let (text, finder) = (&self.project.puzzle, self.project.finder());
        self.findings(&check_text(PUZZLE, text, &finder, Arc::default()))
    }

    fn findings(&self, diagnostics: &[Diagnostic]) -> Value {
        let finding = |it: &Diagnostic| {
            let fix = it.fix.as_ref().map(|fix| {
                let title = fix_title(fix, &self.project.puzzle);
                json!({"title": title, "range": self.range(fix.span), "insert": fix.replacement})
            });
            json!({
                "range": self.range(it.span().unwrap_or_default()),
                "isError": it.is_error(),
                "isUnused": is_unused(it),
                "code": it.code.0,
                "message": full_message(it),
                "fix": fix,
            })
        };
        diagnostics
            .iter()
            .take(MOST_FINDINGS)
            .map(finding)
            .collect()
    }

    pub fn hover(&self, at: usize) -> Value {
        let found = self.draft().hover(self.offset(at));
        json!(found.map(|(span, words)| json!({"range": self.range(span), "markdown": words})))
    }

    pub fn complete(&self, at: usize) -> Value {
        let found = self.draft().completions(self.offset(at)).into_iter();
        let each = found.map(|it| {
            let kind = format!("{:?}", it.kind).to_lowercase();
            json!({"word": it.word, "kind": kind, "detail": it.detail, "markdown": it.description})
        });
        each.collect()
    }
}

pub fn format(project: &Project) -> Value {
    let mut loader = Loader::default();
    match loader.format(&project.file(), None) {
        Some(formatted) => json!({"text": formatted.text}),
        None => json!({"mistakes": drawn(&loader.diagnostics, &loader.sources)}),
    }
}
