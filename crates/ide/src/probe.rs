//! Rewrites half-typed text so that the checker reaches the cursor.
//!
//! The statement that is being typed gives way to one that has only the [`Analysis::CURSOR`] in it,
//! and what follows is cut off. So the text before it parses, and nothing later is in scope.

use spirant::glsl::Analysis;

use crate::tokens::Tokens;

/// A text that asks what could be the token at `index`, which starts at `offset` or is still to be
/// typed there.
pub fn probing_text(tokens: &Tokens<'_>, index: usize, offset: usize) -> String {
    let last = tokens.code_before(index);
    let owner = last.filter(|&dot| tokens.is(dot, ".")).map_or(String::new(), |dot| {
        let words: Vec<&str> =
            (start_of_operand(tokens, dot)..=dot).map(|at| tokens.spelling(at)).collect();
        words.join(" ")
    });

    // Lists, parentheses and members are all part of the statement that is dropped.
    let mut anchor = index;
    let mut open = last.and_then(|last| tokens.open_after(last));
    let mut head_of_for = None;
    while let Some(bracket) = open.filter(|&bracket| !tokens.opens_statements(bracket)) {
        head_of_for = Some(bracket).filter(|&bracket| tokens.is_head_of_for(bracket));
        anchor = bracket;
        open = tokens.around(bracket);
    }

    // The counter of a `for` is in scope in the rest of its head.
    let end_of_counter = head_of_for.and_then(|head| (head..index).find(|&at| tokens.is(at, ";")));
    let first_dropped =
        end_of_counter.map_or_else(|| tokens.start_of_statement(anchor), |end| end + 1);
    let mut text = without_code_from(tokens, first_dropped, index, offset);
    if end_of_counter.is_some() {
        text += "\n;)";
    }

    let probe = format!("bool spirant_probe = {owner}{};", Analysis::CURSOR);
    match open {
        Some(brace) => {
            let depth = 1 + tokens.brackets_around(brace).count();
            text + &format!("\n{{ {probe} }}{}\n", "}".repeat(depth))
        }
        None => text + &format!("\n{probe}\n"),
    }
}

/// The text up to `offset`, with spaces for the tokens from `first` to `end` that are in no
/// directive.
fn without_code_from(tokens: &Tokens<'_>, first: usize, end: usize, offset: usize) -> String {
    let mut text = String::new();
    for piece in tokens.all[first..end].iter().filter(|piece| !piece.is_in_directive) {
        text += &tokens.text[text.len()..piece.bytes.start];
        text.extend(std::iter::repeat_n(' ', piece.bytes.len()));
    }
    let rest = &tokens.text[text.len().min(offset)..offset];
    text + rest
}

/// The first token of the operand that a dot follows, such as `lights[i].get(2)`.
fn start_of_operand(tokens: &Tokens<'_>, dot: usize) -> usize {
    let mut start = dot;
    while let Some(before) = start.checked_sub(1) {
        let goes_on = match (tokens.spelling(before), tokens.spelling(start)) {
            ("return" | "else" | "do" | "case", _) => false,
            (".", _) => tokens.is_name(start),
            ("]", next) => matches!(next, "." | "[" | "("),
            (")", next) => matches!(next, "." | "["),
            (_, next) => tokens.is_name(before) && matches!(next, "." | "[" | "("),
        };
        if !goes_on {
            break;
        }
        start = tokens.partner(before).filter(|&opener| opener < before).unwrap_or(before);
    }
    start
}
