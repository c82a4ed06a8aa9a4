//! Takes shaders apart by their lines and braces.

use std::ops::RangeInclusive;

use crate::shrink::replaceable;

/// For each line, the lines that must go with it for the braces to stay in pairs.
pub fn extents(lines: &[&str]) -> Vec<RangeInclusive<usize>> {
    let mut extents: Vec<_> = (0..lines.len()).map(|index| index..=index).collect();
    let mut open = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        for brace in line.matches(['{', '}']) {
            if brace == "{" {
                open.push(index);
            } else if let Some(opening) = open.pop() {
                // A line such as `} else {` joins two blocks.
                let start = *extents[opening].start().min(extents[index].start());
                for line in [start, opening, index] {
                    extents[line] = start..=index;
                }
            }
        }
    }
    extents
}

/// Empties the lines with these numbers, which start at 1, and the blocks that they open or close.
pub fn blank(text: &str, numbers: impl Iterator<Item = usize>) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    let extents = extents(&lines);
    for extent in numbers.filter_map(|number| extents.get(number.wrapping_sub(1))) {
        if !lines[*extent.start()].contains("void main") {
            lines[extent.clone()].fill("");
        }
    }
    lines.join("\n")
}

/// Marks each line and each block as something that shrinking can drop.
pub fn mark_lines(text: &str) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    mark_from(&lines, &extents(&lines), 0..lines.len())
}

fn mark_from(
    lines: &[&str],
    extents: &[RangeInclusive<usize>],
    mut range: std::ops::Range<usize>,
) -> String {
    let mut marked = String::new();
    while let Some(first) = range.next() {
        let last = (*extents[first].end()).min(range.end.saturating_sub(1)).max(first);
        let mut text = format!("{}\n", lines[first]);
        if last > first {
            let inner = mark_from(lines, extents, first + 1..last);
            text = format!("{text}{inner}{}\n", lines[last]);
        }
        marked += &if text.starts_with("#version") { text } else { replaceable(&text, "") };
        range.start = last + 1;
    }
    marked
}

/// Marks each statement or member within a line, and each qualifier, as something that shrinking
/// can drop.
pub fn mark_words(text: &str) -> String {
    const QUALIFIERS: &str = "const precise invariant flat smooth centroid sample noperspective \
        lowp mediump highp coherent volatile restrict readonly writeonly devicecoherent \
        queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent nonprivate \
        nontemporal nonuniformEXT";
    let mark_word = |word: &str| {
        let is_qualifier = QUALIFIERS.split(' ').any(|qualifier| qualifier == word.trim());
        if is_qualifier { replaceable(word, "") } else { word.into() }
    };
    let mark_piece = |piece: &str| {
        let marked: String = piece.split_inclusive(' ').map(mark_word).collect();
        if piece.ends_with(';') { replaceable(&marked, "") } else { marked }
    };
    text.split_inclusive([';', '{', '}', '\n']).map(mark_piece).collect()
}

#[test]
fn a_line_takes_its_block_with_it() {
    let text = "void main() {\nif (a) {\nb;\n} else {\nc;\n}\nd;\n}";
    assert_eq!(blank(text, [2].into_iter()), "void main() {\n\n\n\n\n\nd;\n}");
    assert_eq!(blank(text, [3, 8].into_iter()), text.replace("b;", ""));
    let shrunk = crate::shrink::shrink(&mark_lines(text), |smaller| smaller.contains("d;"));
    assert_eq!(shrunk, "void main() {\nd;\n}\n");
}
