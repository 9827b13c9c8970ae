//! Messages on standard input and output. Unlike `lsp_server`'s own reader, this outlives a bad one.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::sync::LazyLock;

use lsp_server::{ErrorCode, Message};
use regex::{Captures, Regex};
use serde_json::{Value, json};

/// Half of a surrogate pair is captured. An escaped backslash and a whole pair are not.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)").expect("it is sound")
});

/// `None` at the end of the input. The outer error leaves no way to find the next message.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<serde_json::Result<Message>>> {
    let Some(length) = content_length(input)? else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    input.take(length).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    // An editor's text may hold half a pair. What stands in for it is as long in UTF-16.
    let text = ESCAPE.replace_all(&text, |it: &Captures| {
        it.get(1).map_or(&it[0], |_| r"\ufffd").to_owned()
    });
    Ok(Some(serde_json::from_str(&text)))
}

fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let malformed = |line: &str| {
        io::Error::new(
            ErrorKind::InvalidData,
            format!("malformed header: {line:?}"),
        )
    };
    let mut length = None;
    for line in input.lines() {
        let line = line?;
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = Some(value.trim().parse().map_err(|_| malformed(&line))?);
            }
            Some(_) => {}
            None if line.is_empty() && length.is_some() => return Ok(length),
            None => return Err(malformed(&line)),
        }
    }
    Ok(None)
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// The reply to what is no message, and so has no id.
pub fn refuse(error: &serde_json::Error) -> io::Result<()> {
    let code = match error.is_data() {
        true => ErrorCode::InvalidRequest,
        false => ErrorCode::ParseError,
    };
    let error = json!({"code": code as i32, "message": error.to_string()});
    let text = json!({"jsonrpc": "2.0", "id": Value::Null, "error": error}).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}
