//! `compile`, with the arguments of glslc.

use crate::shaders::{EMPTY, Outcome, sandbox};

#[test]
fn outputs_have_the_names_that_glslc_gives() {
    for (arguments, names) in [
        ("a.vert", "a.spv"),
        ("-c -Iinc a.vert src/uses.frag", "a.vert.spv uses.frag.spv"),
        ("-c -fshader-stage=vertex plain.glsl", "plain.spv"),
        ("-c --target-env=vulkan1.2 rays.rgen", "rays.spv"),
        ("-S b.frag", "b.frag.spvasm"),
        ("-MD a.vert", "a.spv a.vert.spv.d"),
        ("-MD a.vert -o src/out", "src/out src/out.d"),
    ] {
        let sandbox = sandbox();
        assert_eq!(sandbox.outcome(&format!("compile {arguments}")), Outcome::default());
        assert!(names.split(' ').all(|name| sandbox.has(name)), "{arguments}");
    }
}

#[test]
fn flags_shape_the_module() {
    let sandbox = sandbox();
    sandbox
        .write("pragma.vert", "#version 450\n#pragma shader_stage(compute)\nvoid main() {}")
        .write("bare.vert", "void main() {}")
        .write("glsl.hlsl", EMPTY)
        .write("limits.conf", "MaxVertexAttribs 21\n")
        .write(
            "unused.frag",
            "#version 450\nlayout(binding = 3) uniform sampler2D s;\nvoid f() {}\nvoid main() \
             { f(); }",
        );

    sandbox.assert_modules(&[
        ("compile a.vert", &["Version: 1.0", "OpEntryPoint Vertex"]),
        ("compile pragma.vert", &["OpEntryPoint GLCompute"]),
        ("compile -fshader-stage=frag pragma.vert", &["OpEntryPoint Fragment"]),
        ("compile a.vert -fshader-stage=frag", &["OpEntryPoint Vertex"]),
        (
            "compile -x glsl -fshader-stage=vert -fentry-point=other glsl.hlsl",
            &["\"main\"", "!other"],
        ),
        ("compile --target-env=vulkan1.2 a.vert", &["Version: 1.5"]),
        ("compile --target-spv=spv1.4 --target-env=vulkan1.1 a.vert", &["Version: 1.4"]),
        ("compile --target-env=opengl -DVALUE=GL_SPIRV value.vert", &["%float 100"]),
        ("compile -std=310es bare.vert", &["ESSL 310"]),
        ("compile -DVALUE=gl_MaxVertexAttribs value.vert", &["%float 16"]),
        ("compile -DVALUE=gl_MaxVertexAttribs -flimit-file limits.conf value.vert", &["%float 21"]),
        ("compile -O -O0 unused.frag", &["OpFunctionCall", "Binding 3"]),
        ("compile -O unused.frag", &["!OpFunctionCall", "!Binding 3", "!OpName"]),
        ("compile -Os -fpreserve-bindings unused.frag", &["!OpFunctionCall", "Binding 3"]),
        ("compile -O -g unused.frag", &["OpName %main", "OpLine"]),
    ]);

    let limits = sandbox
        .command("compile")
        .args(["-flimit=MaxLights 3", "--show-limits"])
        .output()
        .unwrap()
        .stdout;
    assert!(String::from_utf8(limits).unwrap().contains("MaxLights 3\n"));
}

#[test]
fn text_forms_of_output() {
    let sandbox = sandbox();
    assert_eq!(
        sandbox.succeeds("compile -E -DVALUE=2 value.vert"),
        sandbox.text("value.vert").replace("VALUE", "2")
    );
    sandbox.succeeds("compile -E a.vert b.frag -o both");
    assert_eq!(sandbox.text("both"), EMPTY.repeat(2));

    let numbers = sandbox.succeeds("compile -mfmt=num a.vert -o -");
    assert!(
        numbers.starts_with("0x07230203,0x00010000,0x00000000,")
            && numbers.ends_with("0x00010038\n")
    );
    assert_eq!(
        sandbox.succeeds("compile -mfmt=c a.vert -o -"),
        format!("{{{}}}\n", numbers.trim_end())
    );
    sandbox.succeeds("compile -S a.vert");
    assert_eq!(
        sandbox.module("compile a.vert.spvasm").len(),
        sandbox.module("compile a.vert").len()
    );
    assert!(sandbox.succeeds("compile --version a.vert").starts_with("shaderc v2026.3 "));
}

#[test]
fn messages_come_in_three_forms() {
    let sandbox = sandbox();
    let message = "expected an expression, found `]`";
    assert!(
        sandbox
            .fails("compile fails.vert")
            .starts_with(&format!("error: {message}\n --> fails.vert:2:15\n"))
    );
    let short = format!("fails.vert:2: error: {message}\n1 error generated.\n");
    assert_eq!(sandbox.fails("compile --diagnostics=short fails.vert"), short);
    let json = sandbox.fails("compile --diagnostics=json -c fails.vert none.vert");
    let json: Vec<serde_json::Value> =
        json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((&json[0]["message"], &json[1]["severity"]), (&message.into(), &"error".into()));
}

#[test]
fn warnings_can_be_dropped_or_made_errors() {
    let sandbox = sandbox();
    let warned = sandbox.outcome("compile warns.vert");
    assert!(warned.status == 0 && warned.stderr.contains("extension not supported: GL_none"));
    assert!(sandbox.fails("compile -Werror warns.vert").starts_with("error"));

    // `-w` wins in either order.
    assert_eq!(sandbox.outcome("compile -w -Werror warns.vert"), Outcome::default());
    assert_eq!(sandbox.outcome("compile -Werror -w warns.vert"), Outcome::default());
}

#[test]
fn faulty_command_lines_are_refused() {
    sandbox().assert_refusals(&[
        ("compile", "no input files"),
        ("compile none.vert", "cannot read none.vert"),
        ("compile plain.glsl", "stage"),
        ("compile src/uses.frag", "there is no folder to search"),
        ("compile -Isrc src/uses.frag", "no such file in `src`"),
        ("compile a.vert b.frag", "several files need `-c`"),
        ("compile -c a.vert b.frag -o out", "`-o` cannot name"),
        ("compile -c a.vert ./a.vert", "both a.vert and ./a.vert would be written here"),
        ("compile -c -MD -MF d a.vert b.frag", "cannot be used with several files"),
        ("compile -MF d a.vert", "need `-M` or `-MD`"),
        ("compile -M -MD a.vert", "cannot be used together"),
        ("compile -MD -MF out a.vert -o out", "cannot also be the output"),
        ("compile -S -mfmt=c a.vert", "`-mfmt` and `--wgsl` cannot be used"),
        ("compile -O3 a.vert", "unknown option `-O3`"),
        ("compile --target-env=opencl1.2 a.vert", "expected vulkan"),
        ("compile -flimit=MaxCats a.vert", "`MaxCats` is not a resource limit"),
        ("compile -flimit=MaxLights a.vert", "needs an integer"),
        ("compile -x hlsl a.vert", "only GLSL"),
        ("compile a.hlsl", "only GLSL"),
        ("compile -fhlsl-iomap a.vert", "only GLSL"),
    ]);
}

#[test]
fn no_input_or_old_output_is_lost() {
    let sandbox = sandbox();
    sandbox.write("old", "old").assert_refusals(&[
        ("compile fails.vert -o old", "expected"),
        ("compile -E a.vert src/uses.frag -o old", "cannot include"),
        ("compile a.vert -o a.vert", "it is also an input"),
        ("compile -Iinc src/uses.frag -o inc/far.h", "it is also an input"),
        ("compile -E -Iinc src/uses.frag -o src/near.h", "it is also an input"),
        ("compile -MD -MF a.vert a.vert", "it is also an input"),
        ("glslang -V -Iinc src/uses.frag -o inc/far.h", "it is also an input"),
    ]);
    assert_eq!(
        ["old", "a.vert", "inc/far.h", "src/near.h"].map(|name| sandbox.text(name)),
        ["old", EMPTY, "", ""]
    );
}

#[test]
fn rules_of_dependencies_are_escaped() {
    let sandbox = sandbox();
    let rule = "src/uses.frag src/near.h inc/far.h\n";
    assert_eq!(
        sandbox.succeeds("compile -M -Iinc src/uses.frag a.vert"),
        format!("uses.frag.spv: {rule}a.vert.spv: a.vert\n")
    );
    sandbox.succeeds("compile -MD -MF d -MT $(OUT) -Iinc src/uses.frag");
    assert_eq!(sandbox.text("d"), format!("$(OUT): {rule}"));

    let list = |name: &str| {
        sandbox.write(name, EMPTY).command("compile -M -MT t").arg(name).output().unwrap()
    };
    assert_eq!(list("a b#$.vert").stdout, b"t: a\\ b\\#$$.vert\n");
    assert!(!list("a;b.vert").status.success());

    // No file of Windows has such a name.
    if cfg!(unix) {
        assert_eq!(list("a b#$:\\ .vert").stdout, b"t: a\\ b\\#$$\\:\\\\\\ .vert\n");
        assert!(!list("a\nb.vert").status.success());
    }
}

#[test]
fn the_form_that_vulkano_runs_is_not_escaped() {
    let sandbox = sandbox();
    sandbox.write("a b.h", EMPTY.replace("#version 450", ""));
    let arguments = "compile -x glsl -fshader-stage=vert -fentry-point=main -MD -MF d -o - -";
    assert!(
        sandbox
            .pipe(arguments, b"#version 450\n#include \"a b.h\"")
            .stdout
            .starts_with(&[3, 2, 0x23, 7])
    );
    assert_eq!(sandbox.text("d"), "-: <stdin> a b.h\n");
}

#[test]
fn a_batch_reports_in_order_and_goes_on_after_an_error() {
    let sandbox = sandbox();
    // Each job with an odd number has a syntax error.
    let job = |index| {
        format!(
            "value.vert '-DVALUE={index} {}' -o {index}.spv\n",
            if index % 2 == 0 { "" } else { "+" }
        )
    };
    sandbox.write("jobs", format!("# note\n\n{}", (0..40).map(job).collect::<String>()));
    sandbox.write("names", (0..40).map(|index| format!("{index}.vert -c\n")).collect::<String>());
    assert!(
        sandbox
            .fails("compile --diagnostics=short -j1 --jobs-file jobs")
            .ends_with("20 errors generated.\n")
    );

    let alone = sandbox.read("38.spv");
    sandbox.fails("compile -j 8 --jobs-file jobs");
    assert!(sandbox.read("38.spv") == alone && !sandbox.has("39.spv"));

    // None of these files exists, so each job has one message.
    let messages = sandbox.fails("compile --diagnostics=short --jobs=8 --jobs-file names");
    assert!(
        messages
            .lines()
            .take(40)
            .zip(0..)
            .all(|(line, index)| line.contains(&format!(" {index}.vert")))
    );

    sandbox
        .write("quote", "a.vert\r\nb.frag\r'")
        .write("nested", "--watch a.vert")
        .assert_refusals(&[
            ("compile --jobs-file quote", "quote:3: a quote is not closed"),
            (
                "compile --jobs-file nested",
                "nested:1: `--jobs-file`, `--jobs` and `--watch` belong",
            ),
        ]);
}
