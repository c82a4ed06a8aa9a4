//! The means by which the executable starts quickly. Each would fail without a sound, and only cost
//! time, so these tests look at what the kernel knows of a running process.

use std::fs;
use std::path::Path;
use std::process::Command;

use spirant_testing::skip;

use crate::shaders::sandbox;
use crate::watch::Watch;

/// A file of `/proc/PID`, from a process that has compiled a shader of some size and now waits.
fn after_compiling(file: &str) -> String {
    let sandbox = sandbox();
    sandbox.write("pbr.frag", include_str!("../../../../examples/pbr.frag"));
    let mut watch = Watch::start(&sandbox, "-O pbr.frag");
    assert_eq!(watch.round(), ["wrote a.spv", "compiled 1 of 1 files"]);
    fs::read_to_string(format!("/proc/{}/{file}", watch.process_id())).unwrap()
}

#[cfg(all(feature = "static-libc", target_env = "gnu"))]
#[test]
fn no_shared_library_is_loaded_and_nothing_is_relocated() {
    // The compiler prints a bare name for a file that it does not find.
    let found = Command::new("cc").arg("-print-file-name=libc.a").output();
    if !found.is_ok_and(|output| output.stdout.starts_with(b"/")) {
        return skip("the C library is not installed in its static form");
    }
    let maps = after_compiling("maps");
    assert!(!maps.contains(".so"), "{maps}");

    // A position-independent executable would be mapped far above the first 4 GiB.
    let (first_address, _) = maps.split_once('-').unwrap();
    assert!(u64::from_str_radix(first_address, 16).unwrap() < 1 << 32, "{maps}");
}

#[cfg(target_env = "gnu")]
#[test]
fn the_runtime_of_rust_is_not_set_up() {
    // That runtime reads the bounds of the stack, and then installs a handler for its overflow.
    let status = after_compiling("status");
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    let caught = u64::from_str_radix(caught.trim(), 16).unwrap();
    assert_eq!(caught & 1 << (nix::libc::SIGSEGV - 1), 0, "{status}");
}

#[test]
fn memory_comes_from_an_arena_that_asks_for_huge_pages() {
    if !Path::new("/sys/kernel/mm/transparent_hugepage").exists() {
        return skip("the kernel has no transparent huge pages");
    }
    // The arena gives this advice only once a compilation has filled its first part.
    let mappings = after_compiling("smaps");
    let mut flags = mappings.lines().filter_map(|line| line.strip_prefix("VmFlags:"));
    assert!(flags.any(|flags| flags.split(' ').any(|flag| flag == "hg")));
}

#[cfg(all(feature = "static-libc", target_env = "gnu"))]
#[test]
#[ignore = "needs `cargo build --release` first, as in .ci/run"]
fn the_hot_functions_of_a_release_lie_together() {
    let heading = include_str!("../../hot-functions.txt").lines().next().unwrap();
    let listed: u64 = heading.rsplit(' ').next().unwrap().parse().unwrap();

    let profile_folder = Path::new(env!("CARGO_BIN_EXE_spirant")).parent().unwrap();
    let release = profile_folder.with_file_name("release").join("spirant");
    let Ok(output) = Command::new("size").arg("-A").arg(release).output() else {
        return skip("there is no `size`");
    };
    let sections = String::from_utf8(output.stdout).unwrap();
    let row = sections.lines().find_map(|line| line.strip_prefix(".text.hot "));
    let row = row.expect("the release is built, and the linker took the script");

    // Renamed functions, or another way of mangling names, leave less to gather.
    let gathered: u64 = row.split_whitespace().next().unwrap().parse().unwrap();
    assert!(gathered >= listed * 9 / 10, "{gathered} of {listed} bytes; run `cargo xtask hot`");
}
