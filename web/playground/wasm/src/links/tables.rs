//! Links the tables of reflection. Each has a title, a line of headings, and its rows.

use super::{Lines, NOWHERE, Outline, without_half, words};

pub fn link(outline: &Outline, text: &str) -> Vec<Lines> {
    let lines: Vec<&str> = text.lines().collect();
    let mut links = Vec::new();
    for table in lines.split(|line| line.is_empty()) {
        let end = links.len() + table.len() + 1;
        if let [title, headings, rows @ ..] = table {
            // A title such as `Camera, 192 bytes` starts the members of a structure.
            let structure = title.split_once(", ").map(|(name, _)| outline.globals.get(name));
            links.extend([structure.flatten().map_or(NOWHERE, |found| found.lines), NOWHERE]);

            for row in rows {
                let cell = |heading| cell(headings, row, heading);
                let found = match structure {
                    Some(structure) => structure.and_then(|found| found.inner.get(cell("name")?)),
                    // A block whose variable has no name is known by its type.
                    None => cell("name").or(cell("type")).and_then(|name| {
                        outline.globals.get(name).or(outline.globals.get(without_half(name)))
                    }),
                };
                links.push(found.map_or(NOWHERE, |found| found.lines));
            }
        }
        links.resize(end, NOWHERE);
    }
    links
}

/// The first word of what a row has under a heading.
fn cell<'r>(headings: &str, row: &'r str, heading: &str) -> Option<&'r str> {
    let rest = row.get(headings.find(heading)?..)?;
    words(rest).next().filter(|word| rest.starts_with(word))
}
