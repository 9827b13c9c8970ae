//! Drives `wend lsp` over its pipes.

use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{command, puzzle, wend_with_input};

const URI: &str = "file:///no/such/test.puzzle";

struct Editor {
    server: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    /// Requests and versions share a count.
    count: i32,
    published: Value,
}

impl Editor {
    fn opening(text: &str) -> Self {
        let markdown = json!(["markdown"]);
        let can = json!({
            "hover": {"contentFormat": markdown},
            "completion": {"completionItem": {"documentationFormat": markdown}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "codeAction": {"codeActionLiteralSupport": {}},
            "rename": {"prepareSupport": true},
        });
        Self::able_to(json!({"textDocument": can}), text)
    }

    fn able_to(capabilities: Value, text: &str) -> Self {
        let mut server = command("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut pipe, (sender, output)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut pipe).unwrap())
                .try_for_each(|it| sender.send(it).ok())
        });
        let mut editor = Self {
            input: server.stdin.take().unwrap(),
            server,
            output,
            count: 0,
            published: Value::Null,
        };
        let greeting = editor
            .request("initialize", json!({"capabilities": capabilities}))
            .unwrap();
        assert_eq!(greeting["capabilities"]["positionEncoding"], "utf-16");
        editor.notify("initialized", json!({}));
        let document = json!({"uri": URI, "languageId": "wend", "version": 0, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        editor
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(&mut self.input)
            .unwrap();
    }

    fn change(&mut self, change: Value) -> i32 {
        self.count += 1;
        let document = json!({"uri": URI, "version": self.count});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
        self.count
    }

    fn receive(&mut self) -> Message {
        let message = self.output.recv_timeout(Duration::from_secs(60)).unwrap();
        if let Message::Notification(it) = &message {
            assert_eq!(it.method, "textDocument/publishDiagnostics");
            self.published = it.params.clone();
        }
        message
    }

    /// The error is its code.
    fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.count += 1;
        let request = Request::new(self.count.into(), method.into(), params);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(it) = self.receive() {
                assert_eq!(it.id, self.count.into());
                return it.response_result.map_err(|error| error.code);
            }
        }
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Result<Value, i32> {
        params["textDocument"] = json!({"uri": URI});
        self.request(&format!("textDocument/{method}"), params)
    }

    fn ask_at(&mut self, method: &str, line: u32, character: u32) -> Value {
        self.ask(
            method,
            json!({"position": {"line": line, "character": character}}),
        )
        .unwrap()
    }

    fn diagnostics(&mut self, version: impl Into<Value>) -> Vec<Value> {
        let version = version.into();
        while self.published.is_null() || self.published["version"] != version {
            self.receive();
        }
        self.published["diagnostics"].as_array().unwrap().clone()
    }

    fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

fn column<'a>(rows: &'a Value, name: &str) -> Vec<&'a Value> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| &row[name])
        .collect()
}

#[test]
fn a_quick_fix_mends_a_mistake_counted_in_utf16() {
    let mut editor = Editor::opening("# 🐺\r\nstate 狼 = (\"🐺\", ture)\rgoal 狼.1\n");
    let found = editor.diagnostics(0);
    assert_eq!(
        (&found[0]["code"], &found[0]["range"]),
        (&json!("unknown-name"), &range(1, 17, 21))
    );
    let mut fixes = |line| {
        editor
            .ask(
                "codeAction",
                json!({"range": range(line, 0, 0), "context": {"diagnostics": []}}),
            )
            .unwrap()
    };
    assert_eq!(fixes(0), json!([]));
    let fix = &fixes(1)[0];
    assert_eq!(fix["title"], "Replace `ture` with `true`");
    let edit = &fix["edit"]["changes"][URI][0];
    let version = editor.change(json!({"range": edit["range"], "text": edit["newText"]}));
    assert!(
        editor
            .diagnostics(version)
            .iter()
            .all(|it| it["severity"] == 2)
    );
}

#[test]
fn diagnostics_are_those_of_check_and_go_when_the_file_is_closed() {
    let mut editor = Editor::opening("");
    for name in [
        "move-never-legal",
        "running-division-by-zero",
        "missing-else",
        "duplicate-name",
    ] {
        let text = crate::read_in_repository(&format!("tests/mistakes/{name}.puzzle"));
        let checked = puzzle(&text).wend("check test.puzzle --json").objects();
        let version = editor.change(json!({"text": text}));
        let published = editor.diagnostics(version);
        assert!(!checked.is_empty() && published.len() == checked.len());
        for (published, checked) in published.iter().zip(checked) {
            let start = &published["range"]["start"];
            assert_eq!(published["code"], checked["code"]);
            assert_eq!(start["line"].as_i64().unwrap() + 1, checked["line"]);
            assert_eq!(start["character"].as_i64().unwrap() + 1, checked["column"]);
        }
    }
    editor.notify(
        "textDocument/didClose",
        json!({"textDocument": {"uri": URI}}),
    );
    assert!(editor.diagnostics(Value::Null).is_empty());
}

#[test]
fn names_can_be_followed_in_a_half_written_file() {
    let mut editor = Editor::opening(
        "const 𝑛 = 2 + 3\nenum E { a }\nstate x: 0..𝑛 = 0\nmove m(d in 1..2) {\n  x += ",
    );
    let hover = editor.ask_at("hover", 2, 12);
    assert_eq!(hover["range"], range(2, 12, 14));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("`5`"));
    assert_eq!(
        editor.ask_at("definition", 2, 13),
        json!({"uri": URI, "range": range(0, 6, 8)})
    );
    assert_eq!(
        column(&editor.ask_at("completion", 4, 7), "label")[..2],
        ["d", "𝑛"]
    );
    let outline = editor.ask("documentSymbol", json!({})).unwrap();
    assert_eq!(column(&outline, "name"), ["𝑛", "E", "x", "m"]);
    assert_eq!(outline[1]["children"][0]["name"], "a");

    let position = json!({"line": 0, "character": 6});
    let uses = editor.ask(
        "references",
        json!({"position": position, "context": {"includeDeclaration": false}}),
    );
    assert_eq!(column(&uses.unwrap(), "range"), [&range(2, 12, 14)]);
    let mut rename = |name| editor.ask("rename", json!({"position": position, "newName": name}));
    assert_eq!(
        column(&rename("n").unwrap()["changes"][URI], "range"),
        [&range(0, 6, 8), &range(2, 12, 14)]
    );
    assert_eq!(rename("x"), Err(-32803));
    assert_eq!(editor.ask("formatting", json!({})), Ok(Value::Null));
}

#[test]
fn formatting_edits_only_the_untidy_lines() {
    let mut editor = Editor::opening("# a\r\nstate x=1\r\n# b\r\n");
    let edits = editor.ask("formatting", json!({})).unwrap();
    let lines = json!({"start": {"line": 1, "character": 0}, "end": {"line": 2, "character": 0}});
    assert_eq!(
        edits,
        json!([{"range": lines, "newText": "state x = 1\r\n"}])
    );
    editor.change(json!({"range": lines, "text": edits[0]["newText"]}));
    assert_eq!(editor.ask("formatting", json!({})), Ok(json!([])));
}

#[test]
fn a_file_typed_letter_by_letter_is_answered_at_each_one() {
    let text =
        "state 狼: 0..3 = 0 # 🐺\nmove add(n in 1..2) { 狼 += n; label \"+{n}\" }\ngoal 狼 == 3\n";
    let (mut editor, mut line, mut character, mut version) = (Editor::opening(""), 0, 0, 0);
    for letter in text.chars() {
        version =
            editor.change(json!({"range": range(line, character, character), "text": letter}));
        (line, character) = match letter {
            '\n' => (line + 1, 0),
            _ => (line, character + letter.len_utf16() as u32),
        };
        for method in [
            "hover",
            "completion",
            "documentSymbol",
            "documentHighlight",
            "prepareRename",
        ] {
            editor.ask_at(method, line, character);
        }
    }
    assert!(editor.diagnostics(version).is_empty());
}

#[test]
fn a_slow_check_gives_way_to_the_next_version() {
    let mut editor =
        Editor::opening("const slow = count(i < 0 for i in 0..1_000_000_000_000)\nstate x = slow");
    let hover = editor.ask_at("hover", 0, 7);
    assert_eq!(hover["contents"]["value"], "```wend\nconst slow: int\n```");
    let version = editor.change(json!({"text": "state x = y"}));
    assert_eq!(editor.diagnostics(version)[0]["code"], "unknown-name");
}

#[test]
fn bad_requests_are_refused_and_the_server_goes_on() {
    let mut editor = Editor::opening("state x = 0");
    editor.notify("textDocument/didChange", json!({"nonsense": 1}));
    assert_eq!(editor.request("workspace/nonsense", json!({})), Err(-32601));
    assert_eq!(
        editor.ask("hover", json!({"position": "here"})),
        Err(-32602)
    );
    let elsewhere = json!({"textDocument": {"uri": "file:///other"}});
    assert_eq!(
        editor.request("textDocument/documentSymbol", elsewhere),
        Err(-32602)
    );
    assert_eq!(editor.ask_at("definition", 99, 99), Value::Null);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.ask("hover", json!({})), Err(-32600));
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn a_plain_editor_gets_plain_answers() {
    let mut editor = Editor::able_to(json!({}), "enum E { a, b }\nstate x = a");
    let hover = &editor.ask_at("hover", 1, 6)["contents"];
    assert_eq!(hover["kind"], "plaintext");
    assert!(!hover["value"].as_str().unwrap().contains("```"), "{hover}");
    let symbols = editor.ask("documentSymbol", json!({})).unwrap();
    assert_eq!(column(&symbols, "name"), ["E", "a", "b", "x"]);
    assert_eq!(symbols[1]["containerName"], "E");
    assert_eq!(symbols[1]["location"]["uri"], URI);
}

#[test]
fn the_server_outlives_a_malformed_message() {
    let open = r#"{"method":"textDocument/didOpen","params":{"textDocument":
        {"uri":"a","languageId":"wend","version":0,"text":"const a = \"\ud83d\ud83d\ude00\\\\\"; const b = 1"}}}"#;
    let define = r#"{"id":3,"method":"textDocument/definition","params":
        {"textDocument":{"uri":"a"},"position":{"line":0,"character":25}}}"#;
    let messages = [
        r#"{"id":1,"method":"shutdown"}"#,
        r#"{"id":2,"method":"initialize","params":{}}"#,
        r#"{"id":"#,
        open,
        define,
    ];
    let framed = |it: &str| format!("Content-Length: {}\r\n\r\n{it}", it.len());
    wend_with_input("lsp", &messages.map(framed).concat())
        .exits(1)
        .says("-32002")
        .says("-32700")
        .says(r#""start":{"character":25,"line":0}"#);
    wend_with_input("lsp", &framed(r#"{"method":"exit"}"#)).exits(1);
}

#[test]
fn the_server_ends_with_its_editor() {
    assert_eq!(Editor::opening("state x = 0").exit(), Some(1));
    wend_with_input("lsp --stdio", "hello\n")
        .exits(2)
        .complains("malformed header");
}

#[cfg(unix)]
#[test]
fn a_used_file_is_read_and_read_again_when_it_is_saved() {
    let folder = puzzle("").with("my rules.puzzle", "\n# How far.\nconst top = 9\n");
    let path = folder.path().join("my rules.puzzle");
    let uri = format!("file://{}", path.display()).replace(' ', "%20");
    let mut editor = Editor::opening(&format!(
        "use {path:?}\nstate x: 0..top = 0\nmove up {{ x += 1 }}\ngoal x == 3\n"
    ));
    assert_eq!(editor.diagnostics(0), Vec::<Value>::new());
    assert_eq!(
        editor.ask_at("definition", 1, 13),
        json!({"uri": uri, "range": range(2, 6, 9)})
    );
    let hover = editor.ask_at("hover", 1, 13).to_string();
    assert!(
        hover.contains("How far.") && hover.contains("`9`"),
        "{hover}"
    );
    let rename = json!({"position": {"line": 1, "character": 13}, "newName": "most"});
    assert!(editor.ask("rename", rename).is_err());
    assert!(
        !column(&editor.ask("documentSymbol", json!({})).unwrap(), "name").contains(&&json!("top"))
    );

    std::fs::write(&path, "const top = nine").unwrap();
    editor.published = Value::Null;
    editor.notify(
        "textDocument/didSave",
        json!({"textDocument": {"uri": uri}}),
    );
    let found = &editor.diagnostics(0)[0];
    assert_eq!(found["range"]["start"]["line"], 0);
    assert!(
        found["message"]
            .as_str()
            .unwrap()
            .contains("my rules.puzzle:1"),
        "{found}"
    );
}
