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
fn assembly_and_jobs_mean_the_same_however_they_were_saved() {
    let sandbox = sandbox();
    sandbox.succeeds("compile a.vert");
    sandbox.write("text", sandbox.succeeds("dis a.spv")).succeeds("as text -o plain.spv");

    let marked = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf_8 = |text: &str| marked(text).into_bytes();
    let utf_16 = |text: &str| marked(text).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for encode in [&utf_8 as &dyn Fn(&str) -> Vec<u8>, &utf_16] {
        let text = encode(&sandbox.text("text"));
        sandbox.write("saved", &text).write("é.spvasm", &text).succeeds("as saved -o saved.spv");
        assert_eq!(sandbox.read("saved.spv"), sandbox.read("plain.spv"));
        sandbox.succeeds("diff saved plain.spv");
        sandbox.write("jobs", encode("é.spvasm -o b.spv\n")).succeeds("compile --jobs-file jobs");
        sandbox.succeeds("val b.spv");
    }
}

#[test]
fn a_path_may_be_long_and_in_any_script() {
    let sandbox = sandbox();
    // Many programs of Windows stop at 260 characters.
    let folder = ["шейдер-影-😀-shaders"; 16].join("/");
    sandbox.write(&format!("{folder}/é.h"), "#pragma once\nvoid main() {}");
    let source = format!("{folder}/a.vert");
    sandbox.write(&source, "#version 450\n#include \"é.h\"\n#include \"./é.h\"");
    for _ in 0..2 {
        sandbox.succeeds(&format!("compile -MD {source} -o {folder}/ü"));
    }
    let rule = sandbox.text(&format!("{folder}/ü.d"));
    assert!(rule.starts_with(&format!("{folder}/ü: {source} {folder}/é.h")), "{rule}");
    assert!(sandbox.fails(&format!("compile {source} -o {source}")).contains("also an input"));
}

#[test]
fn the_standard_streams_carry_any_bytes() {
    let sandbox = Sandbox::new();
    // In text mode, Windows would change CR and LF, and stop reading at 0x1A.
    let text = "OpCapability Shader OpMemoryModel Logical GLSL450 %1 = OpTypeInt 32 0
        %2 = OpConstant %1 0x0a1a0a0d";
    let module = sandbox.pipe("as - -o -", text.as_bytes()).stdout;
    assert!(module.ends_with(b"\r\n\x1a\n") && module.len().is_multiple_of(4));
    assert!(sandbox.pipe("dis -", &module).stdout.ends_with(b" 169478669\n"));
}

#[test]
fn debug_information_names_an_include_alike_on_every_system() {
    let names = ["OpString \"src/near.h\"", "OpString \"inc/far.h\""];
    let sandbox = sandbox();
    sandbox
        .write("src/near.h", "float near() { return 1.0; }")
        .write("inc/far.h", "float far = near();");
    sandbox.assert_modules(&[("compile -g -Iinc src/uses.frag", &names)]);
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
