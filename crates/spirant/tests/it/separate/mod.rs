//! Files that are compiled apart and then linked give what one command gives. `PROPTEST_CASES` asks
//! for more programs.

#![cfg(feature = "asm")]

mod conflicts;
mod summary;

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use spirant::glsl::{NoIncludes, Unit};
use spirant::spirv::TargetEnv;
use spirant::{Compiler, Source, Stage};
use summary::summary;

const STAGES: [(&str, Stage); 7] = [
    ("vert", Stage::Vertex),
    ("frag", Stage::Fragment),
    ("comp", Stage::Compute),
    ("geom", Stage::Geometry),
    ("tesc", Stage::TessControl),
    ("tese", Stage::TessEvaluation),
    ("mesh", Stage::Mesh),
];

/// The lines of each piece that a stage may have.
fn pieces(stage: &str) -> Vec<Vec<&'static str>> {
    let sections = include_str!("pieces.txt")
        .split("\n@")
        .skip(1)
        .filter_map(|section| section.split_once("\n\n"));
    let wanted = sections.filter(|(stages, _)| stages.contains(stage));
    wanted
        .flat_map(|(_, pieces)| pieces.split("\n\n"))
        .map(|piece| piece.lines().collect())
        .collect()
}

/// A file with these lines. The one with `main` calls the other's `part` and uses the same buffer.
fn source(stage: &str, is_main: bool, lines: &[&str]) -> String {
    let extensions: &[&str] = match stage {
        "frag" => &["EXT_post_depth_coverage", "ARB_fragment_shader_interlock"],
        "mesh" => &["EXT_mesh_shader"],
        _ => &[],
    };
    let mut text = String::from("#version 460\n");
    for extension in ["EXT_buffer_reference", "EXT_nonuniform_qualifier"].iter().chain(extensions) {
        text += &format!("#extension GL_{extension} : require\n");
    }
    text += "layout(binding = 0) buffer Io { float value; uint sum; } io; \
        float seed(); void sink(float x); void part();\n";

    let (declarations, statements): (Vec<&str>, Vec<&str>) =
        lines.iter().filter_map(|line| line.split_once("=>")).unzip();
    let [declarations, statements] = [declarations, statements].map(|lines| lines.join("\n"));
    text + &if is_main {
        format!(
            "{declarations}\nfloat seed() {{ return io.value; }}\nvoid main() \
             {{\n{statements}\npart(); }}"
        )
    } else {
        format!(
            "{declarations}\nvoid sink(float x) {{ atomicAdd(io.sum, uint(x)); }}
            void part() {{\n{statements} }}
            float missing(); double uncalled() {{ return missing(); }}"
        )
    }
}

fn compile(compiler: &Compiler, stage: Stage, texts: &[String]) -> Result<Vec<u32>, String> {
    let unit = |text: &String| Unit::new(Source::new("file", text.as_str())).stage(stage);
    let mut outcome = compiler.compile_program(texts.iter().map(unit).collect(), &mut NoIncludes);
    outcome.modules.pop().map(|module| module.words).ok_or_else(|| {
        format!("{:?}", outcome.reports.iter().map(|report| &report.message).collect::<Vec<_>>())
    })
}

fn compile_apart(
    compiler: &Compiler,
    stage: Stage,
    texts: &[String],
) -> Result<Vec<Vec<u32>>, String> {
    let compiler = compiler.clone().library(true);
    texts.chunks(1).map(|text| compile(&compiler, stage, text)).collect()
}

fn link(modules: &[Vec<u32>]) -> Result<Vec<u32>, String> {
    spirant::link(&modules.iter().map(Vec::as_slice).collect::<Vec<_>>())
        .map_err(|error| error.to_string())
}

/// How the two ways differ for these files, if they do. `Ok` tells whether they gave a module.
fn compare(compiler: &Compiler, stage: Stage, texts: &[String]) -> Result<bool, String> {
    let apart = compile_apart(compiler, stage, texts).and_then(|modules| link(&modules));
    match (compile(compiler, stage, texts), apart) {
        (Ok(together), Ok(linked)) => {
            let [together, linked] = [together, linked].map(|words| summary(&words));
            let only_in =
                |a: &[String], b: &[String]| a.iter().find(|line| !b.contains(line)).cloned();
            let difference = format!(
                "one command: {:?}\nlinked: {:?}",
                only_in(&together, &linked),
                only_in(&linked, &together)
            );
            if together == linked { Ok(true) } else { Err(difference) }
        }
        // A conflict must be named, and not be left to the validator.
        (Err(_), Err(message)) if !message.contains("valid") => Ok(false),
        (together, linked) => {
            Err(format!("one command: {:?}\nlinked: {:?}", together.err(), linked.err()))
        }
    }
}

fn pick<T: Copy>(random: &mut TestRng, items: &[T]) -> T {
    items[random.next_u32() as usize % items.len()]
}

#[test]
fn two_files_give_the_same_module_or_both_an_error() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let cases = ProptestConfig::default().cases;
    let mut modules = 0;
    let mut failures = Vec::new();
    for _ in 0..cases {
        let (name, stage) = pick(&mut random, &STAGES);
        let target = pick(&mut random, &["vulkan1.0", "vulkan1.2", "vulkan1.3"]);

        // Each piece is in neither file, in one, or in both: as the same line or as any two.
        let mut lines = [Vec::new(), Vec::new()];
        for piece in pieces(name) {
            let [a, b] = [(); 2].map(|()| Some(pick(&mut random, &piece)));
            let ways =
                [[None; 2], [None; 2], [a, None], [None, a], [a, None], [None, a], [a, a], [a, b]];
            for (file, line) in lines.iter_mut().zip(pick(&mut random, &ways)) {
                if let Some(line) = line {
                    file.push(line);
                }
            }
        }

        let main = pick(&mut random, &[0, 1]);
        let texts = [0, 1].map(|file| source(name, file == main, &lines[file]));
        match compare(&Compiler::new().target(TargetEnv::parse(target).unwrap()), stage, &texts) {
            Ok(is_module) => modules += u32::from(is_module),
            Err(difference) => {
                failures.push(format!("{name}, {target}, main in {main}: {lines:#?}\n{difference}"))
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(modules > cases / 4, "only {modules} programs were accepted");
}
