//! `compile --watch`.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::shaders::{EMPTY, sandbox};

/// A running `compile --watch`, which is ended when this is dropped.
pub struct Watch {
    child: Child,
    lines: Lines<BufReader<ChildStderr>>,
}

impl Watch {
    pub fn start(sandbox: &Sandbox, arguments: &str) -> Watch {
        let mut child = sandbox
            .command(&format!("compile --watch {arguments}"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Watch { lines: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    #[cfg(target_os = "linux")]
    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    fn line(&mut self) -> String {
        self.lines.next().unwrap().unwrap()
    }

    /// The lines of the next round, without the words that end it.
    pub fn round(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            let line = self.line();
            lines.push(line.replace("; watching for changes", ""));
            if line.contains("; watching for changes") {
                return lines;
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// A rename is one change, where a write could be seen half done.
fn save(sandbox: &Sandbox, name: &str, text: &str) {
    let draft = format!("{name}.draft");
    std::fs::rename(sandbox.write(&draft, text).path(&draft), sandbox.path(name)).unwrap();
}

#[test]
fn it_compiles_what_a_change_touches_and_names_the_outputs() {
    let sandbox = sandbox();
    let mut watch = Watch::start(&sandbox, "--diagnostics=short -c -Ilater a.vert src/uses.frag");
    assert_eq!(watch.round()[2..], ["wrote a.vert.spv", "compiled 2 of 2 files, with errors"]);
    save(&sandbox, "later/far.h", "");
    assert_eq!(watch.round(), ["wrote uses.frag.spv", "compiled 1 of 2 files"]);
    save(&sandbox, "src/near.h", "]");
    assert_eq!(watch.round()[2..], ["compiled 1 of 2 files, with errors"]);
}

#[test]
fn it_follows_the_jobs_file_and_the_limits() {
    let sandbox = sandbox();
    sandbox.write("jobs", "a.vert -o a\n").write("limits", "MaxVertexAttribs 3");
    let mut watch = Watch::start(&sandbox, "--jobs-file jobs");
    assert_eq!(watch.round(), ["wrote a", "compiled 1 of 1 files"]);

    save(&sandbox, "jobs", "'");
    assert_eq!(watch.line(), "error: jobs:1: a quote is not closed");
    save(
        &sandbox,
        "jobs",
        "value.vert -DVALUE=gl_MaxVertexAttribs -flimit-file limits -o v\na.vert -o a\n",
    );
    assert_eq!(watch.round(), ["wrote v", "compiled 1 of 2 files"]);
    save(&sandbox, "limits", "MaxVertexAttribs 77");
    assert_eq!(watch.round(), ["wrote v", "compiled 1 of 2 files"]);
    assert!(sandbox.succeeds("dis v").contains("%float 77"));
}

#[test]
fn an_output_of_several_files_stays_whole() {
    let sandbox = sandbox();
    let mut watch = Watch::start(&sandbox, "-E a.vert b.frag -o both");
    watch.round();
    save(&sandbox, "b.frag", "#version 450\nint b;\n");
    assert_eq!(watch.round(), ["wrote both", "compiled 2 of 2 files"]);
    assert_eq!(sandbox.text("both"), format!("{EMPTY}#version 450\nint b;\n"));
}

#[test]
fn a_reader_of_json_gets_nothing_else() {
    let sandbox = sandbox();
    sandbox.write("jobs", "a.vert -o a\u{202e}\nfails.vert\n");
    let mut watch = Watch::start(&sandbox, "--diagnostics=json --jobs-file jobs");
    let mut lines = watch.round();
    save(&sandbox, "jobs", "--none");
    lines.push(watch.line());

    let objects: Vec<Value> =
        lines.iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    let severities: Vec<&Value> = objects.iter().map(|object| &object["severity"]).collect();
    assert_eq!(severities, ["error", "note", "note", "error"]);
    assert_eq!(objects[1]["output"], "a\u{202e}");
    assert_eq!(
        json!(["compiled", "total", "failed"].map(|name| &objects[2][name])),
        json!([2, 2, true])
    );
}
