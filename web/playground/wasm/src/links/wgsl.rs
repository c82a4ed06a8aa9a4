//! Links WGSL as naga writes it. That keeps names and no lines, so a statement goes to the whole
//! of its function.

use super::outline::{Declaration, Scope};
use super::{Lines, NOWHERE, Outline, without_half, without_number, words};

pub fn link(outline: &Outline, text: &str) -> Vec<Lines> {
    let mut links: Vec<Lines> = Vec::new();
    let mut owner = None;
    let mut attributes = 0;
    for line in text.lines() {
        let name = declared_name(line);
        if line.starts_with(' ') {
            let inner = owner
                .zip(name)
                .and_then(|(owner, name): (&Declaration, _)| find(&owner.inner, name));
            links.push(inner.or(owner).map_or(NOWHERE, |found| found.lines));
            continue;
        }

        if let Some(name) = name {
            // The variable of a block that has no name of its own is known by its type.
            let ty = words(line).next_back().filter(|_| without_number(name) == "unnamed");
            owner = find(&outline.globals, ty.unwrap_or(name));
        }
        let is_own = name.is_some() || line == "}";
        let lines = owner.filter(|_| is_own).map_or(NOWHERE, |found| found.lines);
        // The lines of attributes go with the declaration below them.
        links.truncate(links.len() - attributes);
        links.extend(std::iter::repeat_n(lines, attributes + 1));
        attributes = if !is_own && line.starts_with('@') { attributes + 1 } else { 0 };
    }
    links
}

/// The name of the structure, function, variable or member that a line declares.
fn declared_name(line: &str) -> Option<&str> {
    match line.strip_prefix("struct ").or(line.strip_prefix("fn ")) {
        Some(rest) => words(rest).next(),
        None => words(line.split_once(": ")?.0).next_back(),
    }
}

/// naga ends a name that ends in a digit with `_`, so a number at the end is always its own.
fn find<'s>(scope: &'s Scope, name: &str) -> Option<&'s Declaration> {
    let name = without_number(name);
    scope.get(name).or_else(|| scope.get(without_half(name)))
}
