//! What the editor tells the server.

use std::rc::Rc;

use lsp_server::Notification;
use serde_json::Value;
use spirant_ide::SETTINGS_FILE;

use crate::document::Document;
use crate::server::Server;
use crate::uri;

impl Server {
    pub fn take(&mut self, Notification { method, params }: Notification) {
        self.guarded(|server| match &*method {
            "textDocument/didOpen" => server.open(&params["textDocument"]),
            "textDocument/didChange" => server.change(&params),
            "textDocument/didClose" => server.close(&params["textDocument"]),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                server.workspace.files_have_changed();
                server.note_change(None);
            }
            _ => {}
        });
    }

    fn open(&mut self, item: &Value) {
        let text = |key: &str| item[key].as_str().unwrap_or_default().to_owned();
        self.update(Document::new(text("uri"), text("text"), item["version"].as_i64()));
    }

    fn change(&mut self, parameters: &Value) {
        let item = &parameters["textDocument"];
        let old = self.open.remove(&uri::to_path(item["uri"].as_str().unwrap_or_default()));
        let Some(mut document) = old.and_then(Rc::into_inner) else { return };
        document.version = item["version"].as_i64();
        for change in parameters["contentChanges"].as_array().into_iter().flatten() {
            document.change(change);
        }
        self.update(document);
    }

    fn update(&mut self, document: Document) {
        let path = uri::to_path(&document.uri);
        self.workspace.set_buffer(&path, document.text.clone());
        self.open.insert(path.clone(), Rc::new(document));
        if path.ends_with(SETTINGS_FILE) {
            self.note_change(None);
        }
        self.note_change(Some(&path));
    }

    fn close(&mut self, item: &Value) {
        let path = uri::to_path(item["uri"].as_str().unwrap_or_default());
        self.publish(&path, Vec::new());
        self.published.remove(&path);
        self.open.remove(&path);
        self.workspace.close_buffer(&path);
        self.note_change(None);
    }
}
