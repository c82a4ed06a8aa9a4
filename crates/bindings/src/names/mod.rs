//! Makes each name of a model an identifier that is distinct in its scope.

mod reserved;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::HostLanguage;
use crate::model::{Model, Name};
use reserved::Reserved;

/// What a header needs beside the names in the model.
pub struct HeaderNames {
    pub namespace: String,
    /// The macro that keeps it from being read twice.
    pub guard: String,
}

pub fn assign(model: &mut Model, language: HostLanguage, name: &str) -> HeaderNames {
    let reserved = Reserved::new(language);
    let name = Name::or_else(name, || "shader".into());
    let stem = identifier(&name.text).trim_matches('_').to_owned();
    let extension = if language == HostLanguage::C { "H" } else { "HPP" };
    let guard = format!("SPIRANT_{stem}_{extension}");

    let types = model.structures.iter_mut().map(|structure| &mut structure.name);
    let mut types: Vec<_> =
        types.chain(model.aliases.iter_mut().map(|own| &mut own.name)).collect();
    let mut values: Vec<_> = model.constants.iter_mut().map(|own| &mut own.name).collect();
    values.extend(model.tables.iter_mut().flat_map(|table| [&mut table.name, &mut table.count]));
    if language == HostLanguage::C {
        add_prefix(&mut types, &stem);
        add_prefix(&mut values, &stem.to_ascii_uppercase());
    }

    let mut macros = FxHashSet::from_iter([guard.clone()]);
    let first_value = types.len();
    let mut items: Vec<&mut Name> = types.into_iter().chain(values).collect();
    assign_in_scope(&mut items, |text| reserved.is_item(text) || macros.contains(text));

    // The constants of C are macros, and would replace a field of the same name.
    if language == HostLanguage::C {
        macros.extend(items[first_value..].iter().map(|name| name.text.clone()));
    }
    for structure in &mut model.structures {
        let fields = structure.fields.iter_mut().chain(&mut structure.tail);
        let mut names: Vec<&mut Name> = fields.map(|field| &mut field.name).collect();
        assign_in_scope(&mut names, |text| reserved.is_field(text) || macros.contains(text));
    }

    let mut namespace = Name::invented(stem);
    assign_in_scope(&mut [&mut namespace], |text| reserved.is_item(text));
    HeaderNames { namespace: namespace.text, guard }
}

fn add_prefix(names: &mut [&mut Name], prefix: &str) {
    for name in names {
        name.text = format!("{prefix}_{}", name.text);
    }
}

/// A reserved name gets a `_` at its end, and one that is taken a number from `_2` on. A name that
/// needs no change never loses its spelling to one that does.
fn assign_in_scope(names: &mut [&mut Name], is_reserved: impl Fn(&str) -> bool) {
    let mut wanted = Vec::new();
    for (position, name) in names.iter().enumerate() {
        let mut text = identifier(&name.text);
        if is_reserved(&text) && !text.ends_with('_') {
            text.push('_');
        }
        wanted.push((name.origin, text != name.text, position, text));
    }
    wanted.sort();

    let mut taken = FxHashSet::default();
    let mut clashing = Vec::new();
    for (_, _, position, text) in wanted {
        if !is_reserved(&text) && taken.insert(text.clone()) {
            names[position].text = text;
        } else {
            clashing.push((position, text));
        }
    }

    let mut last_numbers: FxHashMap<String, u64> = FxHashMap::default();
    for (position, text) in clashing {
        let stem = text.trim_end_matches('_');
        let number = last_numbers.entry(stem.into()).or_insert(1);
        names[position].text = loop {
            *number += 1;
            let numbered = format!("{stem}_{number}");
            if !is_reserved(&numbered) && taken.insert(numbered.clone()) {
                break numbered;
            }
        };
    }
}

/// The ASCII letters and digits of a name, with one `_` for each run of anything else.
///
/// C and C++ keep for themselves every name with `__`, or with `_` and a capital at its start.
fn identifier(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        if c.is_ascii_alphanumeric() {
            text.push(c);
        } else if !text.ends_with('_') {
            text.push('_');
        }
    }
    match text.as_bytes() {
        [b'_', b'A'..=b'Z', ..] => text[1..].into(),
        [] | [b'_'] | [b'0'..=b'9', ..] => format!("n{text}"),
        _ => text,
    }
}

/// `VIEW_PROJ` for `viewProj`.
pub fn upper_snake_case(name: &str) -> String {
    let mut text = String::new();
    let mut previous = '_';
    for c in identifier(name.trim_matches(|c: char| !c.is_ascii_alphanumeric())).chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            text.push('_');
        }
        text.push(c.to_ascii_uppercase());
        previous = c;
    }
    text
}
