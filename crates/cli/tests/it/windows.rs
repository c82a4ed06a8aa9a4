//! What only Windows has: drives, backslashes, locked files, and shells that expand nothing.

use std::fs;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;

use spirant::glsl::real_path;

use crate::sandbox::Sandbox;
use crate::shaders::{EMPTY, sandbox};

/// The flags of `CreateFile` that say what others may do with a file while it is open.
const SHARE_READ: u32 = 1;
const SHARE_WRITE: u32 = 2;

fn entries(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path("")).unwrap().count()
}

#[test]
fn a_shim_may_be_called_in_upper_case() {
    let sandbox = sandbox();
    sandbox.succeeds("shims bin");
    let version = |name| Command::new(sandbox.path(name)).arg("--version").output().unwrap().stdout;
    assert!(version(r"BIN\SPIRV-OPT.EXE").starts_with(b"SPIRV-Tools v"));
    assert!(version(r"bin\GLSLANGVALIDATOR").starts_with(b"Glslang Version"));
}

#[test]
fn a_depfile_keeps_drives_and_backslashes() {
    let sandbox = sandbox();
    let usual = real_path(&sandbox.path("")).display().to_string();
    for (root, joint) in [(usual.clone(), '/'), (format!(r"\\?\{usual}"), '\\')] {
        let mut command = sandbox.command("compile -M -MT t");
        command.args([format!(r"-I{root}\inc"), format!(r"{root}\src\uses.frag")]);
        let root = root.replace(' ', r"\ ");
        assert_eq!(
            String::from_utf8(command.output().unwrap().stdout).unwrap().trim_end(),
            format!(r"t: {root}\src\uses.frag {root}\src{joint}near.h {root}\inc{joint}far.h")
        );
    }

    sandbox.write("$a/#b.vert", EMPTY);
    assert_eq!(sandbox.succeeds(r"compile -M -MT t .\$a\#b.vert"), "t: ./$$a/\\#b.vert\n");
}

#[test]
fn no_message_holds_the_long_form_of_a_path() {
    let sandbox = sandbox();
    sandbox.write("spirant.toml", "allow = 'all'");
    let file = real_path(&sandbox.path("spirant.toml"));
    let message = sandbox.fails("check");
    assert!(message.starts_with(&format!("error: {}:1", file.display())), "{message}");
    assert!(!message.contains(r"\\?\"), "{message}");
}

#[test]
fn a_backslash_in_a_jobs_file_is_part_of_a_path() {
    let sandbox = sandbox();
    sandbox.write("jobs", r#"src\uses.frag -I ".\inc\" -o 'src\a b.spv'"#);
    sandbox.succeeds("compile --jobs-file jobs");
    assert!(sandbox.has("src/a b.spv"));
}

#[test]
fn wildcards_are_expanded() {
    let sandbox = Sandbox::new();
    sandbox.write("[x]/a.vert", EMPTY).write("[x]/B.VERT", EMPTY).write("x/c.vert", EMPTY);
    for pattern in [r"[x]\*.vert", "[x]/?.vert"] {
        let rules = sandbox.succeeds(&format!("compile -M {pattern}"));
        assert_eq!(rules, "B.VERT.spv: [x]\\B.VERT\na.vert.spv: [x]\\a.vert\n");
    }
    assert!(sandbox.fails("compile *.frag").contains("cannot read *.frag"));
    sandbox.write("value.vert", "#version 450\nA");
    assert!(sandbox.succeeds("compile -E -DA=2*3 -D B=* value.vert").contains("2*3"));
}

#[test]
fn an_open_output_is_written_if_its_reader_allows_that() {
    let sandbox = sandbox();
    sandbox.write("old", "old").succeeds("compile a.vert");
    let before = entries(&sandbox);
    let open =
        |sharing| fs::File::options().read(true).share_mode(sharing).open(sandbox.path("old"));

    let reader = open(SHARE_READ).unwrap();
    assert!(sandbox.fails("compile a.vert -o old").contains("cannot write old"));
    assert_eq!(sandbox.text("old"), "old");
    drop(reader);

    let _reader = open(SHARE_READ | SHARE_WRITE).unwrap();
    sandbox.succeeds("compile a.vert -o old");
    assert_eq!((sandbox.read("old"), entries(&sandbox)), (sandbox.read("a.spv"), before));
}

#[test]
fn a_read_only_output_stays() {
    let sandbox = sandbox();
    let path = sandbox.write("old", "old").path("old");
    let before = entries(&sandbox);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);

    fs::set_permissions(&path, read_only).unwrap();
    assert!(sandbox.fails("compile a.vert -o old").contains("cannot write old: it is read-only"));
    assert_eq!((sandbox.text("old").as_str(), entries(&sandbox)), ("old", before));
    fs::set_permissions(&path, writable).unwrap();
}

#[test]
fn the_test_of_a_reduction_may_have_any_path() {
    let sandbox = sandbox();
    sandbox.write("my tests/a&b.bat", "@>log echo %1\r\n@exit /b 0").succeeds("compile a.vert");
    let mut command = sandbox.command("reduce --step-limit=1 a.spv -o NUL");
    let output = command.args(["./my tests/a&b.bat", "x & y"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(sandbox.text("log"), "\"x & y\"\r\n");
}
