//! The state of a session, and the diagnostics that it publishes.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use spirant_ide::{Diagnostic, FileRange, JobsReader, Workspace};

use crate::capabilities::{self, Client};
use crate::document::Document;
use crate::{shapes, uri};

pub struct Server {
    send: Box<dyn Fn(Message)>,
    pub client: Client,
    pub workspace: Workspace,
    pub open: BTreeMap<PathBuf, Rc<Document>>,
    /// The closed files that the present message has needed.
    closed: BTreeMap<PathBuf, Rc<Document>>,
    /// What was last published for each file.
    pub published: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// The open files whose diagnostics are out of date, the most urgent first.
    stale: VecDeque<PathBuf>,
    /// Whether a change outside an open file may have changed its colours. An editor asks for them
    /// again only after a change to the file itself.
    has_stale_colours: bool,
    /// Where assembly is written for the editor to show. It goes when the server ends.
    pub scratch: Option<tempfile::TempDir>,
    requests_sent: i32,
}

impl Server {
    pub fn new(send: Box<dyn Fn(Message)>, parameters: &Value, jobs_reader: JobsReader) -> Server {
        let client = Client::new(parameters);
        let mut server = Server {
            send,
            workspace: Workspace::new(&client.roots, Some(jobs_reader)),
            client,
            open: BTreeMap::new(),
            closed: BTreeMap::new(),
            published: BTreeMap::new(),
            stale: VecDeque::new(),
            has_stale_colours: false,
            scratch: None,
            requests_sent: 0,
        };
        if server.client.watches_files {
            server.ask("client/registerCapability", capabilities::watch_request());
        }
        server
    }

    pub fn send(&self, message: impl Into<Message>) {
        (self.send)(message.into());
    }

    /// Sends a request whose answer does not matter.
    pub fn ask(&mut self, method: &str, parameters: Value) {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), method.into(), parameters));
    }

    /// Does some work, and gives `None` if it panics. A fault in one answer must not cost the user
    /// the whole session.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Server) -> T) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(|| work(self))).ok();
        self.closed.clear();
        result
    }

    /// A file as the editor has it, or else as it is saved.
    pub fn document(&mut self, path: &Path) -> Rc<Document> {
        if let Some(document) = self.open.get(path) {
            return document.clone();
        }
        let saved = || {
            Document::new(uri::from_path(path), self.workspace.text(path).unwrap_or_default(), None)
        };
        self.closed.entry(path.into()).or_insert_with(|| Rc::new(saved())).clone()
    }

    pub fn location(&mut self, range: &FileRange) -> Value {
        let document = self.document(&range.path);
        json!({ "uri": document.uri, "range": document.range(&range.bytes) })
    }

    /// Notes that a file has changed, or with `None` that any may have.
    pub fn note_change(&mut self, changed: Option<&Path>) {
        for path in self.open.keys() {
            let is_touched = changed.is_none_or(|changed| self.workspace.depends_on(path, changed));
            if Some(&**path) == changed {
                self.stale.retain(|other| other != path);
                self.stale.push_front(path.clone());
            } else if is_touched {
                self.has_stale_colours = true;
                if !self.stale.contains(path) {
                    self.stale.push_back(path.clone());
                }
            }
        }
    }

    /// Publishes the diagnostics of one file that are out of date. Gives whether there was any.
    pub fn publish_next(&mut self) -> bool {
        let Some(path) = self.stale.pop_front() else { return false };
        if !self.open.contains_key(&path) {
            return true;
        }
        self.guarded(|server| {
            let diagnostics = server.workspace.diagnostics(&path);
            server.publish(&path, diagnostics);

            // Nobody need have the settings open to learn that they are wrong.
            if let Some((settings, mistakes)) = server.workspace.mistakes_in_settings(&path)
                && server.published.get(&settings).map_or(&[][..], Vec::as_slice) != mistakes
            {
                server.publish(&settings, mistakes);
            }
        });
        true
    }

    /// Has the editor ask for the colours and the inactive regions again, if they may have changed.
    pub fn refresh_colours(&mut self) {
        if std::mem::take(&mut self.has_stale_colours) && self.client.refreshes_colours {
            self.ask("workspace/semanticTokens/refresh", Value::Null);
        }
    }

    pub fn publish(&mut self, path: &Path, diagnostics: Vec<Diagnostic>) {
        let document = self.document(path);
        let mut shown = Vec::new();
        for diagnostic in &diagnostics {
            let mut value = shapes::diagnostic(&document, diagnostic);
            let related = diagnostic.related.iter().filter(|(range, _)| range.path.is_absolute());
            value["relatedInformation"] = related
                .map(|(range, message)| json!({ "location": self.location(range), "message": message }))
                .collect();
            shown.push(value);
        }

        let mut parameters = json!({ "uri": document.uri, "diagnostics": shown });
        if let Some(version) = document.version {
            parameters["version"] = version.into();
        }
        self.send(Notification::new("textDocument/publishDiagnostics".into(), parameters));
        self.published.insert(path.into(), diagnostics);
    }
}
