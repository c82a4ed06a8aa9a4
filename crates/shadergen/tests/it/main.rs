//! A short run of each generator. `SPIRANT_SHADERS=100000` makes a longer one.

use std::process::Command;

fn run(arguments: &[&str]) -> (bool, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_spirant-shadergen")).args(arguments).output().unwrap();
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    )
}

fn assert_no_finding(generator: &str, least_share: u32) {
    let count = std::env::var("SPIRANT_SHADERS").unwrap_or_else(|_| "80".into());
    let (has_passed, report) = run(&["--generator", generator, "--count", &count, "--jobs", "1"]);
    assert!(has_passed, "{report}");

    // A generator whose shaders are refused would find nothing.
    let share = report
        .split_once("% of all lines")
        .and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
    assert!(share >= Some(least_share), "{report}");
}

#[test]
fn every_type_in_every_storage_gives_a_valid_module() {
    assert_no_finding("types", 70);
}

#[test]
fn control_flow_in_the_arguments_of_built_ins_gives_a_valid_module() {
    assert_no_finding("calls", 70);
}

#[test]
fn every_use_of_a_built_in_variable_gives_a_valid_module() {
    assert_no_finding("variables", 70);
}

#[test]
fn files_that_compile_together_also_link() {
    assert_no_finding("libraries", 40);
}

#[test]
fn a_mutant_is_refused_or_gives_a_valid_module() {
    assert_no_finding("mutants", 50);
}

#[test]
fn two_files_of_a_stage_are_refused_or_give_a_valid_module() {
    assert_no_finding("pairs", 40);
}

#[test]
fn a_seed_gives_the_same_shader_whatever_came_before() {
    let (_, all) = run(&["--print", "--count", "5"]);
    let (_, last) = run(&["--print", "--first", "4", "--count", "1"]);
    assert!(last.contains("void main") && all.ends_with(&last));
}
