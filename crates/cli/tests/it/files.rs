//! What holds for the files of every command.

use std::fs;

use crate::sandbox::Sandbox;
use crate::shaders::{EMPTY, sandbox};

#[test]
fn a_source_means_the_same_however_it_was_saved() {
    let sandbox = sandbox();
    let utf_16: Vec<u8> =
        format!("\u{feff}{EMPTY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = sandbox.module("compile a.vert");
    for (name, bytes) in [
        ("mark.vert", format!("\u{feff}{EMPTY}").into_bytes()),
        ("windows.vert", EMPTY.replace('\n', "\r\n").into_bytes()),
        ("latin.vert", [EMPTY.as_bytes(), b"// \xe9\xff\0\n"].concat()),
        ("wide.vert", utf_16),
        ("UPPER.VERT", EMPTY.into()),
    ] {
        assert_eq!(
            sandbox.write(name, bytes).module(&format!("compile {name}")),
            expected,
            "{name}"
        );
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_working_folder() {
    let [first, second] = [sandbox(), sandbox()].map(|sandbox| {
        sandbox.succeeds("compile -gVS -O -Iinc src/uses.frag -o a.spv");
        sandbox.read("a.spv")
    });
    assert_eq!(first, second);
}

#[test]
fn a_failure_leaves_no_file_behind() {
    let sandbox = Sandbox::new();
    // The header is fine, so the text has begun when the unknown opcode comes.
    let words = [0x0723_0203_u32, 0x1_0000, 0, 1, 0, 1 << 16 | 60_000];
    sandbox.write("a.spv", words.map(u32::to_le_bytes).as_flattened()).write("a.txt", "old");
    sandbox.fails("dis a.spv -o a.txt");
    assert_eq!(
        (sandbox.text("a.txt").as_str(), fs::read_dir(sandbox.path("")).unwrap().count()),
        ("old", 2)
    );
}

#[test]
fn a_source_cannot_put_control_sequences_on_a_terminal() {
    let sandbox = sandbox();
    sandbox.write(
        "red.vert",
        "#version 450\n#line 1 \"\x1b[31m\"\n#error \x1b]0;title\x07 \u{9b}2J\n",
    );
    for command in
        ["compile", "compile --diagnostics=short", "compile --diagnostics=json", "glslang"]
    {
        let outcome = sandbox.outcome(&format!("{command} red.vert"));
        let text = outcome.stdout + &outcome.stderr;
        assert!(outcome.status != 0 && text.contains("title"), "{text:?}");
        assert!(!text.contains(['\x1b', '\x07', '\u{9b}']), "{text:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_or_a_pipe_is_written_through() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let sandbox = sandbox();
    sandbox.write("real.spv", "old").succeeds("compile a.vert");
    fs::set_permissions(sandbox.path("real.spv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.spv", sandbox.path("link.spv")).unwrap();
    sandbox.succeeds("compile a.vert -o link.spv");
    assert!(
        sandbox.path("link.spv").is_symlink() && sandbox.read("real.spv") == sandbox.read("a.spv")
    );
    assert_eq!(fs::metadata(sandbox.path("real.spv")).unwrap().permissions().mode() & 0o777, 0o640);

    symlink("a.vert", sandbox.path("source.spv")).unwrap();
    assert!(sandbox.fails("compile a.vert -o source.spv").contains("also an input"));

    assert!(
        std::process::Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success()
    );
    let mut writer = sandbox.command("compile a.vert -o pipe").spawn().unwrap();
    assert_eq!(sandbox.read("pipe"), sandbox.read("a.spv"));
    assert!(
        writer.wait().unwrap().success()
            && fs::metadata(sandbox.path("pipe")).unwrap().file_type().is_fifo()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let sandbox = sandbox();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = sandbox.command("compile a.vert -o -").stdout(full).output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("cannot write")
    );
}
