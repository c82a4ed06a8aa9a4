//! Edits of statements and directives.

use std::ops::Range;

use super::edit::Edit;
use super::tokens::{Tokens, directive};

/// Each list of statements or declarations, with the number of braces around it.
fn lists(tokens: &Tokens<'_>) -> Vec<(usize, Range<usize>)> {
    let mut lists = vec![(0, 0..tokens.len())];
    let mut ends = Vec::new();
    for open in (0..tokens.len()).filter(|&at| tokens.get(at) == "{") {
        while ends.pop_if(|end| *end <= open).is_some() {}
        ends.push(tokens.after(open));
        lists.push((ends.len(), tokens.inside(open)));
    }
    lists
}

/// The depth of the innermost braces. Past the compiler's limit, they go with those around them.
pub fn deepest(tokens: &Tokens<'_>) -> usize {
    let deepest = lists(tokens).into_iter().map(|(depth, _)| depth).max();
    deepest.unwrap_or(0).min(spirant_syntax::MAX_NESTING)
}

/// Deletes a statement, a declaration or a member at some depth. The version stays, since it says
/// what language this is.
pub fn deletions<'a>(tokens: &Tokens<'a>, depth: usize) -> Vec<Edit<'a>> {
    let lists = lists(tokens).into_iter().filter(|&(other, _)| other == depth);
    let statements = lists.flat_map(|(_, list)| tokens.statements(list));
    let is_version =
        |at: usize| directive(tokens.get(at)).is_some_and(|(name, _)| name == "version");
    statements.filter(|statement| !is_version(statement.start)).map(Edit::delete).collect()
}

/// Replaces an `if`, a loop or a block by a statement within it, or by its condition.
pub fn unwrappings<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let mut edits = Vec::new();
    for at in 0..tokens.len() {
        let whole = at..tokens.statement_end(at);
        let statement = |start: usize| start..tokens.statement_end(start);
        let body = statement(tokens.after(at + 1));
        if matches!(tokens.get(at), "if" | "while" | "switch") && tokens.get(body.start) != ";" {
            edits.push(Edit::replace(body.start..whole.end, vec![";"]).and(at..at + 1));
        }
        match tokens.get(at) {
            "if" if tokens.get(body.end) == "else" => {
                edits.push(Edit::keep(whole.clone(), body.clone()));
                edits.push(Edit::keep(whole.clone(), statement(body.end + 1)));
                edits.push(Edit::delete(body.end..whole.end));
            }
            "if" | "while" => edits.push(Edit::keep(whole, body)),
            "do" => edits.push(Edit::keep(whole, statement(at + 1))),
            "for" => {
                let start = statement(at + 2);
                edits.push(Edit::keep(whole, body.clone()));
                edits.push(Edit::keep(at..body.start, start));
                let parts = tokens.elements(at + 1).into_iter().filter(|part| !part.is_empty());
                edits.extend(parts.map(Edit::delete));
            }
            "switch" => {
                let parts = tokens.statements(tokens.inside(body.start));
                let is_label = |part: &Range<usize>| {
                    matches!(tokens.get(part.start), "case" | "default" | "break")
                };
                edits.push(parts.filter(is_label).fold(Edit::keep(whole, body), Edit::and));
            }
            "{" if matches!(tokens.before(at), "{" | "}" | ";" | ":") => {
                edits.push(Edit::keep(whole, tokens.inside(at)));
            }
            "[" if tokens.get(at + 1) == "[" => edits.push(Edit::delete(at..tokens.after(at))),
            _ => {}
        }
    }
    edits
}

/// Replaces all from an `#if` to its `#endif` by nothing, or by one of its groups.
pub fn conditionals<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let mut edits = Vec::new();
    // The positions of the directives of each conditional that is open.
    let mut open: Vec<Vec<usize>> = Vec::new();
    for at in 0..tokens.len() {
        match directive(tokens.get(at)).map(|(name, _)| name) {
            Some("if" | "ifdef" | "ifndef") => open.push(vec![at]),
            Some("elif" | "else") => {
                if let Some(directives) = open.last_mut() {
                    directives.push(at);
                }
            }
            Some("endif") => {
                let Some(mut directives) = open.pop() else { continue };
                let whole = directives[0]..at + 1;
                directives.push(at);
                let groups = directives.windows(2).map(|pair| pair[0] + 1..pair[1]);
                edits.extend(groups.map(|group| Edit::keep(whole.clone(), group)));
                edits.push(Edit::delete(whole));
            }
            _ => {}
        }
    }
    // The outer ones come first.
    edits.reverse();
    edits
}
