//! The notices that must go with a built program: the licences of all that is linked into it.

pub mod c_library;
mod crates;
mod standard_library;

use std::fs;
use std::path::Path;

use crate::cargo::{EXECUTABLE, LIBRARY};
use crate::target::Target;
use crate::{Result, root};

/// The name that the notices have in every package.
pub const FILE: &str = "THIRD-PARTY-LICENCES.txt";

/// One run of Cargo: a manifest, and the arguments that choose its packages and features.
pub type Build<'a> = (&'a Path, &'a [&'a str]);

/// Something that is linked in.
struct Part {
    /// Its name and licence, and whatever else its users must be told.
    notice: String,
    licence_texts: Vec<String>,
}

/// The notices for a package that holds the results of these builds.
pub fn notices(builds: &[Build], target: &Target) -> Result<String> {
    let linked = crates::linked(builds, target)?;
    let mut parts = vec![Part {
        notice: "The SPIR-V grammar, by the Khronos Group Inc. and Arm Ltd.".to_owned(),
        licence_texts: vec![read(&root().join("grammar/LICENSE"))?],
    }];
    let has_executable = linked.values().any(|package| package["name"] == "spirant-cli");
    parts.extend(c_library::parts(target, has_executable)?);
    for package in linked.values().filter(|package| !crates::is_ours(package)) {
        parts.push(crates::part(package)?);
    }
    parts.extend(standard_library::parts()?);
    Ok(document(&parts))
}

/// Writes those notices and the project's own licences into a folder.
pub fn write_all(builds: &[Build], target: &Target, folder: &Path) -> Result<()> {
    fs::write(folder.join(FILE), notices(builds, target)?)?;
    for file in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(file), folder.join(file))?;
    }
    Ok(())
}

/// The notices for the executable and the native library.
pub fn sdk_notices(target: &Target) -> Result<String> {
    let manifest = root().join("Cargo.toml");
    notices(&[(&manifest, EXECUTABLE), (&manifest, LIBRARY)], target)
}

fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Lists the parts, and then the texts. Many parts have the same text, which is given once.
fn document(parts: &[Part]) -> String {
    let mut out = "spirant is under the MIT or the Apache 2.0 licence. It holds the parts below, \
        which are the work\nof others. The texts of their licences follow the list.\n"
        .to_owned();

    let mut texts: Vec<&str> = Vec::new();
    for part in parts {
        let mut numbers = Vec::new();
        for text in &part.licence_texts {
            let is_same = |known: &&str| known.split_whitespace().eq(text.split_whitespace());
            let index = texts.iter().position(is_same).unwrap_or(texts.len());
            if index == texts.len() {
                texts.push(text);
            }
            numbers.push((index + 1).to_string());
        }
        out += &format!("\n{}\n", part.notice);
        if !numbers.is_empty() {
            out += &format!("Texts: {}\n", numbers.join(", "));
        }
    }

    for (index, text) in texts.iter().enumerate() {
        let heading = format!(" Text {} ", index + 1);
        out += &format!("\n{heading:=^80}\n\n{}\n", text.trim_matches(['\r', '\n']));
    }
    out
}

#[test]
fn a_text_that_parts_share_is_given_once() {
    let part = |notice: &str, texts: &[&str]| Part {
        notice: notice.to_owned(),
        licence_texts: texts.iter().map(|&text| text.to_owned()).collect(),
    };
    let text = document(&[part("one", &["own", "the same"]), part("two", &["the\n  same\n"])]);
    assert!(text.contains("\none\nTexts: 1, 2\n\ntwo\nTexts: 2\n"), "{text}");
    assert_eq!(text.matches("same").count(), 1);
}
