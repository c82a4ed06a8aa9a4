//! What the old tools accept beyond their help.

use crate::shaders::sandbox;

const BLOCK: &str =
    "#version 450\nlayout(binding = 0) uniform U { vec4 v; };\nvoid main() { gl_Position = v; }\n";

#[test]
fn the_version_is_printed_beside_any_known_flag() {
    let sandbox = sandbox();
    for flags in [
        "--depfile d",
        "-o out",
        "-E -l",
        "-q",
        "--stdin",
        "-D",
        "-i",
        "--hlsl-iomap",
        "-V -G",
        "--quiet",
    ] {
        assert!(
            sandbox.succeeds(&format!("glslang --version {flags}")).starts_with("Glslang Version"),
            "{flags}"
        );
    }
    assert!(sandbox.fails("glslang --version --none").contains("unknown option"));
    assert!(sandbox.succeeds("compile -x hlsl -fhlsl-iomap --version").starts_with("shaderc"));
    assert!(!sandbox.has("d") && !sandbox.has("out"));
}

#[test]
fn other_spellings_have_the_same_effect() {
    let sandbox = sandbox();
    sandbox.write("block.vert", BLOCK).write("limits", "MaxVertexAttribs 21").assert_modules(&[
        ("glslang -V -R --sbs U buffer block.vert", &["BufferBlock"]),
        ("glslang -V -R --set-block-storage U push_constant block.vert", &["PushConstant"]),
        (
            "glslang -V --shift-UBO-binding 3 --Target-Env vulkan1.1 block.vert",
            &["Binding 3", "Version: 1.3"],
        ),
        ("glslang -V --d VALUE=5 value.vert", &["%float 5"]),
        ("glslang -V -g3 -entry start a.vert", &["OpLine", "\"start\""]),
        ("glslang -V --target-env opengl -DVALUE=GL_SPIRV value.vert", &["%float 100"]),
        (
            "glslang -G --target-env vulkan1.1 -V -DVALUE=VULKAN value.vert",
            &["%float 100", "Version: 1.3"],
        ),
        ("glslang -V --hlsl-enable-16bit-types -fhlsl_functionality1 a.vert", &["OpEntryPoint"]),
        ("compile -fubo-binding-base 0x10 block.vert", &["Binding 16"]),
        ("compile -fubo-binding-base vert 010 block.vert", &["Binding 8"]),
        ("compile -flimit-filelimits -DVALUE=gl_MaxVertexAttribs value.vert", &["%float 21"]),
        ("compile -O -fmax-id-bound=5000000 -fhlsl-16bit-types block.vert -x hlsl", &["!OpName"]),
        ("compile -O --keep-names block.vert", &["OpMemberName %U 0 \"v\""]),
    ]);

    sandbox.succeeds("glslang --depfile d a.vert");
    assert!(!sandbox.has("d"));
}

#[test]
fn the_switches_of_spirv_tools_take_true_and_false() {
    let sandbox = sandbox();
    sandbox.succeeds("compile a.vert");
    assert_eq!(sandbox.succeeds("dis --raw-id=true a.spv"), sandbox.succeeds("dis --raw-id a.spv"));
    assert_eq!(sandbox.succeeds("dis --raw-id=false a.spv"), sandbox.succeeds("dis a.spv"));
    assert!(sandbox.fails("dis --raw-id=1 a.spv").contains("takes no value"));
}

#[test]
fn an_environment_of_spirv_tools_may_have_a_tail() {
    let sandbox = sandbox();
    sandbox.write("a.spvasm", "OpNop").succeeds("as --target-env vulkan1.2.0 a.spvasm");
    assert!(sandbox.succeeds("dis out.spv").contains("Version: 1.5"));
    assert!(sandbox.fails("as --target-env vulkan1.20 a.spvasm").contains("expected one of"));
    assert!(sandbox.write("empty", "").fails("as empty").contains("empty: the file is empty"));
}

#[test]
fn validation_can_be_skipped() {
    let sandbox = sandbox();
    let source = "#version 450\n#extension GL_EXT_spirv_intrinsics : require\n\
        spirv_instruction(id = 128) float integer_add(float a, float b);\n\
        void main() { gl_PointSize = integer_add(1.0, 2.0); }";
    sandbox
        .write("wrong.vert", source)
        .write("jobs", "wrong.vert --skip-validation -o skipped\nwrong.vert -o checked");
    for command in ["compile", "glslang -V"] {
        assert!(sandbox.outcome(&format!("{command} wrong.vert")).stderr.contains("not valid"));
        sandbox.succeeds(&format!("{command} --skip-validation wrong.vert"));
    }
    sandbox.fails("compile --jobs-file jobs");
    assert!(sandbox.has("skipped") && !sandbox.has("checked"));
}

#[test]
fn queries_can_list_what_nothing_uses() {
    let sandbox = sandbox();
    let source = "#version 450\nin vec4 idle;\nlayout(std140) uniform A { vec4 a; };\n\
        layout(packed) uniform B { vec4 b; };\nbuffer C { vec4 c; };\n\
        layout(std430) buffer D { vec4 d; };\nvoid main() {}";
    sandbox.write("idle.vert", source);
    for (flag, expected) in [
        ("-q", ""),
        ("--reflect-all-io-variables", "idle"),
        ("--reflect-shared-std140-ubo", "a A"),
        ("--reflect-shared-std140-ssbo", "c C"),
    ] {
        let listing = sandbox.succeeds(&format!("glslang -l -q {flag} idle.vert"));
        let names: Vec<&str> = listing
            .lines()
            .filter_map(|line| line.split_once(": offset"))
            .map(|(name, _)| name)
            .collect();
        assert_eq!(names.join(" "), expected);
    }
}

#[test]
fn a_file_of_limits_may_have_comments_and_for_glslang_unknown_names() {
    let sandbox = sandbox();
    sandbox.write("a.conf", "# Für später\r\nMaxCats 9\r\nMaxVertexAttribs 21 # not 22\r\n");
    let arguments = "-DVALUE=gl_MaxVertexAttribs value.vert";
    assert!(sandbox.module(&format!("glslang -V a.conf {arguments}")).contains("%float 21"));
    let warning = sandbox.outcome("glslang a.conf a.vert").stderr;
    assert!(warning.starts_with("warning: a.conf:2: `MaxCats` is not"));

    sandbox.write("b.conf", "\n\nMaxLights many").assert_refusals(&[
        ("compile -flimit-file a.conf a.vert", "error: a.conf:2: `MaxCats` is not"),
        ("glslang b.conf a.vert", "b.conf:3: "),
    ]);
}
