//! `spirant grammar`: checks, compares and shows grammar files.

use std::path::PathBuf;
use std::process::ExitCode;

use lexopt::Parser;
use spirant::grammar::{self, Change, Entry, Grammar};
use spirant::spirv::Version;

use crate::dispatch::Command;
use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::grammar_files::{self, GrammarFile};
use crate::{files, terminal};

#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    Command::new("check", "Find the mistakes in a grammar file",
        check, || CHECK.help()),
    Command::new("diff", "Say what changed in meaning between two grammar files",
        diff, || DIFF.help()),
    Command::new("show", "Print an instruction or an enumerant",
        show, || SHOW.help()),
];

const GRAMMAR_FLAG: &[Flag<Vec<PathBuf>>] =
    &[Flag::path("--grammar FILE", grammar_files::HELP, Vec::push)];

static CHECK: Syntax<Vec<PathBuf>> = Syntax {
    usage: "grammar check [OPTIONS] FILE...",
    example: "grammar check new.json",
    about: "Finds duplicate names and values, unknown kinds and capabilities, masks that are not \
        single bits,\nand operands after a variadic one.",
    flags: GRAMMAR_FLAG,
};

fn check(arguments: Parser) -> Result<ExitCode> {
    let mut grammars = Vec::new();
    let paths = CHECK.parse(arguments, &mut grammars)?;
    if paths.is_empty() {
        return Err(CHECK.error("no file given"));
    }

    // An extended set may use the kinds and capabilities of the core.
    let core = grammar_files::load(&grammars)?.core().to_definition();
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        let file = GrammarFile::read(&path)?;
        for error in file.errors(&file.definition.check(&core)) {
            status = error.report();
        }
    }
    Ok(status)
}

#[derive(Default)]
struct DiffOptions {
    json: bool,
    exit_code: bool,
}

#[rustfmt::skip]
static DIFF: Syntax<DiffOptions> = Syntax {
    usage: "grammar diff [OPTIONS] OLD NEW",
    example: "grammar diff old.json new.json",
    about: "Says what changed in meaning, and marks the changes that break existing modules.",
    flags: &[
        Flag::switch("--json", "Print the changes as a JSON list",
            |options| options.json = true),
        Flag::switch("--exit-code", "Exit with 1 if anything changed",
            |options| options.exit_code = true),
    ],
};

fn diff(arguments: Parser) -> Result<ExitCode> {
    let mut options = DiffOptions::default();
    let [old, new] = &DIFF.parse(arguments, &mut options)?[..] else {
        return Err(DIFF.error("expected two files"));
    };
    let old = GrammarFile::read(old)?.definition;
    let new = GrammarFile::read(new)?.definition;
    let changes = grammar::diff(&old, &new);

    let text = if options.json {
        format!("{:#}\n", changes.iter().map(change_json).collect::<serde_json::Value>())
    } else {
        terminal::harmless(&changes.iter().map(|change| format!("{change}\n")).collect::<String>())
    };
    files::print(text.as_bytes())?;
    let has_failed = options.exit_code && !changes.is_empty();
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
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

static SHOW: Syntax<Vec<PathBuf>> = Syntax {
    usage: "grammar show [OPTIONS] NAME|NUMBER",
    example: "grammar show OpImageSampleImplicitLod",
    about: "Prints each instruction and enumerant with this name or number, its operands and what \
        enables it.\nA kind or a set may come first, as in `Capability.1` or `GLSL.std.450.Sin`.",
    flags: GRAMMAR_FLAG,
};

fn show(arguments: Parser) -> Result<ExitCode> {
    let mut grammars = Vec::new();
    let [query] = &SHOW.parse(arguments, &mut grammars)?[..] else {
        return Err(SHOW.error("expected one name or number"));
    };
    let query = query.to_string_lossy();
    let mut entries = entries(&*grammar_files::load(&grammars)?);

    // The name of a set has dots of its own, so the last one counts.
    let mut key = &*query;
    if let Some((wanted, rest)) = query.rsplit_once('.') {
        entries.retain(|(group, _)| group == wanted);
        key = rest;
    }
    let number = match key.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => key.parse().ok(),
    };

    let mut found = Vec::new();
    for (group, entry) in &entries {
        let has_name =
            entry.names().any(|name| name == key || name.strip_prefix("Op") == Some(key));
        if has_name || number == Some(entry.number) {
            found.push(describe(group, entry));
        }
    }
    if found.is_empty() {
        let names = entries.iter().flat_map(|(_, entry)| entry.names());
        let nearest = spirant_grammar::nearest(key, names);
        let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        return Err(Error::new(format!("the grammar has no `{query}`{hint}")));
    }
    files::print(terminal::harmless(&found.join("\n")).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Every entry after the name of its group: `Op`, an extended set, or an operand kind.
fn entries(grammar: &Grammar) -> Vec<(String, Entry)> {
    let mut entries = Vec::new();
    for set in std::iter::once(grammar.core()).chain(grammar.ext_sets()) {
        let definition = set.to_definition();
        let group = if set.is_core() { "Op" } else { set.name() };
        entries.extend(definition.instructions.into_iter().map(|entry| (group.into(), entry)));

        for kind in definition.kinds {
            let group = if set.is_core() { kind.name } else { format!("{group}.{}", kind.name) };
            entries.extend(kind.enumerants.into_iter().map(|entry| (group.clone(), entry)));
        }
    }
    entries
}

/// A heading, and a labelled line for each fact that the entry has.
fn describe(group: &str, entry: &Entry) -> String {
    let prefix = if group == "Op" { String::new() } else { format!("{group}.") };
    let mut text = format!("{prefix}{} = {}\n", entry.name, entry.number);
    let mut add = |label: &str, fact: &str| {
        if !fact.is_empty() {
            text += &format!("  {label:10}  {}\n", fact.trim_end());
        }
    };

    add("aliases", &entry.aliases.join(", "));
    add("class", &entry.class);
    for operand in &entry.operands {
        // Some names in the grammar hold line breaks.
        let name = operand.name.split_whitespace().collect::<Vec<_>>().join(" ");
        add("operand", &format!("{}{} {name}", operand.kind, operand.quantifier.suffix()));
    }

    // A capability implies all that it lists (SPIR-V 2.1). Anything else needs one of them.
    match group {
        "Capability" => add("implies", &entry.capabilities.join(", ")),
        _ => add("capability", &entry.capabilities.join(" or ")),
    }
    add("extension", &entry.extensions.join(" or "));
    for (label, version) in [("core since", entry.version), ("core until", entry.last_version)] {
        if version != Version::NEVER {
            add(label, &version.to_string());
        }
    }
    if entry.provisional {
        add("status", "provisional");
    }
    text
}
