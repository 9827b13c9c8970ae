//! `wend lsp`: the Language Server Protocol on standard input and output.
//!
//! Requests are answered in turn from a [`Draft`](crate::ide::Draft). The checks that search run
//! on a thread of their own, and are given up when the text changes.

mod diagnostics;
mod document;
mod requests;

use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use clap::Args;
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri,
};
use lsp_server::{Connection, Message, Notification};
use rustc_hash::FxHashMap;
use serde_json::{from_value, json};

use super::console::Console;
use super::{STACK_BYTES, Status};
use document::OpenFile;

#[derive(Args)]
pub struct LspArgs {
    /// Some editors pass this, and it is the only way to talk anyhow.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(console: &Console) -> Status {
    match converse() {
        Ok(status) => status,
        Err(error) => {
            console.tell(&format!(
                "error: {error}\n`wend lsp` is for an editor to start, and speaks the Language Server Protocol.\n"
            ));
            Status::Mistake
        }
    }
}

fn converse() -> Result<Status, Box<dyn Error>> {
    let (connection, transport) = Connection::stdio();
    let served = serve(&connection);
    // A reader that is still waiting for input cannot be joined.
    if served.is_ok()
        || connection
            .receiver
            .try_recv()
            .is_err_and(|it| it.is_disconnected())
    {
        drop(connection);
        transport.join()?;
    }
    served
}

fn serve(connection: &Connection) -> Result<Status, Box<dyn Error>> {
    let (id, _) = connection.initialize_start()?;
    let server_info = json!({"name": "wend", "version": env!("CARGO_PKG_VERSION")});
    let greeting = json!({"capabilities": requests::capabilities(), "serverInfo": server_info});
    connection.initialize_finish(id, greeting)?;

    let (to_check, waiting) = mpsc::channel::<Arc<OpenFile>>();
    let client = connection.sender.clone();
    let checker = std::thread::Builder::new().stack_size(STACK_BYTES);
    checker.spawn(move || {
        let mut reports = waiting.iter().filter_map(|it| diagnostics::report(&it));
        reports
            .try_for_each(|report| client.send(report.into()))
            .ok();
    })?;
    let mut open = Documents {
        by_uri: FxHashMap::default(),
        to_check,
    };
    for message in &connection.receiver {
        match message {
            Message::Request(it) if connection.handle_shutdown(&it)? => return Ok(Status::Done),
            Message::Request(it) => connection.sender.send(requests::answer(it, &open).into())?,
            // A notification has no reply in which to say that it is malformed.
            Message::Notification(it) => open.follow(it).unwrap_or_default(),
            Message::Response(_) => {}
        }
    }
    // The protocol asks for this status after an `exit` with no `shutdown`.
    Ok(Status::No)
}

struct Documents {
    by_uri: FxHashMap<Uri, Arc<OpenFile>>,
    to_check: Sender<Arc<OpenFile>>,
}

impl Documents {
    fn follow(&mut self, notification: Notification) -> serde_json::Result<()> {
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
