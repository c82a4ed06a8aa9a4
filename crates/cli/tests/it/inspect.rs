//! `spirant diff`, `cfg`, `lint` and `objdump`.

use std::process::Command;

use spirant_testing::skip;

use crate::sandbox::Sandbox;

const SHADER: &str = "#version 450
layout(location = 0) in float x;
layout(location = 0) out float y;
void main() {
    for (int i = 0; i < x; i++)
        y += dFdx(x * 2.0); // \"quoted\" \\N &lt; <b> \x1b[31m
}
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", SHADER).write("b.frag", SHADER.replace("2.0", "3.0"));
    sandbox.succeeds("compile a.frag -o a.spv");
    sandbox
}

fn stderr(sandbox: &Sandbox, arguments: &str) -> (Option<i32>, String) {
    let output = sandbox.pipe(arguments, b"");
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn diff_takes_modules_assembly_and_glsl() {
    let sandbox = sandbox();
    sandbox.succeeds("dis a.spv -o a.spvasm");
    sandbox.succeeds("opt --canonicalize-ids a.spv -o renumbered.spv");
    assert_eq!(sandbox.succeeds("diff -U0 --exit-code a.frag renumbered.spv"), "");
    assert!(sandbox.succeeds("diff a.spv a.spv").starts_with(" ; SPIR-V\n ; Version: 1.0\n"));

    let changes = sandbox.succeeds("diff -U0 --no-header --no-indent a.spvasm b.frag");
    let constants: Vec<&str> = changes.lines().filter(|line| line.contains("Op")).collect();
    let [removed, added] = constants[..] else { panic!("{changes}") };
    assert_eq!(removed.replace('-', "+").strip_suffix('2'), added.strip_suffix('3'));
}

#[test]
fn diff_has_the_exit_codes_and_colours_of_the_original() {
    let sandbox = sandbox();
    assert!(sandbox.succeeds("diff --color a.spv b.frag").contains("\x1b[31m-"));
    assert!(!sandbox.succeeds("diff --no-color --color a.spv b.frag").contains('\x1b'));
    assert!(sandbox.fails("diff a.spv").contains("give two files"));
    assert!(sandbox.fails("diff a.spv none.spv").contains("none.spv"));
    assert_eq!(stderr(&sandbox, "diff --exit-code a.spv b.frag").0, Some(1));
    assert_eq!(stderr(&sandbox, "diff --exit-code a.spv none.spv").0, Some(2));
}

#[test]
fn cfg_draws_branches_merges_and_continues() {
    let sandbox = Sandbox::new();
    let text = "OpName %1 \"a\\\"b\"  %1 = OpFunction %8 None %9  %2 = OpLabel  OpBranch %3
        %3 = OpLabel  OpLoopMerge %5 %4 None  OpBranchConditional %7 %4 %5
        %4 = OpLabel  OpBranch %3  %5 = OpLabel  OpReturn  OpFunctionEnd";
    let graph = sandbox.write("a.spvasm", text).succeeds("cfg a.spvasm");
    let expected = "2 [label=\"2\nFn a_b entry\", shape=box];\n2 -> 3;\n\
        3 [label=\"3\"];\n3 -> 4;\n3 -> 5;\n3 -> 5 [style=dashed];\n3 -> 4 [style=dotted];\n\
        4 [label=\"4\"];\n4 -> 3;\n5 [label=\"5\"];\n}\n";
    assert!(graph.starts_with("digraph {\n") && graph.ends_with(expected), "{graph}");
    assert!(sandbox.fails("cfg a.spvasm -o a.spvasm").contains("also an input"));
}

#[test]
fn cfg_shows_code_and_keeps_source_as_text() {
    let sandbox = sandbox();
    sandbox.succeeds("cfg --code a.frag -o a.dot");
    let graph = String::from_utf8(sandbox.read("a.dot")).unwrap();
    let line = r#"; a.frag:6  y += dFdx(x * 2.0); // \"quoted\" \\N &amp;lt; <b> �[31m\l"#;
    assert!(
        graph.contains(line) && graph.contains("OpDPdx") && !graph.contains("OpLine"),
        "{graph}"
    );

    let Ok(output) = Command::new("dot").arg("-Tsvg").arg(sandbox.path("a.dot")).output() else {
        return skip("there is no `dot`");
    };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let shown = r"&quot;quoted&quot; \N &amp;lt; &lt;b&gt;";
    assert!(String::from_utf8_lossy(&output.stdout).contains(shown));
}

#[test]
fn lint_warns_with_places_and_succeeds() {
    let sandbox = sandbox();
    let (status, text) = stderr(&sandbox, "lint a.frag a.spv");
    assert_eq!(status, Some(0));
    let warning = "warning: derivative with divergent control flow";
    assert!(
        text.starts_with(&format!("a.frag:6: {warning}"))
            && text.contains(&format!("a.spv: {warning}"))
    );
    assert!(text.contains("a.frag:5: note: ") && !text.contains('\x1b'), "{text}");

    assert!(sandbox.fails("lint --exit-code a.spv").contains(warning));
    let text = sandbox.fails("lint none.spv a.spv");
    assert!(text.contains("cannot read none.spv") && text.contains(warning));
    sandbox.write("clean.frag", SHADER.replace("i < x", "i < 4"));
    assert_eq!(stderr(&sandbox, "lint --exit-code clean.frag"), (Some(0), String::new()));
}

#[test]
fn objdump_gives_back_both_kinds_of_source() {
    let sandbox = sandbox();
    // This is too long for one instruction.
    let long = format!("{SHADER}// {}\n", "é".repeat(200_000));
    sandbox.write("long.frag", &long);
    for flag in ["-g", "-gVS"] {
        sandbox.succeeds(&format!("compile --target-env=vulkan1.1 {flag} -DA=1 long.frag"));
        assert!(
            sandbox
                .succeeds("objdump --source --list a.spv")
                .lines()
                .any(|name| name == "long.frag")
        );
        assert!(
            sandbox.succeeds("objdump --source a.spv").contains(&format!("long.frag:\n{long}\n\n"))
        );
        sandbox.succeeds("objdump --source -f --outdir out/deep a.spv");
        assert_eq!(sandbox.read("out/deep/long.frag"), long.as_bytes());
    }
    assert_eq!(sandbox.succeeds("objdump --entrypoint a.spv"), "main\n");
    assert!(sandbox.succeeds("objdump --compiler-cmd a.spv").contains("define-macro A=1\n"));
    assert!(sandbox.fails("objdump a.spv").contains("--source"));
}

/// Writes `a.spv`, whose files have these names, and their numbers as their text.
fn embed(sandbox: &Sandbox, names: &[&str]) {
    let mut text = String::new();
    for (number, name) in names.iter().enumerate() {
        let name = name.replace('\\', "\\\\");
        text += &format!(
            "%f{number} = OpString \"{name}\"  OpSource GLSL 450 %f{number} \"{number}\"\n"
        );
    }
    sandbox.write("a.spvasm", text).succeeds("as a.spvasm -o a.spv");
}

fn entries(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = sandbox.path(folder).read_dir().unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn objdump_writes_only_into_its_folder() {
    let sandbox = Sandbox::new();
    let absolute = sandbox.path("absolute.h").display().to_string();
    embed(&sandbox, &["../up.h", &absolute, "..\\back.h", "..", "other/up.h", "../up.h"]);
    sandbox.succeeds("objdump --source --outdir out a.spv");
    assert_eq!(entries(&sandbox, ""), ["a.spv", "a.spvasm", "out"]);
    assert_eq!(entries(&sandbox, "out"), ["_", "absolute.h", "back.h", "up-2.h", "up-3.h", "up.h"]);
    assert_eq!(sandbox.read("out/up-2.h"), b"4");
}

#[test]
fn objdump_replaces_a_file_only_by_force_and_never_its_input() {
    let sandbox = Sandbox::new();
    embed(&sandbox, &["new.h", "old.h"]);
    sandbox.write("out/old.h", "mine");
    assert!(sandbox.fails("objdump --source --outdir out a.spv").contains("old.h: it exists"));
    assert_eq!((entries(&sandbox, "out").len(), sandbox.read("out/old.h")), (1, b"mine".into()));
    sandbox.succeeds("objdump --source --force --outdir out a.spv");
    assert_eq!(sandbox.read("out/old.h"), b"1");

    embed(&sandbox, &["a.spv"]);
    assert!(sandbox.fails("objdump --source -f --outdir . a.spv").contains("also an input"));
}

#[cfg(unix)]
#[test]
fn objdump_does_not_write_through_a_link() {
    let sandbox = Sandbox::new();
    embed(&sandbox, &["link.h", "dangling.h"]);
    sandbox.write("outside.h", "mine").write("out/other", "");
    std::os::unix::fs::symlink("../outside.h", sandbox.path("out/link.h")).unwrap();
    std::os::unix::fs::symlink("../absent.h", sandbox.path("out/dangling.h")).unwrap();

    sandbox.fails("objdump --source --outdir out a.spv");
    sandbox.succeeds("objdump --source -f --outdir out a.spv");
    assert_eq!(
        (sandbox.read("outside.h"), sandbox.read("out/link.h")),
        (b"mine".into(), b"0".into())
    );
    assert!(!sandbox.path("absent.h").exists());
}

#[test]
fn objdump_refuses_sources_that_repeat_one_string_without_end() {
    let sandbox = Sandbox::new();
    let text = format!("%name = OpString \"{}\"", "a".repeat(40_000))
        + &" OpSource GLSL 450 %name".repeat(99);
    sandbox.write("a.spvasm", text).succeeds("as a.spvasm -o a.spv");
    assert!(sandbox.fails("objdump --source a.spv").contains("16 times as large"));
}
