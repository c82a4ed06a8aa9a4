//! The executable under the names of the old tools.

use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use crate::sandbox::Sandbox;
use crate::shaders::{EMPTY, sandbox};

/// A command line that runs with the shims first on the path.
fn with_shims(sandbox: &Sandbox, line: &str) -> Command {
    let path = env::var_os("PATH").unwrap_or_default();
    let path =
        env::join_paths([sandbox.path("bin")].into_iter().chain(env::split_paths(&path))).unwrap();
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(sandbox.path("")).env("PATH", path).env_remove("MAKEFLAGS");
    command
}

#[test]
fn each_old_name_runs_its_tool() {
    let sandbox = sandbox();
    sandbox.succeeds("shims bin");
    for line in [
        "glslc a.vert",
        "glslangValidator -V b.frag",
        "spirv-dis a.spv -o text",
        "spirv-as --target-env spv1.0 text -o again",
        "spirv-opt -O again -o small",
        "spirv-link small frag.spv -o both",
        "spirv-val both",
        "spirv-diff a.spv small",
        "spirv-cfg a.spv -o graph",
        "spirv-lint frag.spv",
        "spirv-reduce a.spv -o reduced -- spirv-val",
        "spirv-objdump --source a.spv",
    ] {
        assert!(with_shims(&sandbox, line).output().unwrap().status.success(), "{line}");
    }

    let glslc = with_shims(&sandbox, "glslc fails.vert").output().unwrap();
    assert!(glslc.stderr.starts_with(b"fails.vert:2: error: "));
    let glslang = with_shims(&sandbox, "glslang fails.vert").output().unwrap();
    assert!(glslang.stdout.starts_with(b"fails.vert\nERROR: 0:2: "));
}

#[test]
fn messages_quote_a_token_as_editors_expect() {
    let sandbox = sandbox();
    sandbox.succeeds("shims bin");
    for (code, token) in [
        ("void main() { gl_Position = vec4(tint); }", "tint"),
        ("void main() { missing(1); }", "missing"),
        ("void main() { int a; a + true; }", "+"),
        ("void main() { int twice; int twice; }", "twice"),
        ("struct S { int a; }; void main() { S s; s.b; }", "b"),
        ("void main() { ] }", ""),
        ("void helper() {}", ""),
        ("#include \"none.h\"", "#include"),
        ("#extension GL_none : require", "#extension"),
    ] {
        sandbox.write("e.vert", format!("#version 450\n{code}"));
        let message =
            |line| String::from_utf8(with_shims(&sandbox, line).output().unwrap().stderr).unwrap();
        let glslc = message("glslc e.vert");
        assert!(glslc.starts_with(&format!("e.vert:2: error: '{token}' : ")), "{glslc}");
        let glslang = message("glslang -l e.vert");
        assert!(glslang.contains(&format!("ERROR: e.vert:2: '{token}' : ")), "{glslang}");
    }
}

#[test]
fn only_shims_are_replaced() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("shims bin");
    sandbox.succeeds("shims bin");

    // The copy of another version, as Windows has after an update.
    let own = fs::read(env!("CARGO_BIN_EXE_spirant")).unwrap();
    let old = format!("old/glslc{}", env::consts::EXE_SUFFIX);
    sandbox.write(&old, [&own[..], b"old"].concat()).succeeds("shims old");
    assert!(sandbox.read(&old) == own);

    let other = format!("tools/spirv-opt{}", env::consts::EXE_SUFFIX);
    assert!(sandbox.write(&other, "another tool").fails("shims tools").contains("is not a shim"));
    assert_eq!(
        (sandbox.text(&other).as_str(), fs::read_dir(sandbox.path("tools")).unwrap().count()),
        ("another tool", 1)
    );
}

const MAKEFILE: &str =
    "all: one.spv two.spv\n%.spv: %.vert\n\tglslc -MD $< -o $@\n-include one.spv.d two.spv.d\n";
const NINJA_FILE: &str = "rule glsl
  command = glslangValidator -V $in -o $out --depfile $out.d
  depfile = $out.d
build one.spv: glsl one.vert
build two.spv: glsl two.vert
";

#[test]
fn touching_an_include_rebuilds_exactly_its_users() {
    for (tool, file, rules) in
        [("make", "Makefile", MAKEFILE), ("ninja", "build.ninja", NINJA_FILE)]
    {
        let sandbox = Sandbox::new();
        let own = "a b#$/own.h";
        let shader = |header: &str| {
            let includes = format!(
                "\n#extension GL_GOOGLE_include_directive : require\n#include \"{header}\"\nvoid"
            );
            EMPTY.replace("\nvoid", &includes)
        };

        sandbox
            .write(file, rules)
            .write("one.vert", shader(own))
            .write("two.vert", shader("common.h"));
        sandbox.write(own, "#include \"../common.h\"").write("common.h", "").succeeds("shims bin");
        // The first run builds everything, and writes the depfiles.
        if with_shims(&sandbox, tool).output().is_err() {
            spirant_testing::skip(&format!("there is no `{tool}`"));
            continue;
        }

        let set_time = |name: &str, time| {
            let file = fs::File::options().append(true).open(sandbox.path(name)).unwrap();
            file.set_modified(time).unwrap();
        };
        for (touched, expected) in [(None, ""), (Some(own), "one"), (Some("common.h"), "one two")] {
            // A file is newer than the outputs for one run only, however coarse the clock is.
            if let Some(name) = touched {
                set_time(name, SystemTime::now() + Duration::from_secs(60));
            }
            let output = with_shims(&sandbox, tool).output().unwrap();
            if let Some(name) = touched {
                set_time(name, SystemTime::now() - Duration::from_secs(60));
            }

            let log = String::from_utf8_lossy(&output.stdout);
            let built: Vec<_> = ["one", "two"]
                .into_iter()
                .filter(|name| log.contains(&format!("-o {name}.spv")))
                .collect();
            assert_eq!(
                (output.status.success(), built.join(" ").as_str()),
                (true, expected),
                "{tool}: {log}"
            );
        }
    }
}
