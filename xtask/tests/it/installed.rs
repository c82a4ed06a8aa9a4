//! Build systems find an unpacked SDK.

use std::path::Path;

use crate::{
    OUR_MODULE, SDK, assert_is_our_module, build, command, configure, consumer, empty_folder, has,
    needed_from_sdk, run,
};

#[test]
#[ignore = "slow"]
fn cmake_finds_the_packages() {
    if !has(&["cmake", "make", "c++", "objdump"]) {
        return;
    }
    for (shared, needed) in [("OFF", &[][..]), ("ON", &["libshaderc_shared.so.1"])] {
        let folder = empty_folder("packages");
        let mut cmake = configure("packages", &folder);
        run(cmake.env("CMAKE_PREFIX_PATH", &*SDK).arg(format!("-DBUILD_SHARED_LIBS={shared}")));
        build(&folder);

        assert_eq!(run(&mut command(folder.join("pipeline"))), OUR_MODULE);
        assert_eq!(needed_from_sdk(&folder.join("pipeline")), needed);
        assert_eq!(run(&mut command(folder.join("glslang_c"))), OUR_MODULE);
        assert_eq!(run(&mut command(folder.join("tools"))), "spirant\n");
        run(&mut command(folder.join("shaderc_c")));
        assert_is_our_module(&folder.join("empty.spv"));
    }
}

#[test]
#[ignore = "slow"]
fn find_vulkan_finds_its_components() {
    if !has(&["cmake", "make", "cc"]) {
        return;
    }
    for variable in ["VULKAN_SDK", "CMAKE_PREFIX_PATH"] {
        let folder = empty_folder("find_vulkan");
        run(configure("find_vulkan", &folder).env(variable, &*SDK));

        // FindVulkan's targets have only the folder of Vulkan's own headers, and no run path.
        run(command("cmake").arg("--build").arg(&folder).env("CPATH", SDK.join("include")));
        let mut glslang = command(folder.join("glslang_c"));
        assert_eq!(run(glslang.env("LD_LIBRARY_PATH", SDK.join("lib"))), OUR_MODULE);
        assert_eq!(run(&mut command(folder.join("tools"))), "spirant\n");
        run(&mut command(folder.join("shaderc_c")));
        assert_is_our_module(&folder.join("glslc.spv"));
        assert_is_our_module(&folder.join("glslang.spv"));
    }
}

#[test]
#[ignore = "slow"]
fn meson_finds_the_pkg_config_files() {
    if !has(&["meson", "ninja", "pkg-config", "c++", "objdump"]) {
        return;
    }
    let folder = empty_folder("meson");
    let mut meson = command("meson");
    meson.arg("setup").arg(&folder).arg(consumer("sources"));
    run(meson.env("PKG_CONFIG_PATH", SDK.join("lib/pkgconfig")));
    run(command("ninja").arg("-C").arg(&folder));

    let programs = [
        ("pipeline", OUR_MODULE),
        ("glslang_c", OUR_MODULE),
        ("shaderc", ""),
        ("shaderc_static", ""),
        ("shaderc_combined", ""),
        ("SPIRV-Tools", "spirant\n"),
        ("SPIRV-Tools-link", "spirant\n"),
        ("SPIRV-Tools-shared", "spirant\n"),
    ];
    for (program, expected) in programs {
        assert_eq!(run(&mut command(folder.join(program))), expected, "{program}");
    }
    // Without a SONAME, this would be a whole path.
    assert_eq!(needed_from_sdk(&folder.join("shaderc")), ["libshaderc_shared.so.1"]);
    assert!(needed_from_sdk(&folder.join("glslang_c")).is_empty());
}

#[test]
#[ignore = "slow"]
fn meson_finds_the_libraries_by_name() {
    if !has(&["meson", "ninja", "cc"]) {
        return;
    }
    let folder = empty_folder("by_name");
    let lib = SDK.join("lib");
    let mut meson = command("meson");
    meson.arg("setup").arg(&folder).arg(consumer("by_name"));
    meson.env("CPPFLAGS", format!("-I{}", SDK.join("include").display()));
    meson.env("LDFLAGS", format!("-Wl,-rpath,{}", lib.display()));
    run(meson.env("LIBRARY_PATH", &lib));
    run(command("ninja").arg("-C").arg(&folder));
    assert_eq!(run(&mut command(folder.join("glslang_c"))), OUR_MODULE);
}

#[test]
#[ignore = "slow"]
fn the_old_tools_are_links_to_the_executable() {
    for tool in ["glslc", "glslangValidator", "spirv-opt", "spirv-objdump"] {
        let link = SDK.join("bin").join(tool);
        assert_eq!(link.read_link().unwrap(), Path::new("spirant"));
        assert!(run(command(link).arg("--version")).contains("spirant"));
    }
}

#[test]
fn a_folder_that_exists_is_left_alone() {
    let folder = empty_folder("occupied");
    let output = command(env!("CARGO_BIN_EXE_xtask")).arg("sdk").arg(&folder).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("exists already"));
    assert_eq!(folder.read_dir().unwrap().count(), 0);
}
