//! The C libraries that are linked statically. Their texts come from the Debian packages that hold
//! them. On another system, `SPIRANT_C_LICENCES` names a file with the texts.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::standard_library::licence_text;
use super::{Part, read};
use crate::Result;
use crate::cargo::output;
use crate::target::{System, Target};

/// What section 6 of the LGPL asks that users be told.
const GLIBC: &str = "\
The GNU C Library, which the executable `spirant` links statically
License: LGPL-2.1-or-later
You may change that library, link spirant with your version, and reverse engineer the result to
debug your changes. The sources of both are offered in the same place as this package. In spirant's,
`cargo build --release -p spirant-cli` links the C library that `cc` finds.";

const LIBGCC: &str = "\
The runtime library of GCC, which is linked statically
License: GPL-3.0-or-later WITH GCC-exception-3.1";

pub(super) fn parts(target: &Target, has_executable: bool) -> Result<Vec<Part>> {
    let c_library = match target.system {
        System::Linux if has_executable => {
            installed(target, GLIBC, "libc.a", &["/usr/share/common-licenses/LGPL-2.1"])?
        }
        System::MinGw => {
            let notice = "The runtime of MinGW-w64, which is linked statically";
            installed(target, notice, "libmingw32.a", &[])?
        }
        _ => return Ok(Vec::new()),
    };
    let licence_texts = vec![licence_text("GCC-exception-3.1")?];
    Ok(vec![c_library, Part { notice: LIBGCC.to_owned(), licence_texts }])
}

/// The part for a static library of the target. Its package leaves out the `common` texts.
fn installed(target: &Target, notice: &str, library: &str, common: &[&str]) -> Result<Part> {
    if let Some(file) = env::var_os("SPIRANT_C_LICENCES") {
        return Ok(Part { notice: notice.to_owned(), licence_texts: vec![read(file.as_ref())?] });
    }
    let (package, version) = package_of(target, library).map_err(|error| {
        format!("{error}\nSet SPIRANT_C_LICENCES to a file with the licences of {library}")
    })?;

    let mut licence_texts = vec![read(format!("/usr/share/doc/{package}/copyright").as_ref())?];
    for path in common {
        licence_texts.push(read(Path::new(path))?);
    }
    Ok(Part { notice: format!("{notice}\nPackage: {package} {version}"), licence_texts })
}

/// The name and version of the Debian package that holds a library of the target.
pub fn package_of(target: &Target, library: &str) -> Result<(String, String)> {
    let path = output(target.gcc().arg(format!("-print-file-name={library}")))?;
    let path = fs::canonicalize(path.trim())?;
    let owner = output(Command::new("dpkg-query").arg("--search").arg(path))?;

    // The answer is such as `libc6-dev:amd64: /usr/lib/…`.
    let (owner, _) = owner.split_once(": ").ok_or("no package holds it")?;
    let shown = output(Command::new("dpkg-query").args(["-Wf", "${Package} ${Version}", owner]))?;
    let (package, version) = shown.split_once(' ').ok_or("its package has no version")?;
    Ok((package.to_owned(), version.to_owned()))
}
