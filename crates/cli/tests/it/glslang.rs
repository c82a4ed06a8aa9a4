//! `glslang`, with its arguments, streams and exit statuses.

use crate::shaders::{EMPTY, Outcome, sandbox};

const ERROR: &str =
    "'' : expected an expression, found `]`\nERROR: 1 compilation errors.  No code generated.\n\n";
const NO_MODULE: &str = "SPIR-V is not generated for failed compile or link\n";

#[test]
fn statuses_and_streams_are_those_of_glslang() {
    let sandbox = sandbox();
    sandbox.write("none.vert", "#version 450\n");
    let failure = format!("fails.vert\nERROR: fails.vert:2: {ERROR}");
    for (arguments, status, stdout, stderr) in [
        ("a.vert", 0, "", ""),
        ("a.vert none.vert", 0, "a.vert\nnone.vert\n", ""),
        ("fails.vert", 2, failure.as_str(), ""),
        ("-l a.vert", 0, "", "a.vert\n"),
        ("-V -C -t --enhanced-msgs a.vert b.frag", 0, "", "a.vert\nb.frag\n"),
        ("-V --quiet -w warns.vert", 0, "", ""),
        ("-V fails.vert", 2, NO_MODULE, &failure),
        ("-V -s fails.vert", 2, NO_MODULE, ""),
        ("-V -s none.vert", 3, NO_MODULE, ""),
        ("--quiet --error-column fails.vert", 2, &format!("ERROR: fails.vert:2:15: {ERROR}"), ""),
        ("-E a.vert", 0, EMPTY, ""),
        ("-dumpversion", 0, "11:16.6.0\n", ""),
    ] {
        assert_eq!(
            sandbox.outcome(&format!("glslang {arguments}")),
            Outcome { status, stdout: stdout.into(), stderr: stderr.into() },
            "{arguments}"
        );
    }

    assert!(sandbox.has("vert.spv") && sandbox.has("frag.spv"));
    let absolute = sandbox.outcome("glslang --absolute-path fails.vert");
    assert!(!absolute.stdout.contains("ERROR: fails.vert"));
    let one_output = sandbox.outcome("glslang -V a.vert b.frag -o one");
    assert!(one_output.stderr.contains("only the fragment stage is written"));
    assert!(
        sandbox.succeeds("glslang -V --version a.vert").starts_with("Glslang Version: 11:16.6.0\n")
    );
    assert!(
        sandbox.pipe("glslang --stdin -S frag", b"]").stdout.starts_with(b"stdin\nERROR: stdin:1:")
    );
}

#[test]
fn the_default_version_is_es_100() {
    let sandbox = sandbox();
    sandbox.write("desktop.frag", "float a;\nvoid main() {}");
    assert_eq!(sandbox.outcome("glslang desktop.frag").status, 2);
    assert_eq!(sandbox.outcome("glslang -d desktop.frag").status, 0);
}

#[test]
fn flags_shape_the_module() {
    let sandbox = sandbox();
    sandbox
        .write("c.comp.glsl", EMPTY)
        .write("other.vert", "#version 450\nvoid start() {}")
        .write("library.vert", "#version 450\nvoid f();\nvoid g() { f(); }")
        .write("calls.vert", "#version 450\nvoid start();\nvoid main() { start(); }")
        .write(
            "limits.conf",
            sandbox.succeeds("glslang -c").replace("MaxVertexAttribs 64", "MaxVertexAttribs 21"),
        );

    sandbox.assert_modules(&[
        ("glslang -V c.comp.glsl", &["GLCompute"]),
        ("glslang -V100 -S frag plain.glsl", &["OriginUpperLeft"]),
        ("glslang -G b.frag", &["OriginLowerLeft"]),
        ("glslang --client opengl100 b.frag", &["OriginLowerLeft"]),
        ("glslang --target-env vulkan1.1 --spirv-val a.vert", &["Version: 1.3"]),
        ("glslang --target-env spirv1.4 --target-env vulkan1.1 a.vert", &["Version: 1.4"]),
        ("glslang -V --glsl-version 320es a.vert", &["ESSL 320"]),
        ("glslang -V -DVALUE=2 -UVALUE --define-macro VALUE=3 value.vert", &["%float 3"]),
        ("glslang -V -Pconst/**/float/**/VALUE=4; value.vert", &["%float 4"]),
        ("glslang -V -DVALUE=gl_MaxVertexAttribs limits.conf value.vert", &["%float 21"]),
        ("glslang -V -e begin a.vert", &["\"begin\""]),
        ("glslang -V -e begin --sep start other.vert", &["\"begin\""]),
        ("glslang -V --no-link library.vert", &["Export", "Import", "!OpEntryPoint"]),
        ("glslang -V -Os -Od calls.vert other.vert", &["OpFunctionCall"]),
        ("glslang -V -Os calls.vert other.vert", &["!OpFunctionCall"]),
    ]);
}

#[test]
fn text_forms_of_output() {
    let sandbox = sandbox();
    sandbox.succeeds("glslang -V -x a.vert");
    assert!(
        sandbox.text("vert.spv").lines().nth(1).unwrap().starts_with("\t0x07230203,0x00010000,")
    );
    sandbox.succeeds("glslang -V --vn code -Iinc --depfile d src/uses.frag");
    let header = sandbox.text("frag.spv");
    assert!(
        header.contains("#pragma once\nconst uint32_t code[] = {\n\t0x07230203,")
            && header.ends_with("0x00010038\n};\n")
    );
    assert_eq!(sandbox.text("d"), "frag.spv: src/uses.frag src/near.h inc/far.h\n");
    assert!(sandbox.succeeds("glslang -H a.vert").contains("OpEntryPoint Vertex"));
    assert_eq!(sandbox.succeeds("glslang -V --spirv-dis a.vert"), sandbox.succeeds("dis vert.spv"));
}

#[test]
fn an_include_is_also_looked_for_beside_outer_files() {
    let sandbox = sandbox();
    sandbox.write("inc/far.h", "#include \"near.h\"").succeeds("glslang -V -Iinc src/uses.frag");
    assert!(sandbox.fails("compile -Iinc src/uses.frag").contains("cannot include `near.h`"));
}

#[test]
fn faulty_command_lines_are_refused() {
    sandbox().assert_refusals(&[
        ("glslang", "no input files"),
        ("glslang plain.glsl", "give one with `-S`"),
        ("glslang a.vert -o out", "needs `-V` or `-G`"),
        ("glslang --target-env spirv1.3 a.vert", "needs `-V` or `-G`"),
        ("glslang -E -l a.vert", "cannot be used with `-l`"),
        ("glslang --stdin", "needs `-S`"),
        ("glslang -V --vn a[1];int a.vert", "an identifier of C"),
        ("glslang -V -D a.vert", "only GLSL"),
        ("glslang -V a.vert.hlsl", "only GLSL"),
        ("glslang -V --hlsl-iomap a.vert", "only GLSL"),
        ("glslang -i a.vert", "the insides of glslang"),
    ]);
}

#[test]
fn relaxed_errors_are_warnings() {
    let sandbox = sandbox();
    for (source, warning) in [
        ("#version 310 es\nfloat a; void main() {}", "no default precision"),
        (
            "#version 450\nvoid main() { int64_t a = 1l; subgroupBarrier(); }",
            "uses GL_KHR_shader_subgroup_basic",
        ),
        (
            "#version 310 es\nint a = 1, b = a; void main() {}",
            "uses GL_EXT_shader_non_constant_global_initializers",
        ),
        ("#version 310 es\n#if !UNDEFINED\nvoid main() {}\n#endif", "`UNDEFINED` is not a macro"),
        ("#version 450\n#if 1 2\nvoid main() {}\n#endif", "expected an operator"),
        ("#version 450\n#if 1\nvoid main() {}\n#endif extra", "expected the end of the line"),
        ("#version 460\nvoid main() { switch (1) { case 1: } }", "the last label"),
    ] {
        sandbox.write("r.frag", source);
        assert_eq!(sandbox.outcome("glslang --target-env vulkan1.1 r.frag").status, 2, "{source}");
        let Outcome { status, stderr, .. } =
            sandbox.outcome("glslang --target-env vulkan1.1 -r --spirv-val r.frag");
        assert!(status == 0 && stderr.contains("WARNING") && stderr.contains(warning), "{stderr}");
    }
    assert_eq!(sandbox.outcome("glslang -V -r fails.vert").status, 2);
}

#[test]
fn files_that_contradict_each_other_fail_to_link() {
    let sandbox = sandbox();
    sandbox
        .write("int.vert", "#version 450\nint a; void main() {}")
        .write("float.vert", "#version 450\nfloat a;");
    assert_eq!(sandbox.outcome("glslang -l int.vert float.vert").status, 3);
    assert_eq!(sandbox.outcome("glslang -l int.vert fails.vert").status, 2);
}
