//! `cargo xtask dist`: an archive of the executable, the libraries, the headers, the man page and
//! completions.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cargo::{build_release, output};
use crate::{Result, root};

/// Each format of `spirant manual`, and where its reader looks for it.
const MANUALS: [(&str, &str); 4] = [
    ("man", "share/man/man1/spirant.1"),
    ("bash", "share/bash-completion/completions/spirant"),
    ("zsh", "share/zsh/site-functions/_spirant"),
    ("fish", "share/fish/vendor_completions.d/spirant.fish"),
];

pub fn run() -> Result<()> {
    let target = build_release()?;
    let built = target.join("release");
    let dist = target.join("dist");
    let name = format!("spirant-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let archive = Archive { folder: dist.join(&name) };
    if archive.folder.exists() {
        fs::remove_dir_all(&archive.folder)?;
    }

    archive.add_executable(&built)?;
    archive.add_libraries(&built)?;
    archive.add_documents()?;

    let file = format!("{name}.tar.gz");
    output(Command::new("tar").args(["-czf", &file, &name]).current_dir(&dist))?;
    println!("wrote {}", dist.join(file).display());
    Ok(())
}

/// The contents of the archive, before they are packed.
struct Archive {
    folder: PathBuf,
}

impl Archive {
    fn add_executable(&self, built: &Path) -> Result<()> {
        let executable = built.join(format!("spirant{EXE_SUFFIX}"));
        self.copy(&executable, &format!("bin/spirant{EXE_SUFFIX}"))?;
        for (format, path) in MANUALS {
            let text = output(Command::new(&executable).args(["manual", format]))?;
            fs::write(self.place(path)?, text)?;
        }
        Ok(())
    }

    fn add_libraries(&self, built: &Path) -> Result<()> {
        // Windows looks for a shared library on `PATH`.
        let shared = format!("{DLL_PREFIX}shaderc_shared{DLL_SUFFIX}");
        let shared_folder = if cfg!(windows) { "bin" } else { "lib" };
        self.copy(&built.join(&shared), &format!("{shared_folder}/{shared}"))?;
        if cfg!(target_env = "msvc") {
            self.copy(&built.join("shaderc_shared.dll.lib"), "lib/shaderc_shared.lib")?;
            self.copy(&built.join("shaderc_shared.lib"), "lib/shaderc_combined.lib")?;
        } else {
            self.copy(&built.join("libshaderc_shared.a"), "lib/libshaderc_combined.a")?;
        }

        // The names that programs built against the original ask for.
        #[cfg(target_os = "linux")]
        for alias in ["lib/libshaderc_shared.so.1", "lib/libshaderc.so", "lib/libshaderc.so.1"] {
            std::os::unix::fs::symlink(&shared, self.place(alias)?)?;
        }

        self.copy(&root().join("crates/shaderc/shaderc.pc"), "lib/pkgconfig/shaderc.pc")?;
        self.copy_folder("crates/shaderc/include/shaderc", "include/shaderc")
    }

    fn add_documents(&self) -> Result<()> {
        self.copy_folder("docs", "share/doc/spirant/docs")?;
        for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
            self.copy(&root().join(file), &format!("share/doc/spirant/{file}"))?;
        }
        self.copy(&root().join("grammar/LICENSE"), "share/doc/spirant/LICENSE-SPIRV-GRAMMAR")
    }

    /// The path of a file in the archive, once its folder has been made.
    fn place(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        Ok(path)
    }

    fn copy(&self, from: &Path, to: &str) -> Result<()> {
        fs::copy(from, self.place(to)?)?;
        Ok(())
    }

    /// Copies the files of a folder of the repository, with the folders below it.
    fn copy_folder(&self, from: &str, to: &str) -> Result<()> {
        for entry in fs::read_dir(root().join(from))? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            if entry.file_type()?.is_dir() {
                self.copy_folder(&format!("{from}/{name}"), &format!("{to}/{name}"))?;
            } else {
                self.copy(&entry.path(), &format!("{to}/{name}"))?;
            }
        }
        Ok(())
    }
}
