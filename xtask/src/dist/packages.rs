//! The CMake packages and the pkg-config files. They hold no path, so the SDK can be moved.

use std::fs;

use super::folder::Folder;
use super::libraries::system_libraries;
use crate::target::System;
use crate::{Result, root};

/// The versions of the originals whose interfaces the SDK has.
const GLSLANG: &str = "16.6.0";
const SHADERC: &str = "2026.3.1";
const TOOLS: &str = "2026.4.1";
const HEADERS: &str = "1.5.5";

/// Each package, its version, and the projects of `sdk/cmake/targets.cmake` that it imports.
const CMAKE_PACKAGES: [(&str, &str, &str); 7] = [
    ("glslang", GLSLANG, "glslang SPIRV-Tools"),
    ("shaderc", SHADERC, "shaderc"),
    ("SPIRV-Tools", TOOLS, "SPIRV-Tools"),
    ("SPIRV-Tools-opt", TOOLS, "SPIRV-Tools"),
    ("SPIRV-Tools-link", TOOLS, "SPIRV-Tools"),
    ("SPIRV-Tools-tools", TOOLS, "SPIRV-Tools"),
    ("SPIRV-Headers", HEADERS, "SPIRV-Headers"),
];

#[derive(Clone, Copy)]
enum Library {
    Shared(&'static str),
    Static(&'static str),
    None,
}

/// Each module, its version, and what it links.
const PKG_CONFIG_MODULES: [(&str, &str, Library); 10] = [
    ("glslang", GLSLANG, Library::Shared("glslang")),
    ("spirv", GLSLANG, Library::Shared("SPIRV")),
    ("shaderc", SHADERC, Library::Shared("shaderc_shared")),
    ("shaderc_static", SHADERC, Library::Static("shaderc_combined")),
    ("shaderc_combined", SHADERC, Library::Static("shaderc_combined")),
    ("SPIRV-Tools", TOOLS, Library::Static("SPIRV-Tools")),
    ("SPIRV-Tools-opt", TOOLS, Library::Static("SPIRV-Tools-opt")),
    ("SPIRV-Tools-link", TOOLS, Library::Static("SPIRV-Tools-link")),
    ("SPIRV-Tools-shared", TOOLS, Library::Shared("SPIRV-Tools-shared")),
    ("SPIRV-Headers", HEADERS, Library::None),
];

pub fn add(sdk: &Folder, system: System) -> Result<()> {
    let cmake = root().join("sdk/cmake");
    for file in ["targets.cmake", "linking.cmake", "installed.cmake"] {
        sdk.copy(&cmake.join(file), &format!("lib/cmake/spirant/{file}"))?;
    }

    let version_check = fs::read_to_string(cmake.join("version.cmake.in"))?;
    for (package, version, projects) in CMAKE_PACKAGES {
        // Each file has the name of the original's, for builds that include it by its path.
        let (config, version_file) = match package {
            "glslang" => ("-config", "-config-version"),
            _ => ("Config", "ConfigVersion"),
        };
        let stem = format!("lib/cmake/{package}/{package}");
        sdk.write(&format!("{stem}{config}.cmake"), &cmake_config(projects))?;
        sdk.write(
            &format!("{stem}{version_file}.cmake"),
            &version_check.replace("@VERSION@", version),
        )?;
    }

    for (module, version, library) in PKG_CONFIG_MODULES {
        let text = pkg_config(module, version, &link_lines(library, system)?);
        sdk.write(&format!("lib/pkgconfig/{module}.pc"), &text)?;
    }
    Ok(())
}

fn cmake_config(projects: &str) -> String {
    format!(
        "set(spirant_projects {projects})\n\
         include(\"${{CMAKE_CURRENT_LIST_DIR}}/../spirant/installed.cmake\")\n"
    )
}

fn link_lines(library: Library, system: System) -> Result<String> {
    let needs = system_libraries(system)?.join(" ");
    Ok(match (library, system) {
        (Library::Shared(name), _) => {
            format!("Libs: -L${{libdir}} -l{name}\nLibs.private: {needs}")
        }
        // `sdk/cmake/linking.cmake` says why the symbols are hidden.
        (Library::Static(name), System::Linux) => {
            format!("Libs: -L${{libdir}} -l{name} -Wl,--exclude-libs,lib{name}.a {needs}")
        }
        // On Windows the other names lead to the DLL.
        (Library::Static(_), _) => format!("Libs: -L${{libdir}} -lshaderc_combined {needs}"),
        (Library::None, _) => "Libs:".to_owned(),
    })
}

fn pkg_config(module: &str, version: &str, libraries: &str) -> String {
    format!(
        "prefix=${{pcfiledir}}/../..\n\
         libdir=${{prefix}}/lib\n\
         includedir=${{prefix}}/include\n\n\
         Name: {module}\n\
         Description: The interface of {module}, on spirant\n\
         Version: {version}\n\
         Cflags: -I${{includedir}}\n\
         {libraries}\n"
    )
}

#[test]
fn each_system_has_its_own_libraries() {
    let flags = |system| link_lines(Library::Static("SPIRV-Tools"), system).unwrap();
    assert!(flags(System::Linux).ends_with("libSPIRV-Tools.a -lm -ldl -lpthread"));
    assert_eq!(flags(System::MacOs).trim(), "Libs: -L${libdir} -lshaderc_combined");
    for system in [System::Msvc, System::MinGw] {
        assert!(flags(system).contains("-lntdll") && !flags(system).contains("-ldl"));
    }
}
