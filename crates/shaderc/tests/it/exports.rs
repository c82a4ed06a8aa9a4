//! The headers are written by hand. This keeps their functions equal to the library's.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use spirant_testing::skip;

use crate::{crate_folder, library_folder};

/// What stands before each declaration of a function of the library.
const MARKERS: [&str; 3] = ["SHADERC_EXPORT ", "GLSLANG_EXPORT ", "SPIRV_TOOLS_EXPORT "];

fn declared_functions() -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let pattern = crate_folder().join("include/**/*.h");
    for path in glob::glob(pattern.to_str().unwrap()).unwrap() {
        let header = fs::read_to_string(path.unwrap()).unwrap();
        for marker in MARKERS {
            for declaration in header.split(&format!("\n{marker}")).skip(1) {
                // A function's name is the last word before its parameters.
                let head = declaration.split('(').next().unwrap();
                names.insert(head.rsplit([' ', '*', '\n']).next().unwrap().to_owned());
            }
        }
    }
    names
}

#[test]
fn the_headers_declare_exactly_the_functions_that_are_exported() {
    let library = library_folder().join("libshaderc_shared.so");
    let Ok(listing) = Command::new("nm").args(["-D", "--defined-only"]).arg(library).output()
    else {
        return skip("there is no `nm`");
    };
    let listing = String::from_utf8(listing.stdout).unwrap();
    let names = listing.lines().filter_map(|line| line.split_whitespace().last());
    let exported: BTreeSet<String> = names.map(str::to_owned).collect();

    let declared = declared_functions();
    assert!(declared.contains("shaderc_compile_into_spv"));
    let differences: Vec<_> = declared.symmetric_difference(&exported).collect();
    assert!(differences.is_empty(), "only declared or only exported: {differences:?}");
}
