//! Makes a failing program smaller.
//!
//! The generator marks each part of the text that something simpler can replace, and names that
//! replacement. Whatever keeps the program well-defined stands outside the marks.

const START: char = '\u{1}';
const MIDDLE: char = '\u{2}';
const END: char = '\u{3}';

/// Marks `text`, which `simpler` can replace.
pub fn replaceable(text: &str, simpler: &str) -> String {
    format!("{START}{simpler}{MIDDLE}{text}{END}")
}

/// The program without its marks.
pub fn plain(marked: &str) -> String {
    let without_replacement =
        |piece: &str| piece.split_once(MIDDLE).map_or(piece, |(_, text)| text).replace(END, "");
    marked.split(START).map(without_replacement).collect()
}

/// Replaces marked parts, outer ones first, for as long as `still_fails` accepts the plain result.
pub fn shrink(marked: &str, mut still_fails: impl FnMut(&str) -> bool) -> String {
    let mut text = marked.to_string();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        // Later statements go first, since they use the earlier ones.
        for is_statement in [true, false] {
            let mut from = if is_statement { text.len() } else { 0 };
            while let Some(start) = if is_statement {
                text[..from].rfind("\u{1}\u{2}")
            } else {
                text[from..].find(START).map(|it| it + from)
            } {
                let smaller = replace_at(&text, start);
                from = if is_statement { start } else { start + 1 };
                if still_fails(&plain(&smaller)) {
                    text = smaller;
                    from = start;
                    has_changed = true;
                }
            }
        }
    }
    plain(&text)
}

fn replace_at(text: &str, start: usize) -> String {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == START) - i32::from(c == END);
        depth == 0
    };
    let end = text[start..].find(closes).map_or(text.len(), |length| start + length + 1);
    let simpler = text[start + 1..].split(MIDDLE).next().unwrap_or_default();
    [&text[..start], simpler, &text[end..]].concat()
}

#[test]
fn only_what_the_failure_needs_is_left() {
    let call =
        replaceable(&format!("f({}, {});", replaceable("a + b", "1"), replaceable("bad", "2")), "");
    let marked = [replaceable("x = 1;", ""), call, replaceable("y = 2;", "")].concat();
    assert_eq!(plain(&marked), "x = 1;f(a + b, bad);y = 2;");
    assert_eq!(shrink(&marked, |text| text.contains("bad")), "f(1, bad);");
}
