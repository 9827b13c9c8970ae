//! Answers each kind of request.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gen_lsp_types::{
    CodeActionParams, CompletionItem, CompletionItemKind, Contents, DocumentHighlight,
    DocumentSymbol, Documentation, Hover, Location, Position, ReferenceParams, RenameParams,
    SymbolKind, TextDocumentIdentifier, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use lsp_server::{ErrorCode, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::{Client, markup};
use super::diagnostics;
use super::document::OpenFile;
use super::documents::Documents;
use crate::ide::{Heading, NameKind};
use crate::lang::diagnostic::Sources;
use crate::lang::syntax::format;

type RequestError = (ErrorCode, String);

pub fn capabilities(client: Client) -> Value {
    const INCREMENTAL: u8 = 2;
    let either = |can, options, otherwise: bool| if can { options } else { json!(otherwise) };
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["."]},
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": either(client.prepares_renames, json!({"prepareProvider": true}), true),
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": either(client.takes_fixes, json!({"codeActionKinds": ["quickfix"]}), false),
    })
}

pub fn answer(request: Request, open: &Documents, client: Client) -> Response {
    let asked = Asked {
        params: &request.params,
        open,
        client,
    };
    let result = catch_unwind(AssertUnwindSafe(|| asked.result(&request.method)));
    let bug = |_| Err((ErrorCode::InternalError, "this is a bug in Wend".into()));
    match result.unwrap_or_else(bug) {
        Ok(result) => Response::new_ok(request.id, result),
        Err((code, message)) => Response::new_err(request.id, code as i32, message),
    }
}

struct Asked<'a> {
    params: &'a Value,
    open: &'a Documents,
    client: Client,
}

impl Asked<'_> {
    fn result(&self, method: &str) -> Result<Value, RequestError> {
        Ok(match method.strip_prefix("textDocument/") {
            Some("hover") => json!(self.at_cursor(|it, offset| hover(it, offset, self.client))?),
            Some("completion") => {
                json!(self.at_cursor(|it, offset| completions(it, offset, self.client))?)
            }
            Some("definition") => json!(self.at_cursor(definition)?),
            Some("references") => json!(self.references()?),
            Some("documentHighlight") => json!(self.at_cursor(highlights)?),
            Some("prepareRename") => json!(self.at_cursor(|document, offset| {
                (document.draft().renamable(offset)).map(|it| document.range(it.bytes()))
            })?),
            Some("rename") => json!(self.rename()?),
            Some("documentSymbol") => {
                let document = self.document()?;
                let headings = document.draft().outline();
                match self.client.nests_symbols {
                    true => json!(outline(document, headings)),
                    false => json!(flat_outline(document, &headings, None)),
                }
            }
            Some("formatting") => json!(formatting(self.document()?)),
            Some("codeAction") => {
                let range = parse::<CodeActionParams>(self.params)?.range;
                json!(diagnostics::quick_fixes(self.document()?, range))
            }
            _ => {
                return Err((
                    ErrorCode::MethodNotFound,
                    format!("Wend does not answer `{method}`"),
                ));
            }
        })
    }

    fn document(&self) -> Result<&OpenFile, RequestError> {
        let TextDocumentIdentifier { uri } = parse(&self.params["textDocument"])?;
        let found = self.open.by_uri.get(&uri).map(|it| &**it);
        found.ok_or_else(|| (ErrorCode::InvalidParams, format!("`{}` is not open", uri.0)))
    }

    fn at_cursor<T>(&self, answer: impl FnOnce(&OpenFile, usize) -> T) -> Result<T, RequestError> {
        let position: Position = parse::<TextDocumentPositionParams>(self.params)?.position;
        let document = self.document()?;
        Ok(answer(document, document.offset(position)))
    }

    fn references(&self) -> Result<Vec<Location>, RequestError> {
        let wanted = parse::<ReferenceParams>(self.params)?.context;
        self.at_cursor(|document, offset| {
            let draft = document.draft();
            let left_out = draft
                .definition(offset)
                .filter(|_| !wanted.include_declaration);
            let mentions = draft
                .mentions(offset)
                .into_iter()
                .filter(|&it| Some(it) != left_out);
            mentions.map(|span| document.location(span)).collect()
        })
    }

    fn rename(&self) -> Result<WorkspaceEdit, RequestError> {
        let name = parse::<RenameParams>(self.params)?.new_name;
        self.at_cursor(|document, offset| {
            let places = document.draft().rename(offset, &name);
            let places = places.map_err(|reason| (ErrorCode::RequestFailed, reason))?;
            let edits = places.iter().map(|it| document.edit(it.bytes(), &name));
            Ok(document.workspace_edit(edits.collect()))
        })?
    }
}

fn parse<T: DeserializeOwned>(params: &Value) -> Result<T, RequestError> {
    T::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn hover(document: &OpenFile, offset: usize, client: Client) -> Option<Hover> {
    let (span, text) = document.draft().hover(offset)?;
    Some(Hover {
        contents: Contents::MarkupContent(markup(client.hovers, &text)),
        range: Some(document.range(span.bytes())),
    })
}

fn definition(document: &OpenFile, offset: usize) -> Option<Location> {
    Some(document.location(document.draft().definition(offset)?))
}

fn highlights(document: &OpenFile, offset: usize) -> Vec<DocumentHighlight> {
    let mentions = document
        .draft()
        .mentions(offset)
        .into_iter()
        .filter(|it| it.is_in_main_file());
    (mentions.map(|it| DocumentHighlight::new(document.range(it.bytes()), None))).collect()
}

fn completions(document: &OpenFile, offset: usize, client: Client) -> Vec<CompletionItem> {
    let found = document.draft().completions(offset).into_iter().enumerate();
    let items = found.map(|(place, it)| CompletionItem {
        label: it.word,
        kind: Some(icons(it.kind).0),
        detail: it.detail,
        documentation: (it.description.as_deref())
            .map(|text| Documentation::MarkupContent(markup(client.completions, text))),
        sort_text: Some(format!("{place:07}")),
        ..CompletionItem::default()
    });
    items.collect()
}

#[expect(deprecated, reason = "the field must be given, if only as `None`")]
fn outline(document: &OpenFile, headings: Vec<Heading>) -> Vec<DocumentSymbol> {
    let symbols = headings.into_iter().map(|it| DocumentSymbol {
        name: it.name,
        detail: it.detail,
        kind: icons(it.kind).1,
        tags: None,
        deprecated: None,
        range: document.range(it.span.bytes()),
        selection_range: document.range(it.name_span.bytes()),
        children: Some(outline(document, it.members)),
    });
    symbols.collect()
}

fn flat_outline(document: &OpenFile, headings: &[Heading], container: Option<&str>) -> Vec<Value> {
    let symbols = headings.iter().flat_map(|it| {
        let (kind, location) = (icons(it.kind).1, document.location(it.span));
        let own = json!({"name": it.name, "kind": kind, "location": location, "containerName": container});
        [vec![own], flat_outline(document, &it.members, Some(&it.name))].concat()
    });
    symbols.collect()
}

fn icons(kind: NameKind) -> (CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        NameKind::Param | NameKind::Const | NameKind::Value => (Item::Constant, Symbol::Constant),
        NameKind::State | NameKind::Local => (Item::Variable, Symbol::Variable),
        NameKind::Def | NameKind::Function => (Item::Function, Symbol::Function),
        NameKind::Enum => (Item::Enum, Symbol::Enum),
        NameKind::Member => (Item::EnumMember, Symbol::EnumMember),
        NameKind::Move => (Item::Method, Symbol::Method),
        NameKind::Case => (Item::Event, Symbol::Event),
        NameKind::Field => (Item::Field, Symbol::Field),
        NameKind::Rule | NameKind::Keyword => (Item::Keyword, Symbol::Key),
    }
}

/// One edit, over the lines from the first that changes to the last, so that the cursor and
/// marks elsewhere stay. A file that does not parse gets none.
fn formatting(document: &OpenFile) -> Option<Vec<TextEdit>> {
    let old = &document.text;
    let new = format(&Sources::default().add("", old)).ok()?;
    let start = shared_length(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let [old_rest, new_rest] = [old, &new].map(|it| it[start..].split_inclusive('\n').rev());
    let kept = shared_length(old_rest, new_rest);
    let edit = document.edit(start..old.len() - kept, &new[start..new.len() - kept]);
    Some((new != *old).then_some(edit).into_iter().collect())
}

fn shared_length<'a>(a: impl Iterator<Item = &'a str>, b: impl Iterator<Item = &'a str>) -> usize {
    a.zip(b)
        .map_while(|(a, b)| (a == b).then_some(a.len()))
        .sum()
}
