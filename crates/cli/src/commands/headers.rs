//! `spirant headers`: the SPIR-V headers of each language.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use spirant::headers::{Language, headers};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, grammar_files};

#[derive(Default)]
struct Options {
    folder: Option<PathBuf>,
    languages: Vec<Language>,
    grammars: Vec<PathBuf>,
}

const SYNTAX: Syntax<Options> = Syntax {
    usage: "headers --out-dir DIR [OPTIONS]",
    about: "Writes the SPIR-V headers under their usual names.",
    flags: &[
        Flag::value(
            "--out-dir DIR",
            "Write into this folder, which is made if need be",
            |options, value| {
                options.folder = Some(value.path());
                Ok(())
            },
        ),
        Flag::value(
            "--language LIST",
            "Write only these, with commas between: c, c++, c++11, c#, java, d, beef, lua, \
             python, json, rust",
            |options, value| {
                let find = |name: &str| {
                    Some(Language::ALL.iter().find(|it| it.0.eq_ignore_ascii_case(name))?.1)
                };
                let expected = format!("some of {}", Language::ALL.map(|it| it.0).join(", "));
                options.languages.extend(
                    value.parse::<Vec<_>>(&expected, |list| list.split(',').map(find).collect())?,
                );
                Ok(())
            },
        ),
        Flag::value("--grammar FILE", grammar_files::HELP, |options, value| {
            options.grammars.push(value.path());
            Ok(())
        }),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    if let Some(extra) = SYNTAX.parse(arguments, &mut options)?.first() {
        return Err(SYNTAX.error(&format!("unexpected argument `{}`", extra.display())));
    }

    let folder = options.folder.ok_or_else(|| SYNTAX.error("`--out-dir` is missing"))?;
    let grammar = grammar_files::load(&options.grammars)?;
    let inputs: Vec<_> = options.grammars.iter().map(PathBuf::as_path).collect();
    for (_, language) in Language::ALL {
        let is_wanted = options.languages.is_empty() || options.languages.contains(&language);
        for header in if is_wanted { headers(&grammar, language) } else { Vec::new() } {
            let path = folder.join(&header.path);
            let parent = path.parent().unwrap_or(&folder);
            fs::create_dir_all(parent)
                .map_err(|it| Error::new(format!("cannot make {}: {it}", parent.display())))?;
            files::write(&path, header.text.as_bytes(), &inputs)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
