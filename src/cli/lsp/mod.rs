//! `wend lsp`: the Language Server Protocol on standard input and output.
//!
//! Requests are answered in turn from a [`Draft`](crate::ide::Draft). The checks that search run
//! on a thread of their own, and are given up when the text changes.

mod client;
mod diagnostics;
mod document;
mod documents;
mod requests;
mod transport;

use std::io;
use std::sync::Arc;
use std::sync::mpsc;

use clap::Args;
use lsp_server::{ErrorCode, Message, Request, Response};
use serde_json::json;

use super::console::Console;
use super::status::Status;
use crate::driver::STACK_BYTES;
use client::Client;
use document::OpenFile;
use documents::Documents;
use transport::send;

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

/// Where the conversation has got to.
enum Lifecycle {
    Uninitialized,
    Serving(Client),
    ShutDown,
}

fn converse() -> io::Result<Status> {
    let (to_check, waiting) = mpsc::channel::<Arc<OpenFile>>();
    let checker = std::thread::Builder::new().stack_size(STACK_BYTES);
    checker.spawn(move || {
        let mut reports = waiting.iter().filter_map(|it| diagnostics::report(&it));
        reports.try_for_each(send).ok();
    })?;
    let mut open = Documents::new(to_check);
    let (mut input, mut stage) = (io::stdin().lock(), Lifecycle::Uninitialized);
    while let Some(message) = transport::receive(&mut input)? {
        match (message, &stage) {
            (Err(error), _) => transport::refuse(&error)?,
            (Ok(Message::Request(request)), _) => send(stage.answer(request, &open))?,
            (Ok(Message::Notification(it)), _) if it.method == "exit" => break,
            // A notification has no reply in which to say that it is malformed.
            (Ok(Message::Notification(it)), Lifecycle::Serving(_)) => {
                open.follow(it).unwrap_or_default()
            }
            (Ok(_), _) => {}
        }
    }
    // The protocol asks for status 1 without a `shutdown`.
    Ok(match stage {
        Lifecycle::ShutDown => Status::Done,
        _ => Status::No,
    })
}

impl Lifecycle {
    fn answer(&mut self, request: Request, open: &Documents) -> Response {
        let refuse = |code: ErrorCode, why: &str| {
            Response::new_err(request.id.clone(), code as i32, why.into())
        };
        match (&*self, request.method.as_str()) {
            (Self::Uninitialized, "initialize") => {
                let client = Client::new(&request.params);
                *self = Self::Serving(client);
                let server = json!({"name": "wend", "version": env!("CARGO_PKG_VERSION")});
                let greeting =
                    json!({"capabilities": requests::capabilities(client), "serverInfo": server});
                Response::new_ok(request.id, greeting)
            }
            (Self::Uninitialized, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Self::Serving(_), "shutdown") => {
                *self = Self::ShutDown;
                Response::new_ok(request.id, ())
            }
            (&Self::Serving(client), _) => requests::answer(request, open, client),
            (Self::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
        }
    }
}
