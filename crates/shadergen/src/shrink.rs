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
    loop {
        let dropped_any = drop_statements(&mut text, &mut still_fails);
        let replaced_any = replace_parts(&mut text, &mut still_fails);
        if !dropped_any && !replaced_any {
            return plain(&text);
        }
    }
}

/// Tries the parts whose replacement is empty. Later ones go first, since they use the earlier
/// ones.
fn drop_statements(text: &mut String, still_fails: &mut impl FnMut(&str) -> bool) -> bool {
    let empty_replacement = format!("{START}{MIDDLE}");
    let mut has_changed = false;
    let mut end = text.len();
    while let Some(start) = text[..end].rfind(&empty_replacement) {
        has_changed |= try_replacing(text, start, still_fails);
        end = start;
    }
    has_changed
}

fn replace_parts(text: &mut String, still_fails: &mut impl FnMut(&str) -> bool) -> bool {
    let mut has_changed = false;
    let mut from = 0;
    while let Some(distance) = text[from..].find(START) {
        from += distance;
        if try_replacing(text, from, still_fails) {
            has_changed = true;
        } else {
            from += 1;
        }
    }
    has_changed
}

fn try_replacing(
    text: &mut String,
    start: usize,
    still_fails: &mut impl FnMut(&str) -> bool,
) -> bool {
    let smaller = replace_at(text, start);
    let is_kept = still_fails(&plain(&smaller));
    if is_kept {
        *text = smaller;
    }
    is_kept
}

fn replace_at(text: &str, start: usize) -> String {
    let mut depth = 0;
    let closes = |letter: char| {
        depth += i32::from(letter == START) - i32::from(letter == END);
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
