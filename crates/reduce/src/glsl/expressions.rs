//! Edits of expressions.

use std::ops::Range;

use super::edit::Edit;
use super::tokens::{Tokens, is_assignment, is_binary, is_name, is_number, is_word, with_comma};

/// A longer list, such as a table, is not tried one element at a time.
const MAX_ELEMENTS: usize = 32;

/// Replaces an expression by a constant or by a part of it. Outer expressions come first.
pub fn simplifications<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let mut edits = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        if tokens.get(at) == "layout" {
            at = tokens.after(at + 1);
            continue;
        }

        let before = tokens.before(at);
        let operand = operand_at(tokens, at);
        let whole = at..tokens.expression_end(at);
        let starts_expression =
            is_assignment(before) || matches!(before, "return" | "(" | "[" | ",");
        let is_declaration = is_word(tokens.get(at)) && is_word(tokens.get(at + 1));
        if starts_expression
            && !is_declaration
            && !whole.is_empty()
            && operand != Some(whole.clone())
        {
            edits.push(Edit::make_constant(whole));
        }
        if let Some(operand) = operand {
            add_operand_edits(tokens, operand, &mut edits);
        }
        if tokens.get(at) == "?" {
            add_choice_edit(tokens, at, &mut edits);
        }
        at += 1;
    }
    edits
}

/// The position after a call's arguments, an index, a member or an increment that starts here.
fn after_suffix(tokens: &Tokens<'_>, at: usize) -> Option<usize> {
    match tokens.get(at) {
        "(" | "[" | "++" | "--" => Some(tokens.after(at)),
        "." => Some(tokens.after(at + 1)),
        _ => None,
    }
}

/// The name, number or parenthesis that starts here with all its suffixes, if it is an operand.
fn operand_at(tokens: &Tokens<'_>, at: usize) -> Option<Range<usize>> {
    let token = tokens.get(at);
    let before = tokens.before(at);
    let follows_word = is_word(before) && !matches!(before, "return" | "else" | "do");
    let is_suffix = before == "." || token == "(" && matches!(before, ")" | "]");
    if follows_word || is_suffix || !(is_name(token) || is_number(token) || token == "(") {
        return None;
    }
    let ends = std::iter::successors(Some(tokens.after(at)), |&end| after_suffix(tokens, end));
    ends.last().filter(|&end| !is_word(tokens.get(end))).map(|end| at..end)
}

fn add_operand_edits<'a>(tokens: &Tokens<'a>, operand: Range<usize>, edits: &mut Vec<Edit<'a>>) {
    let Range { start, end } = operand;
    let before = tokens.before(start);
    let is_statement = matches!(before, ";" | "{" | "}") && tokens.get(end) == ";";
    if !is_assignment(tokens.get(end)) && !is_statement && !is_number(tokens.get(start)) {
        edits.push(Edit::make_constant(start..end));
    }

    if is_binary(tokens.get(end)) {
        edits.push(Edit::delete(start..end + 1));
    }
    if is_binary(before) && !is_assignment(before) {
        edits.push(Edit::delete(start - 1..end));
    }
    if matches!(before, "-" | "!" | "~" | "++" | "--") {
        edits.push(Edit::delete(start - 1..start));
    }

    // A call gives way to an argument, whose parentheses go in the next round.
    if tokens.get(start) == "(" {
        edits.push(Edit::keep(start..tokens.after(start), tokens.inside(start)));
    } else if tokens.get(start + 1) == "(" {
        let inside = tokens.inside(start + 1);
        let arguments = tokens.elements(start + 1);
        for argument in arguments.iter().take(MAX_ELEMENTS) {
            edits.push(Edit::keep(inside.clone(), argument.clone()).and(start..start + 1));
        }
        if (2..=MAX_ELEMENTS).contains(&arguments.len()) {
            edits.push(Edit::delete(arguments[0].end..inside.end));
            edits.push(Edit::delete(with_comma(&arguments, arguments.len() - 1)));
        }
    }

    let mut suffix = tokens.after(start);
    while let Some(next) = after_suffix(tokens, suffix) {
        if tokens.get(suffix) != "(" {
            edits.push(Edit::delete(suffix..next));
        }
        suffix = next;
    }
}

/// Replaces `c ? a : b` by `a` or by `b`, if the parts are short enough to be found.
fn add_choice_edit<'a>(tokens: &Tokens<'a>, question: usize, edits: &mut Vec<Edit<'a>>) {
    let end = tokens.expression_end(question);
    let colon =
        tokens.outermost(question..end).take(MAX_ELEMENTS).find(|&at| tokens.get(at) == ":");
    // Other edits make the condition one token.
    if let (Some(colon), Some(condition)) = (colon, question.checked_sub(1)) {
        edits.push(Edit::keep(condition..end, question + 1..colon));
        edits.push(Edit::keep(condition..end, colon + 1..end));
    }
}
