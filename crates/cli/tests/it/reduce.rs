//! `spirant reduce`, with shell scripts or batch files as its tests.

use crate::sandbox::Sandbox;

const SHADER: &str = "#version 450
#include \"wave.h\"
layout(location = 0) in float x;
layout(location = 0) out float y;
void main() { y = x > 0 ? wave(x) : sqrt(x); }
";

/// The script that notes its arguments and succeeds while there is a sine, and the words that run it.
const SCRIPT: &str = if cfg!(windows) { "test.bat" } else { "test.sh" };
const TEST: &str = if cfg!(windows) { "call test.bat" } else { "sh test.sh" };

/// In these, `SPIRANT` stands for the executable.
const SHELL_SCRIPT: &str = r#"echo "$@" >> log
for last; do :; done
"SPIRANT" cfg --code $last | grep -q Sin"#;
const BATCH_FILE: &str = r#"@echo off
>>log echo %*
for %%a in (%*) do set last=%%a
"SPIRANT" cfg --code %last% >graph
%SystemRoot%\System32\find.exe "Sin" graph >nul
exit /b %errorlevel%"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("src/a.frag", SHADER)
        .write("src/wave.h", "float wave(float x) { return sin(x); }");
    sandbox.succeeds("compile src/a.frag -o a.spv");
    let script = if cfg!(windows) { BATCH_FILE.replace('\n', "\r\n") } else { SHELL_SCRIPT.into() };
    sandbox.write(SCRIPT, script.replace("SPIRANT", env!("CARGO_BIN_EXE_spirant")));
    sandbox
}

fn log(sandbox: &Sandbox) -> String {
    sandbox.text("log").replace('\r', "")
}

#[test]
fn a_module_shrinks_and_no_candidate_is_left() {
    let sandbox = sandbox();
    sandbox.write("temp_0000.spv", "mine");
    sandbox.succeeds(&format!(
        "reduce a.spv -o small.spv --fail-on-validation-error -- {TEST} -O0 --help"
    ));
    sandbox.succeeds("val --target-env vulkan1.0 small.spv");
    assert!(
        sandbox.succeeds("dis small.spv").contains("Sin") && sandbox.read("small.spv").len() < 220
    );
    assert!(log(&sandbox).starts_with("-O0 --help temp_0001.spv\n"));
    assert_eq!(sandbox.read("temp_0000.spv"), b"mine");
    assert!(!sandbox.path("temp_0001.spv").exists());
}

#[test]
fn a_shader_shrinks_to_one_file() {
    let sandbox = sandbox();
    let text = sandbox.succeeds(&format!("reduce src/a.frag -o - {TEST}"));
    assert!(text.contains("sin(") && !text.contains("sqrt") && !text.contains("include"), "{text}");
    assert_eq!(text.matches("#version").count(), 1);
    assert!(log(&sandbox).starts_with("temp_0000.frag\n"));
}

#[test]
fn a_shader_that_does_not_compile_gets_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("a.frag.glsl", "#version 450\nint a;\nint b = missing;");
    let search = if cfg!(windows) {
        r#"%SystemRoot%\System32\find.exe "missing""#
    } else {
        "grep -H missing"
    };
    let output = sandbox.command("reduce a.frag.glsl -o b.glsl").arg(search).output().unwrap();
    assert!(output.stderr.starts_with(b"note: candidates need not compile"));
    assert!(String::from_utf8_lossy(&output.stdout).to_lowercase().contains("temp_0000.frag.glsl"));
    assert_eq!(sandbox.read("b.glsl"), b"#version 450\nmissing;\n");
}

#[test]
fn a_step_limit_ends_the_search_and_a_prefix_keeps_the_candidates() {
    let sandbox = sandbox();
    let mut command =
        sandbox.command("reduce --step-limit=2 --temp-file-prefix=src/try a.spv -o b.spv");
    assert!(command.arg(TEST).output().unwrap().status.success());
    assert_eq!(log(&sandbox), "src/try0000.spv\nsrc/try0001.spv\nsrc/try0002.spv\n");
    assert_eq!(sandbox.read("src/try0000.spv"), sandbox.read("a.spv"));
    assert!(sandbox.read("b.spv").len() < sandbox.read("a.spv").len());
}

#[cfg(unix)]
#[test]
fn the_best_result_survives_an_interrupt() {
    let sandbox = sandbox();
    let script = "echo >> count\nif [ $(wc -l < count) = 3 ]; then\n\
        kill -TERM $(cat pid); exit 1; fi\ncp $1 best";
    sandbox.write("interrupts.sh", script);
    let spirant = env!("CARGO_BIN_EXE_spirant");
    let line = format!("echo $$ > pid; exec '{spirant}' reduce a.spv -o b.spv sh interrupts.sh");
    let mut shell = std::process::Command::new("sh");
    let status = shell.args(["-c", &line]).current_dir(sandbox.path("")).output().unwrap().status;
    assert_eq!(status.code(), None);
    assert_eq!(sandbox.read("b.spv"), sandbox.read("best"));
    assert!(sandbox.read("b.spv").len() < sandbox.read("a.spv").len());
}

#[test]
fn no_input_is_replaced_and_a_failure_leaves_the_output() {
    let sandbox = sandbox();
    #[cfg(unix)]
    std::os::unix::fs::symlink("a.spv", sandbox.path("link.spv")).unwrap();
    let other_name = if cfg!(windows) { "a.spv -o A.SPV" } else { "a.spv -o link.spv" };
    let script = format!("a.spv -o {SCRIPT}");
    for files in ["a.spv -o ./a.spv", other_name, "src/a.frag -o src/wave.h", &script] {
        assert!(
            sandbox.fails(&format!("reduce {files} {TEST}")).contains("also an input"),
            "{files}"
        );
    }
    assert!(!sandbox.path("log").exists());

    sandbox.write("old.spv", "old").write("invalid.spvasm", "OpCapability Shader");
    for (arguments, message) in [
        ("a.spv -o old.spv no-such-program", "does not find the input interesting"),
        ("a.spv -o old.spv --target-function=999 true", "no function %999"),
        ("src/a.frag -o old.spv --target-function=4 true", "is for modules"),
        ("invalid.spvasm -o old.spv true", "not valid"),
        ("a.spv -o old.spv --temp-file-prefix=none/ true", "cannot write none/0000.spv"),
        ("a.spv -o old.spv", "a test command"),
        ("a.spv true", "`-o`"),
    ] {
        assert!(sandbox.fails(&format!("reduce {arguments}")).contains(message), "{arguments}");
    }
    assert_eq!(sandbox.read("old.spv"), b"old");
}
