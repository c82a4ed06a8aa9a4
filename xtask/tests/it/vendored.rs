//! CMake builds this repository in place of submodules.

use std::path::Path;
use std::process::Command;

use crate::{
    OUR_MODULE, assert_is_our_module, build, command, configure, dynamic_entries, empty_folder,
    has, needed_from_sdk, repository, run, scratch,
};

/// Configures a consumer with a debug build of spirant, which these tests share.
fn configure_with_spirant(name: &str, folder: &Path) -> Command {
    let mut cmake = configure(name, folder);
    cmake.arg(format!("-DSPIRANT={}", repository().display()));
    cmake.arg(format!("-DSPIRANT_CARGO_TARGET_DIR={}", scratch("vendored-cargo").display()));
    cmake.arg("-DSPIRANT_CARGO_PROFILE=dev");
    cmake
}

/// Builds and installs the engine, runs its programs, and builds a game on what it has installed.
fn check_engine(folder: &Path, settings: &[&str]) {
    let engine = folder.join("engine");
    run(configure_with_spirant("engine", &engine).args(settings));
    build(&engine);
    assert_eq!(run(&mut command(engine.join("pipeline"))), OUR_MODULE);
    run(&mut command(engine.join("in_tree")));
    assert_is_our_module(&engine.join("empty.spv"));

    let linked_at = || engine.join("pipeline").metadata().unwrap().modified().unwrap();
    let first_link = linked_at();
    build(&engine);
    assert_eq!(linked_at(), first_link, "a build without a change has linked again");

    let prefix = folder.join("prefix");
    let game = folder.join("game");
    run(command("cmake").arg("--install").arg(&engine).arg("--prefix").arg(&prefix));
    run(configure("game", &game).env("CMAKE_PREFIX_PATH", &prefix));
    let libraries = prefix.join("lib");
    run(command("cmake").arg("--build").arg(&game).env("LD_LIBRARY_PATH", &libraries));
    assert_eq!(run(command(game.join("pipeline")).env("LD_LIBRARY_PATH", libraries)), OUR_MODULE);
}

#[test]
#[ignore = "slow"]
fn an_engine_builds_with_static_libraries_and_ninja() {
    if !has(&["cmake", "ninja", "make", "c++", "objdump"]) {
        return;
    }
    let folder = empty_folder("static-engine");
    check_engine(&folder, &["-GNinja"]);
    assert!(needed_from_sdk(&folder.join("engine/pipeline")).is_empty());
}

#[test]
#[ignore = "slow"]
fn an_engine_builds_with_shared_libraries_and_make() {
    if !has(&["cmake", "make", "c++", "objdump"]) {
        return;
    }
    let folder = empty_folder("shared-engine");
    check_engine(&folder, &["-GUnix Makefiles", "-DBUILD_SHARED_LIBS=ON"]);
    let needed = dynamic_entries(&folder.join("engine/in_tree"), "NEEDED");
    assert!(needed.iter().any(|name| name == "libglslang.so"), "{needed:?}");
}

#[test]
#[ignore = "slow"]
fn a_c_project_takes_it_through_fetch_content() {
    if !has(&["cmake", "make", "cc"]) {
        return;
    }
    let folder = empty_folder("fetch");
    run(&mut configure_with_spirant("fetch", &folder));
    build(&folder);
    run(&mut command(folder.join("shaderc_c")));
    assert_eq!(run(&mut command(folder.join("tools"))), "spirant\n");
}

#[test]
#[ignore = "slow"]
fn a_cross_build_must_name_rusts_target() {
    if !has(&["cmake", "make", "cc"]) {
        return;
    }
    let mut cmake = configure_with_spirant("fetch", &empty_folder("cross"));
    let output = cmake.arg("-DCMAKE_SYSTEM_NAME=Linux").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("set SPIRANT_CARGO_TARGET"));
}
