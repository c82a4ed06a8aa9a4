//! Compiling in steps gives what one call gives, whatever changes between the steps.

use spirant::glsl::{
    CheckedUnit, DebugInfo, IncludeRequest, LinkedProgram, NoIncludes, ReflectionOptions,
    ResourceList, Unit,
};
use spirant::{Compiler, Diagnostics, Source, Stage, TargetEnv};

const VERTEX: &str = "#version 450
    uniform Camera { mat4 view; };
    in vec4 position; out vec2 uv; out vec3 normal;
    void main() { uv = position.xy; normal = position.xyz; gl_Position = view * position; }";
const FRAGMENT: &str = "#version 450
    uniform sampler2D albedo; uniform Camera { mat4 view; };
    in vec3 normal; in vec2 uv; out vec4 color;
    vec4 shade();
    void main() { color = view * texture(albedo, uv + normal.xy) * shade(); }";
const SHADE: &str = "#version 450\nvec4 shade() { return vec4(0.5); }";

fn unit(name: &str, text: &str) -> Unit {
    Unit::new(Source::new(name, text))
}

fn checked(compiler: &Compiler, unit: Unit) -> CheckedUnit {
    compiler.check(unit, &mut NoIncludes).unwrap().0
}

fn linked(compiler: &Compiler, units: Vec<Unit>) -> Result<LinkedProgram, Diagnostics> {
    let files = units.into_iter().map(|unit| (checked(compiler, unit), compiler));
    Ok(LinkedProgram::link(files)?.0)
}

fn mapping() -> Compiler {
    Compiler::new().auto_bindings(true).auto_locations(true)
}

/// Two stages, of one file each and with the second in two files.
fn programs() -> [Vec<Unit>; 2] {
    let whole = FRAGMENT.replace("shade();\n", "shade() { return vec4(0.5); }\n");
    [
        vec![unit("a.frag", &whole), unit("a.vert", VERTEX)],
        vec![unit("a.frag", FRAGMENT), unit("a.vert", VERTEX), unit("b.frag", SHADE)],
    ]
}

#[test]
fn the_modules_are_those_of_one_call() {
    let compilers = [
        mapping(),
        mapping().map_across_stages(true),
        mapping().relaxed_rules(true),
        mapping().optimize(spirant::glsl::Optimization::Size),
        mapping().debug_info(DebugInfo::VariablesAndSource),
        mapping().target(TargetEnv::OPENGL_4_5).hide_unread_outputs(true),
    ];
    for compiler in compilers {
        for units in programs() {
            let expected = compiler.compile_program(units.clone(), &mut NoIncludes).modules;
            assert_eq!(expected.len(), 2);
            let mut program = linked(&compiler, units).unwrap();
            for module in expected {
                assert_eq!(
                    compiler.generate(&mut program, module.stage).unwrap(),
                    module.words,
                    "{compiler:?}"
                );
            }
        }
    }
}

#[test]
fn other_settings_repeat_the_check_without_the_includer() {
    let text = "#version 450\n#include <a>\n#include <a>\nvoid main() { gl_PointSize = SIZE; }";
    let header = Source::new("a", "#pragma once\n#define SIZE 2.0");
    let mut includer = |_: &IncludeRequest<'_>| Ok(header.clone());
    let (mut file, _) = Compiler::new().check(unit("a.vert", text), &mut includer).unwrap();

    let debugging = Compiler::new().debug_info(DebugInfo::Lines);
    for compiler in [Compiler::new(), Compiler::new(), debugging] {
        let (mut program, _) = LinkedProgram::link([(file.hand_over(), &compiler)]).unwrap();
        let expected = compiler.compile_unit(unit("a.vert", text), &mut includer).unwrap();
        assert_eq!(compiler.generate(&mut program, Stage::Vertex).unwrap(), expected.words);
    }
}

#[test]
fn stages_that_were_checked_apart_are_compared_by_name() {
    let block =
        |member: &str| format!("#version 450\nuniform U {{ vec4 {member}; }};\nvoid main() {{}}");
    // Each name is the same number in its own file's table.
    let units = vec![unit("a.vert", &block("one")), unit("a.frag", &block("two"))];
    let errors = linked(&mapping(), units).unwrap_err();
    assert_eq!(errors.reports[0].message, "`U` has another type in the vertex stage");
    assert_eq!(errors.reports[0].place.as_ref().unwrap().file, "a.frag");
}

#[test]
fn stages_can_agree_on_automatic_numbers() {
    let [units, _] = programs();
    for (agree, camera, uv) in [(false, 1, 1), (true, 0, 0)] {
        let compiler = mapping().map_across_stages(agree);
        let mut program = linked(&compiler, units.clone()).unwrap();
        let text = spirant::disassemble(&compiler.generate(&mut program, Stage::Fragment).unwrap())
            .unwrap();
        assert!(text.contains(&format!("OpDecorate %_ Binding {camera}\n")), "{text}");
        assert!(text.contains(&format!("OpDecorate %uv Location {uv}\n")), "{text}");
    }
}

#[test]
fn reflection_names_elements_in_three_ways() {
    let text = "#version 450
        struct Cell { float weight; float age; };
        layout(binding = 0, std430) buffer Grid { Cell cells[4]; };
        void main() { cells[2].age = 1.0; }";
    let mut program = linked(&Compiler::new(), vec![unit("a.comp", text)]).unwrap();
    let plain = ReflectionOptions::default();
    for (options, name, offset) in [
        (plain, "cells[2].age", 20),
        (plain.drop_indices(true), "cells.age", 4),
        (plain.first_elements_of_buffers(true), "cells[0].age", 4),
    ] {
        let active = program.reflect(options).unwrap();
        let member = &active.list(ResourceList::Uniforms)[0];
        assert_eq!((&*member.name, member.offset, member.top_size), (name, Some(offset), Some(4)));
    }
}

#[test]
fn a_missing_stage_or_target_gives_no_module() {
    let failure = |compiler: Compiler, stage| {
        let units = vec![unit("a.vert", "#version 450\nvoid main() {}")];
        let mut program = linked(&compiler, units).unwrap();
        compiler.generate(&mut program, stage).unwrap_err().to_string()
    };
    assert!(failure(Compiler::new(), Stage::Mesh).contains("no mesh stage"));
    assert!(failure(Compiler::new().target(None), Stage::Vertex).contains("no target"));
}

#[test]
fn source_strings_count_their_own_lines() {
    let strings = [
        (None, "#version 450\nint a = 1 + \\\n2;\n"),
        (None, "\nint b = x;\n"),
        (Some("tail"), "int c = y;"),
    ];
    let source = Source::from_strings(
        strings.map(|(name, text): (Option<&str>, &str)| (name.map(String::from), text.as_bytes())),
    );
    let errors = Compiler::new().compile_with(source, Some(Stage::Vertex), &mut NoIncludes);
    let places = errors.unwrap_err().reports.into_iter().filter_map(|report| report.place);
    let places: Vec<_> = places.map(|place| format!("{}:{}", place.file, place.line)).collect();
    assert_eq!(places, ["1:2", "tail:1"]);
}

#[test]
fn old_shaders_compile_for_translation() {
    let text = "#version 100
        #extension GL_EXT_shader_texture_lod : require
        precision mediump float;
        uniform sampler2D image; uniform samplerCube sky; uniform float bias; varying vec4 at;
        void main() {
            gl_FragColor = texture2D(image, at.xy, bias) + texture2DProj(image, at)
                + textureCubeLodEXT(sky, at.xyz, 1.0);
        }";
    assert!(Compiler::new().target(TargetEnv::OPENGL_4_5).compile("a.frag", text).is_err());
    let shader = Compiler::new().for_translation().compile("a.frag", text).unwrap();
    let text = spirant::disassemble(&shader.words).unwrap();
    for expected in ["OpImageSampleImplicitLod", " Bias ", "SampleProjImplicitLod", " Lod %float_1"]
    {
        assert!(text.contains(expected), "{expected}: {text}");
    }
    assert!(!text.contains("%at Location"));
}
