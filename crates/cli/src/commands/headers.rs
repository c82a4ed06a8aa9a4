//! `spirant headers`: the SPIR-V headers of each language.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use spirant::headers::{Language, headers};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax, Value};
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    folder: Option<PathBuf>,
    languages: Vec<Language>,
    grammars: Vec<PathBuf>,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "headers --out-dir DIR [OPTIONS]",
    example: "headers --out-dir include --language c,rust",
    about: "Writes the SPIR-V headers under their usual names.",
    flags: &[
        Flag::path("--out-dir DIR", "Write into this folder, which is made if need be",
            |options, path| options.folder = Some(path)),
        Flag::value("--language LIST",
            "Write only these, with commas between: c, c++, c++11, c#, java, d, beef, lua, \
             python, json, rust",
            add_languages),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

fn add_languages(options: &mut Options, value: Value) -> Result<()> {
    let find = |wanted: &str| {
        let row = Language::ALL.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        row.map(|&(_, language)| language)
    };
    let names: Vec<&str> = Language::ALL.iter().map(|&(name, _)| name).collect();
    let expected = format!("some of {}", names.join(", "));
    let languages: Vec<Language> =
        value.parse(&expected, |list| list.split(',').map(find).collect())?;
    options.languages.extend(languages);
    Ok(())
}

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    if let Some(extra) = SYNTAX.parse(arguments, &mut options)?.first() {
        return Err(SYNTAX.error(&format!("unexpected argument `{}`", extra.display())));
    }

    let folder = options.folder.ok_or_else(|| SYNTAX.error("`--out-dir` is missing"))?;
    let grammar = grammar_files::load(&options.grammars)?;
    let inputs: Vec<_> = options.grammars.iter().map(PathBuf::as_path).collect();
    for &(_, language) in Language::ALL {
        if !options.languages.is_empty() && !options.languages.contains(&language) {
            continue;
        }
        for header in headers(&grammar, language) {
            let path = folder.join(&header.path);
            let parent = path.parent().unwrap_or(&folder);
            fs::create_dir_all(parent).map_err(|error| {
                Error::new(format!("cannot make {}: {error}", parent.display()))
            })?;
            files::write(&path, header.text.as_bytes(), &inputs)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
