//! The files that the editor has open.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, Uri,
};
use lsp_server::Notification;
use rustc_hash::FxHashMap;
use serde_json::from_value;

use super::document::OpenFile;

pub struct Documents {
    pub by_uri: FxHashMap<Uri, Arc<OpenFile>>,
    to_check: Sender<Arc<OpenFile>>,
}

impl Documents {
    /// Each new version of a file goes to `to_check`.
    pub fn new(to_check: Sender<Arc<OpenFile>>) -> Self {
        let by_uri = FxHashMap::default();
        Self { by_uri, to_check }
    }

    pub fn follow(&mut self, notification: Notification) -> serde_json::Result<()> {
        let Notification { method, params } = notification;
        match method.as_str() {
            "textDocument/didOpen" => {
                let it = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.replace(OpenFile::new(it.uri, Some(it.version), &it.text));
            }
            "textDocument/didChange" => {
                let change: DidChangeTextDocumentParams = from_value(params)?;
                let it = change.text_document;
                if let Some(old) = self.by_uri.get(&it.text_document_identifier.uri) {
                    self.replace(old.changed(it.version, change.content_changes));
                }
            }
            // Any of the others may use the file that was saved.
            "textDocument/didSave" => {
                let saved = from_value::<DidSaveTextDocumentParams>(params)?
                    .text_document
                    .uri;
                let others = self.by_uri.values().filter(|it| it.uri != saved);
                let renewed = others.filter_map(|it| Some(it.changed(it.version?, Vec::new())));
                Vec::from_iter(renewed)
                    .into_iter()
                    .for_each(|it| self.replace(it));
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?
                    .text_document
                    .uri;
                self.replace(OpenFile::new(uri.clone(), None, ""));
                self.by_uri.remove(&uri);
            }
            _ => {}
        }
        Ok(())
    }

    fn replace(&mut self, document: OpenFile) {
        let document = Arc::new(document);
        if let Some(old) = self
            .by_uri
            .insert(document.uri.clone(), Arc::clone(&document))
        {
            old.outdate();
        }
        self.to_check.send(document).ok();
    }
}

impl Drop for Documents {
    fn drop(&mut self) {
        self.by_uri.values().for_each(|it| it.outdate());
    }
}
