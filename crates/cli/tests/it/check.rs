//! `check`, and `compile --lint`.

use crate::sandbox::{Sandbox, native};

const SPARE: &str = "#version 450\nvoid main() {\n    int spare;\n}\n";

/// The status, and the messages in their short form.
fn check(sandbox: &Sandbox, arguments: &str) -> (i32, String) {
    let output = sandbox.pipe(&format!("check --diagnostics=short {arguments}"), b"");
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_lint_fails_the_run_only_as_an_error_and_compile_has_none_unless_asked() {
    let sandbox = Sandbox::new();
    sandbox.write("src/A.COMP", SPARE);
    let warning =
        native("src/A.COMP:3: warning: the variable `spare` is never used [unused-variable]\n");
    assert_eq!(check(&sandbox, ""), (0, warning.clone()));
    assert_eq!(check(&sandbox, "-Werror src"), (1, warning.replace("warning", "error")));
    assert_eq!(check(&sandbox, "-Werror --allow unused-variable src/A.COMP"), (0, "".into()));
    assert!(sandbox.fails("check --allow unused-varible").contains("mean `unused-variable`?"));

    sandbox.succeeds("compile -Werror src/A.COMP");
    assert!(sandbox.fails("compile --lint -Werror src/A.COMP").contains("error[unused-variable]"));
}

#[test]
fn a_header_is_checked_in_its_shaders_and_each_finding_is_printed_once() {
    let sandbox = Sandbox::new();
    let shader = "#version 450\n#define GAIN 2.0\n#include \"lib.glsl\"\nvoid main() { f(true); }";
    sandbox.write("a.frag", shader).write("b.frag", shader);
    sandbox.write("lib.glsl", "float f(bool p) { if (p) return GAIN; }\nvoid idle() {}");
    let warning = "lib.glsl:1: warning: `f` can end without returning a value [missing-return]\n";
    for arguments in [".", "lib.glsl", "b.frag a.frag -j1"] {
        assert_eq!(check(&sandbox, arguments), (0, warning.into()), "{arguments}");
    }
}

#[test]
fn each_listed_job_is_checked_with_the_settings_and_the_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("a.comp", SPARE.replace("spare", "spare = SIZE + EXTRA"));
    sandbox.write("jobs", "a.comp -DSIZE=1 -o a.spv\na.comp -o b.spv");
    let settings = "jobs = 'jobs'\n[[shaders]]\nfiles = '*.comp'\nallow = ['unused-variable']";
    sandbox.write("spirant.toml", settings);
    let (status, messages) = check(&sandbox, "-DEXTRA=1");
    assert_eq!((status, messages.lines().count()), (1, 1));
    assert!(messages.starts_with("a.comp:3: error: undeclared identifier `SIZE`"), "{messages}");
    assert_eq!(check(&sandbox, "-DEXTRA=1 -DSIZE=1"), (0, "".into()));

    sandbox.write("spirant.toml", "\nallow = 'all'");
    assert!(sandbox.fails("check").contains("spirant.toml:2: unknown lint `all`"));
}

#[test]
fn a_function_that_another_job_picks_is_used() {
    let sandbox = Sandbox::new();
    sandbox.write("a.comp", "#version 450\nvoid a() {} void b() {} void c() {} void main() { F; }");
    sandbox.write("jobs", "a.comp '-DF=a()' -o a.spv\na.comp '-DF=b()' -o b.spv");
    sandbox.write("spirant.toml", "jobs = 'jobs'");
    let warning = "a.comp:2: warning: the function `c` is never used [unused-function]\n";
    assert_eq!(check(&sandbox, ""), (0, warning.into()));
}

#[test]
fn a_shader_for_opengl_needs_no_settings() {
    let sandbox = Sandbox::new();
    let text = "#version 400\nsubroutine vec4 Shade();\nsubroutine uniform Shade shade;\n\
        subroutine(Shade) vec4 red() { return vec4(1); }\nout vec4 c;\nvoid main() { c = shade(); }";
    sandbox.write("a.frag", text);
    assert_eq!(check(&sandbox, "a.frag"), (0, "".into()));
    assert_eq!(check(&sandbox, "--target-env=vulkan1.3 a.frag").0, 1);
}

#[test]
fn what_is_no_shader_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spvasm", "");
    assert!(sandbox.fails("check a.spvasm").contains("`spirant val`"));
    assert!(sandbox.fails("check missing.frag").contains("missing.frag"));
}
