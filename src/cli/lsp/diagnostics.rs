//! The findings of `wend check`, and their fixes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use gen_lsp_types::{
    self as lsp, CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity,
    DiagnosticTag, PublishDiagnosticsParams, Range,
};
use lsp_server::Notification;

use super::document::OpenFile;
use crate::driver::{check_text, find_used, is_unused};
use crate::ide::{fix_title, full_message};
use crate::lang::diagnostic::{Diagnostic, Span};

/// What to tell the editor of this version, unless there is a newer one by now.
pub fn report(document: &OpenFile) -> Option<Notification> {
    let is_current = || (!document.is_outdated.load(Relaxed)).then_some(());
    is_current()?;
    // A bug that one text sets off should not end the checking of the next.
    let found = catch_unwind(AssertUnwindSafe(|| find(document))).ok()?;
    is_current()?;
    let found = document.diagnostics.get_or_init(|| found);
    let params = PublishDiagnosticsParams {
        uri: document.uri.clone(),
        version: document.version,
        diagnostics: found.iter().map(|it| convert(it, document)).collect(),
    };
    Some(Notification::new(
        "textDocument/publishDiagnostics".into(),
        params,
    ))
}

fn find(document: &OpenFile) -> Vec<Diagnostic> {
    if document.version.is_none() {
        return Vec::new();
    }
    check_text(
        &document.path(),
        &document.text,
        &(Arc::new(find_used) as _),
        Arc::clone(&document.is_outdated),
    )
}

fn convert(diagnostic: &Diagnostic, document: &OpenFile) -> lsp::Diagnostic {
    let others = diagnostic.labels.iter().skip(1).map(|label| {
        DiagnosticRelatedInformation::new(document.location(label.span), label.text.clone())
    });
    lsp::Diagnostic {
        range: document.range(diagnostic.span().unwrap_or_default().bytes()),
        severity: Some(match diagnostic.is_error() {
            true => DiagnosticSeverity::Error,
            false => DiagnosticSeverity::Warning,
        }),
        code: Some(lsp::Code::String(diagnostic.code.0.into())),
        source: Some("wend".into()),
        message: full_message(diagnostic).into(),
        tags: is_unused(diagnostic).then(|| vec![DiagnosticTag::Unnecessary]),
        related_information: Some(others.collect()),
        ..lsp::Diagnostic::default()
    }
}

/// Those of the mistakes on the lines of `range`.
pub fn quick_fixes(document: &OpenFile, range: Range) -> Vec<CodeAction> {
    let is_near = |span: Span| {
        let lines = document.range(span.bytes());
        lines.start.line <= range.end.line && range.start.line <= lines.end.line
    };
    let action = |diagnostic: &Diagnostic| {
        let fix = diagnostic
            .fix
            .as_ref()
            .filter(|_| diagnostic.span().is_some_and(is_near))?;
        let edit = document.edit(fix.span.bytes(), &fix.replacement);
        Some(CodeAction {
            title: fix_title(fix, &document.text),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![convert(diagnostic, document)]),
            is_preferred: Some(true),
            edit: Some(document.workspace_edit(vec![edit])),
            ..CodeAction::default()
        })
    };
    let known = document.diagnostics.get().map(Vec::as_slice);
    let known = known.unwrap_or_else(|| document.draft().diagnostics());
    known.iter().filter_map(action).collect()
}
