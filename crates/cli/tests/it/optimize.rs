//! `opt` and `link`.

use crate::sandbox::Sandbox;

const SHADER: &str = r#"OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %out
    OpName %out "result" OpName %v "local" OpDecorate %size SpecId 3
    %void = OpTypeVoid %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0 %size = OpSpecConstant %uint 1
    %po = OpTypePointer Output %uint %pl = OpTypePointer Function %uint %out = OpVariable %po Output
    %main = OpFunction %void None %action %entry = OpLabel %v = OpVariable %pl Function
    OpStore %v %size %x = OpLoad %uint %v OpStore %out %x OpReturn OpFunctionEnd"#;

fn with_module(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.spvasm", text).succeeds("as a.spvasm -o a.spv");
    sandbox
}

/// The text of `a.spv` once `opt` has run with these flags.
fn after(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.succeeds(&format!("opt {flags} a.spv -o b.spv"));
    sandbox.succeeds("dis b.spv")
}

#[test]
fn levels_and_the_names_of_plain_passes_optimize() {
    let sandbox = with_module(SHADER);
    assert!(after(&sandbox, "").contains("OpLoad"));
    for flags in [
        "-O",
        "-Os",
        "--ssa-rewrite",
        "--scalar-replacement=100 --eliminate-local-single-store --validate-after-all",
    ] {
        let text = after(&sandbox, flags);
        assert!(!text.contains("OpLoad") && text.contains("\"result\""), "{flags}: {text}");
    }
}

#[test]
fn the_passes_of_a_hand_written_recipe_are_taken() {
    let recipe = "--wrap-opkill --merge-return --inline-entry-points-exhaustive \
        --remove-duplicates --strength-reduction --scalar-replacement --ssa-rewrite \
        --reduce-load-size=0.5 --eliminate-dead-code-aggressive --validate-after-all";
    assert!(!after(&with_module(SHADER), recipe).contains("OpLoad"));
}

#[test]
fn each_flag_can_be_printed_and_timed() {
    let sandbox = with_module(SHADER);
    let report = |flag: &str| {
        let flags = "--ssa-rewrite --unify-const --eliminate-dead-code-aggressive";
        let output = sandbox.pipe(&format!("opt {flag} {flags} a.spv -o b.spv"), b"");
        String::from_utf8(output.stderr).unwrap()
    };

    let printed = report("--print-all");
    let modules: Vec<&str> = printed.split("; IR ").skip(1).collect();
    let summary =
        |text: &str| format!("{} {}", text.lines().next().unwrap(), text.contains("OpLoad"));
    assert_eq!(
        modules.into_iter().map(summary).collect::<Vec<_>>(),
        [
            "before pass ssa-rewrite true",
            "before pass unify-const false",
            "before pass eliminate-dead-code-aggressive false",
            "after last pass false"
        ]
    );

    let times = report("--time-report");
    let flags: Vec<_> = times.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(flags, ["--ssa-rewrite", "--unify-const", "--eliminate-dead-code-aggressive"]);
}

#[test]
fn the_flag_after_which_a_module_is_invalid_is_named() {
    let sandbox = with_module(&SHADER.replace("%po =", "%list = OpTypeArray %uint %size %po ="));
    let flags = "--set-spec-const-default-value=3:0 --freeze-spec-const -O --validate-after-all";
    let message = sandbox.fails(&format!("opt {flags} a.spv -o b.spv"));
    assert!(message.contains("a.spv: after `--"), "{message}");
}

#[test]
fn every_flag_keeps_the_information_for_a_debugger_valid() {
    let source = "#version 450
        #extension GL_EXT_control_flow_attributes : require
        struct Ray { vec3 start; float lengths[2]; };
        layout(binding = 0) uniform Settings { int mode; Ray ray; };
        layout(binding = 1) uniform sampler2D map;
        layout(location = 0) out vec4 color;
        float total = 0;
        float march(Ray ray, sampler2D heights) {
            [[unroll]] for (int i = 0; i < 5; i++) { if (mode > 1) total += ray.lengths[i & 1]; }
            while (total < 9) { if (texture(heights, ray.start.xy).x > total++) return total; }
            return 0;
        }
        void main() { Ray copy = ray; copy.start.x = 1; color = vec4(march(copy, map)); }";
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", source).succeeds("glslang -V -gVS a.frag -o a.spv");

    let optimizing = spirant::opt::PASS_FLAGS
        .iter()
        .filter(|flag| flag.example().is_none() && !flag.example_passes().is_empty());
    for name in optimizing.filter_map(|flag| flag.names().next()) {
        let flags = format!("{name} --ssa-rewrite --loop-invariant-code-motion {name}");
        sandbox.succeeds(&format!("opt --validate-after-all {flags} a.spv -o b.spv"));
    }
}

#[test]
fn what_is_to_be_legalized_need_not_be_valid() {
    let text = SHADER
        .replace("%out = OpVariable", "%pp = OpTypePointer Function %po %out = OpVariable")
        .replace(
            "OpStore %v %size",
            "%p = OpVariable %pp Function OpStore %p %out OpStore %v %size",
        )
        .replace("OpStore %out %x", "%q = OpLoad %po %p OpStore %q %x");
    let sandbox = with_module(&text);
    assert!(sandbox.fails("opt -O a.spv -o b.spv").contains("the input is not valid"));
    assert!(after(&sandbox, "--legalize-hlsl").contains("OpStore %result %"));
    sandbox.succeeds("val b.spv");
}

#[test]
fn keep_names_spares_the_interface_wherever_it_stands() {
    let text = after(&with_module(SHADER), "--strip-debug --keep-names");
    assert!(text.contains("\"result\"") && !text.contains("\"local\""));
}

#[test]
fn a_file_of_flags_runs_in_its_place() {
    let sandbox = with_module(SHADER);
    sandbox.write(
        "flags",
        "\u{FEFF}# fix it\r\n--set-spec-const-default-value=3:9 --freeze-spec-const\r\n",
    );
    assert!(after(&sandbox, "-Oconfig=flags -O").contains("OpStore %result %uint_9"));
    sandbox.write("nested", "-Oconfig=nested").write("wrong", "--frobnicate").assert_refusals(&[
        ("opt -Oconfig=nested a.spv -o b.spv", "may not be used"),
        ("opt -Oconfig=wrong a.spv -o b.spv", "wrong: unknown option"),
    ]);
}

#[test]
fn no_file_of_flags_is_overwritten() {
    let sandbox = with_module(SHADER);
    sandbox.write("first", "-O").write("second", "-Os").write("own", "-o own").assert_refusals(&[
        ("opt -Oconfig=first a.spv -o first", "cannot write first: it is also an input"),
        ("opt -Oconfig=first -Oconfig=second a.spv -o ./first", "it is also an input"),
        ("opt -Oconfig=own a.spv", "it is also an input"),
    ]);
    assert_eq!([sandbox.text("first"), sandbox.text("own")], ["-O", "-o own"]);
}

#[test]
fn a_transformation_that_is_not_built_is_an_error() {
    let message = with_module(SHADER).fails("opt --workaround-1209 a.spv -o b.spv");
    assert_eq!(message, "error: `--workaround-1209` is not implemented\n");
}

#[test]
fn the_input_is_validated_unless_that_is_skipped_and_may_be_rewritten_in_place() {
    let sandbox = with_module(SHADER);
    let before = sandbox.read("a.spv");
    assert!(
        sandbox.fails("opt -O --target-env=vulkan1.0 a.spv -o a.spv").starts_with("error: a.spv: ")
    );
    assert_eq!(sandbox.read("a.spv"), before);
    sandbox.succeeds("opt -O --target-env=vulkan1.0 --skip-validation a.spv -o a.spv");
    assert!(sandbox.read("a.spv").len() < before.len());
}

#[test]
fn link_names_the_file_with_a_missing_symbol() {
    let sandbox = with_module(
        r#"OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
        OpDecorate %f LinkageAttributes "f" Import
        %void = OpTypeVoid %action = OpTypeFunction %void
        %f = OpFunction %void None %action OpFunctionEnd"#,
    );
    assert_eq!(
        sandbox.fails("link a.spv"),
        "error: a.spv: it imports `f`, which no module exports\n"
    );
    assert!(
        sandbox.fails("link a.spv --target-env vulkan1.0").contains("does not take SPIR-V 1.6")
    );
    sandbox.succeeds("link a.spv --allow-partial-linkage");
    sandbox.succeeds("val out.spv");
}

#[test]
fn a_library_and_a_shader_are_compiled_apart_and_linked() {
    let start = "#version 450
        struct Light { vec3 direction; float gain; };
        layout(binding = 0) uniform Scene { vec4 ambient; } scene;";
    let library = "layout(location = 1) in vec3 normal;
        vec3 shade(Light light) {
            return scene.ambient.rgb + light.gain * dot(normal, light.direction) + gl_FragCoord.z;
        }";
    let shader = "layout(location = 0) out vec4 colour;
        vec3 shade(Light light);
        void main() { colour = vec4(shade(Light(gl_FragCoord.xyz, 2.0)), scene.ambient.a); }";

    let sandbox = Sandbox::new();
    for (name, text) in [("library", library), ("shader", shader)] {
        sandbox.write(&format!("{name}.frag"), format!("{start}\n{text}"));
        sandbox.succeeds(&format!("glslang -V --no-link {name}.frag -o {name}.spv"));
    }

    sandbox.succeeds("link shader.spv library.spv -o a.spv");
    sandbox.succeeds("val --target-env vulkan1.0 a.spv");
    let text = sandbox.succeeds("dis a.spv");
    assert!(!text.contains("Linkage") && text.matches("Binding 0").count() == 1, "{text}");
    assert!(!after(&sandbox, "-O --target-env vulkan1.0").contains("OpFunctionCall"));
}

#[test]
fn files_that_are_compiled_apart_share_their_globals() {
    let sandbox = Sandbox::new();
    sandbox.write("library.comp", "#version 450\nuint total, step = 7; void add() { total += 2; }");
    let shader = "#version 450\nlayout(binding = 0) buffer Out { uint result; };
        uint total, step; void add();
        void main() { total = step; add(); result = total; }";
    sandbox.write("shader.comp", shader);
    for name in ["library", "shader"] {
        sandbox.succeeds(&format!("glslang -V --no-link {name}.comp -o {name}.spv"));
    }
    sandbox.succeeds("link shader.spv library.spv -o a.spv");
    let text = after(&sandbox, "-O --target-env vulkan1.0");
    assert!(text.contains(" %uint_9\n"), "{text}");
}

#[test]
fn link_names_both_files_of_a_conflict_and_leaves_the_output() {
    let sandbox = Sandbox::new();
    sandbox.write("a.comp", "#version 450\nlayout(local_size_x = 4) in; void main() {}");
    sandbox.write("b.comp", "#version 450\nlayout(local_size_x = 8) in;").write("out.spv", "old");
    for name in ["a", "b"] {
        sandbox.succeeds(&format!("glslang -V --no-link {name}.comp -o {name}.spv"));
    }
    assert_eq!(
        sandbox.fails("link a.spv b.spv"),
        "error: b.spv: its local_size_x is 8, but that of a.spv is 4\n"
    );
    assert_eq!(sandbox.read("out.spv"), b"old");
    sandbox.succeeds("link --create-library=true --verify-ids=false --target-env vulkan1.0 b.spv");
}

#[test]
fn what_is_written_is_validated_unless_that_is_skipped() {
    let sandbox = with_module(&SHADER.replace("OpStore %out %x", "OpStore %out %v"));
    assert!(sandbox.fails("link a.spv").starts_with("error: a.spv: the input is not valid: "));
    assert!(!sandbox.path("out.spv").exists());
    sandbox.succeeds("link --skip-validation a.spv");

    let sandbox = with_module(&SHADER.replace("%po =", "%list = OpTypeArray %uint %size %po ="));
    let flags = "opt --set-spec-const-default-value=3:0 --freeze-spec-const a.spv -o b.spv";
    assert!(sandbox.fails(flags).contains("not with these values of its specialization constants"));
    sandbox.succeeds(&format!("{flags} --skip-validation"));
}
