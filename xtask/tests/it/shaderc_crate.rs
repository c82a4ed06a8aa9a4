//! The crate `shaderc` runs on spirant. Cargo downloads it.

use std::fs;
use std::path::PathBuf;

use crate::{OUR_MODULE, SDK, command, consumer, empty_folder, has, repository, run, scratch};

/// Builds `main.rs` with these lines in its manifest, and gives the program.
fn build_consumer(name: &str, lines: &str, variables: &[(&str, PathBuf)]) -> PathBuf {
    let source = consumer("sources/main.rs");
    let manifest = format!(
        r#"
        workspace = {{}}
        package = {{ name = "{name}", edition = "2024" }}
        bin = [{{ name = "{name}", path = {source:?} }}]
        profile.dev.debug = false
        {lines}
        "#
    );
    let folder = empty_folder(name);
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();

    let target = scratch("shaderc-crate-cargo");
    let mut cargo = command(env!("CARGO"));
    cargo.current_dir(&folder).envs(variables.iter().cloned());
    run(cargo.arg("build").arg("--target-dir").arg(&target));
    target.join("debug").join(name)
}

#[test]
#[ignore = "slow"]
fn each_version_works_through_a_patch() {
    for version in ["0.8", "0.9", "0.10"] {
        let patch = repository().join("sdk/shaderc-sys").join(version);
        let lines = format!(
            "dependencies.shaderc = {version:?}\npatch.crates-io.shaderc-sys.path = {patch:?}"
        );
        let program = build_consumer("patched", &lines, &[]);
        assert_eq!(run(&mut command(program)), OUR_MODULE, "{version}");
    }
}

/// The program then has two copies of Rust's runtime.
#[test]
#[ignore = "slow"]
fn the_original_shaderc_sys_links_the_static_library() {
    if !has(&["c++"]) {
        return;
    }
    let lines =
        r#"dependencies.shaderc = { version = "0.10", features = ["prefer-static-linking"] }"#;
    let program = build_consumer("unpatched", lines, &[("SHADERC_LIB_DIR", SDK.join("lib"))]);
    assert_eq!(run(&mut command(program)), OUR_MODULE);
}
