//! What a module says and does, in a form that does not depend on its ids or on the order of its
//! declarations.

use std::collections::{BTreeSet, HashMap};

use spirant::opt::{self, KeepDebug, Level};

/// The declarations of the interface, sorted, and then the optimized code.
pub fn summary(words: &[u32]) -> Vec<String> {
    let preserve = opt::Preserve::default().bindings(true).interface(true).spec_constants(true);
    let options =
        opt::OptimizeOptions::level(Level::Performance, KeepDebug::None).preserve(preserve);
    let text = spirant::disassemble(&opt::optimize(words, &options).unwrap()).unwrap();
    let lines: Vec<Vec<&str>> = text
        .lines()
        .filter(|line| !line.starts_with(';'))
        .map(|line| line.split_whitespace().collect())
        .collect();
    let (globals, code) =
        lines.split_at(lines.iter().position(|line| line.get(2) == Some(&"OpFunction")).unwrap());

    let mut names = Names::default();
    for line in globals {
        match line[..] {
            [id, "=", ..] => {
                names.definitions.insert(id, &line[2..]);
            }
            ["OpDecorate" | "OpMemberDecorate", id, ..] => {
                names.decorations.entry(id).or_default().insert(line[2..].join(" "));
            }
            _ => {}
        }
    }

    // An id in the code is named by the position of its definition.
    for (number, line) in code.iter().enumerate().filter(|(_, line)| line.get(1) == Some(&"=")) {
        names.locals.insert(line[0], number);
    }

    let mut declarations = BTreeSet::new();
    for line in globals {
        match line[..] {
            // A module need not declare these if another capability implies them.
            ["OpCapability", "Geometry" | "Tessellation"] => {}
            ["OpEntryPoint", ..] => declarations
                .extend(line[1..].iter().map(|word| format!("listed {}", names.spell(word, 0)))),
            [
                "OpCapability" | "OpExtension" | "OpMemoryModel" | "OpExecutionMode"
                | "OpExecutionModeId",
                ..,
            ] => {
                declarations.insert(names.spell_all(line, 0));
            }
            [id, "=", "OpVariable" | "OpSpecConstant" | "OpSpecConstantComposite", ..] => {
                declarations.insert(names.spell(id, 0));
            }
            _ => {}
        }
    }
    declarations.into_iter().chain(code.iter().map(|line| names.spell_all(line, 0))).collect()
}

#[derive(Default)]
struct Names<'t> {
    definitions: HashMap<&'t str, &'t [&'t str]>,
    decorations: HashMap<&'t str, BTreeSet<String>>,
    locals: HashMap<&'t str, usize>,
}

impl Names<'_> {
    /// A global is written out in place of its id. The depth ends a cycle of references.
    fn spell(&self, word: &str, depth: u32) -> String {
        match (self.locals.get(word), self.definitions.get(word)) {
            (Some(number), _) => format!("%{number}"),
            (_, Some(_)) if depth == 7 => "…".into(),
            (_, Some(definition)) => {
                let decorations =
                    self.decorations.get(word).map(|all| format!(" {all:?}")).unwrap_or_default();
                format!("({}{decorations})", self.spell_all(definition, depth + 1))
            }
            _ => word.into(),
        }
    }

    fn spell_all(&self, words: &[&str], depth: u32) -> String {
        words.iter().map(|word| self.spell(word, depth)).collect::<Vec<_>>().join(" ")
    }
}
