//! What the editor says that it can take.

use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Client {
    /// Whether each of these may be in Markdown.
    pub hovers: bool,
    pub completions: bool,
    pub nests_symbols: bool,
    pub takes_fixes: bool,
    pub prepares_renames: bool,
}

impl Client {
    /// From the params of `initialize`.
    pub fn new(params: &Value) -> Self {
        let can = &params["capabilities"]["textDocument"];
        let lists_markdown = |formats: &Value| {
            (formats.as_array()).is_some_and(|it| it.contains(&"markdown".into()))
        };
        Self {
            hovers: lists_markdown(&can["hover"]["contentFormat"]),
            completions: lists_markdown(
                &can["completion"]["completionItem"]["documentationFormat"],
            ),
            nests_symbols: can["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            takes_fixes: can["codeAction"]["codeActionLiteralSupport"].is_object(),
            prepares_renames: can["rename"]["prepareSupport"] == true,
        }
    }
}

/// Without its fences, Markdown reads well enough as plain text.
pub fn markup(is_markdown: bool, markdown: &str) -> MarkupContent {
    if is_markdown {
        return MarkupContent::new(MarkupKind::Markdown, markdown.into());
    }
    let lines = Vec::from_iter(markdown.lines().filter(|it| !it.starts_with("```")));
    MarkupContent::new(MarkupKind::PlainText, lines.join("\n"))
}
