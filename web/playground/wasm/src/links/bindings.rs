//! Links bindings in Rust, C or C++. A structure and its assertions reach to an empty line, and a
//! constant has a line of its own.

use std::collections::BTreeMap;

use super::outline::{Declaration, Scope};
use super::{Lines, NOWHERE, Outline, without_half, without_number, words};
use crate::reports::NAME;

/// What follows the shader's name in that of a constant.
const ENDINGS: [&str; 6] = ["_SET", "_BINDING", "_LOCATION", "_CONSTANT_ID", "_OFFSET", "_STRIDE"];

pub fn link(outline: &Outline, text: &str) -> Vec<Lines> {
    let constants = constants(&outline.globals);
    let mut links = Vec::new();
    let mut structure = None;
    for line in text.lines() {
        // Comments and the messages of assertions hold no names.
        let code = line.split(['/', '"']).next().unwrap_or_default();
        if line.is_empty() {
            structure = None;
        } else if code.ends_with('{') && words(code).any(|word| word == "struct") {
            let name = words(code).next_back().unwrap_or_default();
            structure = find(&outline.globals, without_prefix(name, NAME));
        }

        links.push(match structure {
            Some(structure) => in_structure(structure, code),
            None => words(code).find_map(|word| constant(&constants, word)).unwrap_or(NOWHERE),
        });
    }
    links
}

fn in_structure(structure: &Declaration, code: &str) -> Lines {
    // An assertion names its field last. A field in Rust has its type after it.
    let before_type = code.split(": ").next().unwrap_or_default();
    let member = words(before_type).rev().find_map(|word| find(&structure.inner, word));
    match member {
        Some(member) => member.lines,
        None if code.trim().is_empty() => NOWHERE,
        None => structure.lines,
    }
}

fn find<'s>(scope: &'s Scope, name: &str) -> Option<&'s Declaration> {
    scope.get(name).or_else(|| scope.get(without_number(name)))
}

fn without_prefix<'n>(name: &'n str, prefix: &str) -> &'n str {
    name.strip_prefix(prefix).and_then(|rest| rest.strip_prefix('_')).unwrap_or(name)
}

/// What is left of a name in capitals, however its words are parted.
fn key(name: &str) -> String {
    name.replace('_', "").to_ascii_uppercase()
}

/// The lines of each global, and of each of its members, by the key that its constants have.
fn constants(globals: &Scope) -> BTreeMap<String, Lines> {
    let mut constants = BTreeMap::new();
    let mut add = |key, lines| {
        let known = constants.entry(key).or_insert(lines);
        if *known != lines {
            *known = NOWHERE;
        }
    };
    for (name, global) in globals.iter() {
        add(key(name), global.lines);
        for (member_name, member) in global.inner.iter() {
            add(key(name) + &key(member_name), member.lines);
        }
    }
    constants
}

fn constant(constants: &BTreeMap<String, Lines>, word: &str) -> Option<Lines> {
    let stem = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending))?.to_ascii_lowercase();
    let names = [&stem, without_prefix(&stem, NAME)];
    let mut keys = names.into_iter().flat_map(|name| [key(name), key(without_half(name))]);
    keys.find_map(|key| constants.get(&key).copied())
}
