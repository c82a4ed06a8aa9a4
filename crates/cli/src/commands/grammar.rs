//! `spirant grammar`: checks, compares and shows grammar files.

use std::path::PathBuf;
use std::process::ExitCode;

use lexopt::Parser;
use spirant::grammar::definition::{Definition, Entry};
use spirant::grammar::diff::Change;
use spirant::grammar::{Grammar, Version, nearest};

use super::{Command, dispatch};
use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::grammar_files::{self, GrammarFile};
use crate::{files, terminal};

const COMMANDS: &[Command] = &[
    Command { name: "check", about: "Find the mistakes in a grammar file", run: check },
    Command {
        name: "diff",
        about: "Say what changed in meaning between two grammar files",
        run: diff,
    },
    Command { name: "show", about: "Print an instruction or an enumerant", run: show },
];

pub fn run(arguments: Parser) -> Result<ExitCode> {
    dispatch("spirant grammar", COMMANDS, arguments)
}

const GRAMMAR_FLAG: &[Flag<Vec<PathBuf>>] =
    &[Flag::value("--grammar FILE", grammar_files::HELP, |paths, value| {
        paths.push(value.path());
        Ok(())
    })];

fn check(arguments: Parser) -> Result<ExitCode> {
    const SYNTAX: Syntax<Vec<PathBuf>> = Syntax {
        usage: "grammar check [OPTIONS] FILE...",
        about: "Finds duplicate names and values, unknown kinds and capabilities, masks that are not single bits,\n\
            and operands after a variadic one.",
        flags: GRAMMAR_FLAG,
    };
    let mut grammars = Vec::new();
    let paths = SYNTAX.parse(arguments, &mut grammars)?;
    if paths.is_empty() {
        return Err(SYNTAX.error("no file given"));
    }

    let core = grammar_files::load(&grammars)?.core().to_definition();
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        let file = GrammarFile::read(&path)?;
        for error in
            file.errors(file.definition.check(&core).into_iter().map(|it| (it.offset, it.message)))
        {
            status = error.report();
        }
    }
    Ok(status)
}

fn diff(arguments: Parser) -> Result<ExitCode> {
    #[derive(Default)]
    struct Options {
        json: bool,
        exit_code: bool,
    }
    const SYNTAX: Syntax<Options> = Syntax {
        usage: "grammar diff [OPTIONS] OLD NEW",
        about: "Says what changed in meaning, and marks the changes that break existing modules.",
        flags: &[
            Flag::switch("--json", "Print the changes as a JSON list", |options| {
                options.json = true
            }),
            Flag::switch("--exit-code", "Exit with 1 if anything changed", |options| {
                options.exit_code = true
            }),
        ],
    };
    let mut options = Options::default();
    let [old, new] = &SYNTAX.parse(arguments, &mut options)?[..] else {
        return Err(SYNTAX.error("expected two files"));
    };
    let changes = spirant::grammar::diff::diff(
        &GrammarFile::read(old)?.definition,
        &GrammarFile::read(new)?.definition,
    );
    let text = if options.json {
        format!("{:#}\n", changes.iter().map(change_json).collect::<serde_json::Value>())
    } else {
        terminal::harmless(&changes.iter().map(|change| format!("{change}\n")).collect::<String>())
    };
    files::print(text.as_bytes())?;
    Ok(ExitCode::from(u8::from(options.exit_code && !changes.is_empty())))
}

fn change_json(change: &Change) -> serde_json::Value {
    serde_json::json!({
        "group": change.group,
        "name": change.name,
        "number": change.number,
        "change": change.aspect.name(),
        "old": change.old,
        "new": change.new,
        "breaking": change.is_breaking,
    })
}

fn show(arguments: Parser) -> Result<ExitCode> {
    const SYNTAX: Syntax<Vec<PathBuf>> = Syntax {
        usage: "grammar show [OPTIONS] NAME|NUMBER",
        about: "Prints each instruction and enumerant with this name or number, its operands and what enables it.\n\
            A kind or a set may come first, as in `Capability.1` or `GLSL.std.450.Sin`.",
        flags: GRAMMAR_FLAG,
    };
    let mut grammars = Vec::new();
    let [query] = &SYNTAX.parse(arguments, &mut grammars)?[..] else {
        return Err(SYNTAX.error("expected one name or number"));
    };
    let query = query.to_string_lossy();
    let (group, key) =
        query.rsplit_once('.').map_or((None, &*query), |(group, key)| (Some(group), key));
    let number =
        key.strip_prefix("0x").map_or_else(|| key.parse(), |hex| u32::from_str_radix(hex, 16)).ok();
    let is_wanted = |entry: &Entry| {
        number == Some(entry.number)
            || entry.names().any(|name| name == key || name.strip_prefix("Op") == Some(key))
    };
    let mut entries = entries(&*grammar_files::load(&grammars)?);
    entries.retain(|(name, _)| group.is_none_or(|group| group == name));

    let found: Vec<String> = entries
        .iter()
        .filter(|entry| is_wanted(&entry.1))
        .map(|entry| describe(&entry.0, &entry.1))
        .collect();
    if found.is_empty() {
        let hint = nearest(key, entries.iter().flat_map(|entry| entry.1.names()))
            .map(|it| format!("; did you mean `{it}`?"));
        return Err(Error::new(format!(
            "the grammar has no `{query}`{}",
            hint.unwrap_or_default()
        )));
    }
    files::print(terminal::harmless(&found.join("\n")).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Every entry, after the name of its set or kind.
fn entries(grammar: &Grammar) -> Vec<(String, Entry)> {
    let mut entries = Vec::new();
    for set in std::iter::once(grammar.core()).chain(grammar.ext_sets()) {
        let Definition { instructions, kinds, .. } = set.to_definition();
        let (name, prefix) = if set.is_core() {
            ("Op", String::new())
        } else {
            (set.name(), format!("{}.", set.name()))
        };
        entries.extend(instructions.into_iter().map(|entry| (name.to_string(), entry)));
        for kind in kinds {
            entries.extend(
                kind.enumerants.into_iter().map(|entry| (format!("{prefix}{}", kind.name), entry)),
            );
        }
    }
    entries
}

fn describe(group: &str, entry: &Entry) -> String {
    let operands = entry.operands.iter().map(|it| {
        let name = it.name.split_whitespace().collect::<Vec<_>>().join(" ");
        ("operand", format!("{}{} {name}", it.kind, it.quantifier.suffix()))
    });
    let version = |version: Version| {
        if version == Version::NEVER { String::new() } else { version.to_string() }
    };
    let needs = match group {
        "Capability" => ("implies", entry.capabilities.join(", ")),
        _ => ("capability", entry.capabilities.join(" or ")),
    };
    let availability = [
        needs,
        ("extension", entry.extensions.join(" or ")),
        ("core since", version(entry.version)),
        ("core until", version(entry.last_version)),
        ("status", if entry.provisional { "provisional".into() } else { String::new() }),
    ];
    let rows = [("aliases", entry.aliases.join(", ")), ("class", entry.class.clone())].into_iter();
    let rows = rows.chain(operands).chain(availability).filter(|(_, text)| !text.is_empty());
    let rows: String =
        rows.map(|(label, text)| format!("  {label:10}  {}\n", text.trim_end())).collect();
    let group = if group == "Op" { String::new() } else { format!("{group}.") };
    format!("{group}{} = {}\n{rows}", entry.name, entry.number)
}
