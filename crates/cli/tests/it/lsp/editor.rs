//! An editor that speaks to `spirant lsp`.

use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use spirant::glsl::real_path;

use crate::sandbox::Sandbox;

/// What the server escapes in the URI of a file that is not open.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/').remove(b':');

pub struct Editor {
    pub sandbox: Sandbox,
    /// The server's answer to `initialize`.
    pub offer: Value,
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// What the server has sent by itself, and no test has looked at.
    unread: Vec<Value>,
}

impl Editor {
    pub fn start(sandbox: Sandbox) -> Editor {
        let mut command = sandbox.command("lsp --stdio");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = server.stdin.take().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor =
            Editor { sandbox, offer: Value::Null, server, input, output, unread: Vec::new() };

        let capabilities = json!({
            "textDocument": { "hover": { "contentFormat": ["markdown"] } },
            "workspace": { "semanticTokens": { "refreshSupport": true } },
            "window": { "showDocument": { "support": true } },
        });
        let parameters = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        editor.offer = editor.request("initialize", parameters)["result"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let root = real_path(&self.sandbox.path("")).display().to_string().replace('\\', "/");
        let root = utf8_percent_encode(root.trim_start_matches('/'), ESCAPED);
        format!("file:///{root}/{name}")
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.into(), parameters)).write(&mut self.input).unwrap();
    }

    fn read(&mut self) -> Value {
        serde_json::to_value(Message::read(&mut self.output).unwrap().unwrap()).unwrap()
    }

    /// The whole response, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        let request = Request::new(0.into(), method.into(), parameters);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            match self.read() {
                response if response.get("method").is_none() => return response,
                other => self.unread.push(other),
            }
        }
    }

    /// The result of a request about a line and a column of a file, with `more` parameters.
    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        [line, character]: [u32; 2],
        mut more: Value,
    ) -> Value {
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["position"] = json!({ "line": line, "character": character });
        let mut response = self.request(&format!("textDocument/{method}"), more);
        response.get("error").cloned().unwrap_or(response["result"].take())
    }

    /// The parameters of the first message of the server's own that `is_wanted` accepts.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(position)["params"].take();
            }
            let message = self.read();
            self.unread.push(message);
        }
    }

    /// The next diagnostics that are published for a file.
    pub fn diagnostics(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        let is_wanted = |message: &Value| message["params"]["uri"] == uri;
        self.wait_for(is_wanted)["diagnostics"].take()
    }

    /// Opens a file with this text, and gives its diagnostics.
    pub fn open(&mut self, name: &str, text: &str) -> Value {
        let item =
            json!({ "uri": self.uri(name), "languageId": "glsl", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.diagnostics(name)
    }

    /// Replaces a range, and gives the new diagnostics.
    pub fn edit(&mut self, name: &str, range: &Value, text: &str) -> Value {
        let item = json!({ "uri": self.uri(name), "version": 2 });
        let changes = json!([{ "range": range, "text": text }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": item, "contentChanges": changes }),
        );
        self.diagnostics(name)
    }

    /// Gives the server's exit status.
    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// A range within one line.
pub fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}
