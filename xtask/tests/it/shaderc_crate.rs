//! The crate `shaderc` runs on spirant. Cargo downloads it.

use std::fs;

use crate::{OUR_MODULE, command, consumer, empty_folder, repository, run, scratch};

#[test]
#[ignore = "slow"]
fn each_version_works_through_a_patch() {
    let source = consumer("sources/main.rs");
    for version in ["0.8", "0.9", "0.10"] {
        let patch = repository().join("sdk/shaderc-sys").join(version);
        let manifest = format!(
            r#"
            workspace = {{}}
            package = {{ name = "consumer", edition = "2024" }}
            bin = [{{ name = "consumer", path = {source:?} }}]
            dependencies.shaderc = "{version}"
            patch.crates-io.shaderc-sys.path = {patch:?}
            profile.dev.debug = false
            "#
        );
        let folder = empty_folder("shaderc-crate");
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();

        let target = scratch("shaderc-crate-cargo");
        let mut cargo = command(env!("CARGO"));
        run(cargo.arg("build").arg("--target-dir").arg(&target).current_dir(&folder));
        assert_eq!(run(&mut command(target.join("debug/consumer"))), OUR_MODULE, "{version}");
    }
}
