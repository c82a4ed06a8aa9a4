//! Edits of functions, variables and the other declarations.

use std::ops::Range;

use super::split::pieces;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Edit;
use super::tokens::{Tokens, directive, is_name, is_word, with_comma};

/// The positions of each word.
fn occurrences<'a>(tokens: &Tokens<'a>) -> FxHashMap<&'a str, Vec<usize>> {
    let mut occurrences: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for at in (0..tokens.len()).filter(|&at| is_word(tokens.get(at))) {
        occurrences.entry(tokens.get(at)).or_default().push(at);
    }
    occurrences
}

/// The names that a declaration outside functions brings into being.
fn declared_names<'a>(tokens: &Tokens<'a>, declaration: Range<usize>) -> Vec<&'a str> {
    if let Some((name, rest)) = directive(tokens.get(declaration.start)) {
        return pieces(rest).into_iter().take(usize::from(name == "define")).collect();
    }
    let is_declared = |&at: &usize| {
        let follows_type =
            is_word(tokens.before(at)) || matches!(tokens.before(at), "]" | "}" | "," | ">");
        let is_qualifier = matches!(tokens.get(at), "layout" | "in" | "out" | "uniform" | "buffer");
        let ends_name = matches!(tokens.get(at + 1), "(" | ";" | "=" | "," | "[" | "{");
        is_name(tokens.get(at)) && follows_type && ends_name && !is_qualifier
    };
    if tokens.get(declaration.start) == "precision" {
        return Vec::new();
    }

    // The members of a block without a name of its own are global.
    let is_nameless_block = |&at: &usize| {
        tokens.get(at) == "{"
            && tokens.get(tokens.after(at)) == ";"
            && tokens.get(declaration.start) != "struct"
    };
    let blocks = tokens.outermost(declaration.clone()).filter(is_nameless_block);
    let members = blocks.flat_map(|open| tokens.outermost(tokens.inside(open)));
    let names = tokens.outermost(declaration.clone()).chain(members).filter(is_declared);
    names.map(|at| tokens.get(at)).collect()
}

/// Deletes the declarations and macros whose names `main` does not lead to.
pub fn unused<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let declarations: Vec<Range<usize>> = tokens.statements(0..tokens.len()).collect();
    let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut pending = Vec::new();
    for (number, declaration) in declarations.iter().enumerate() {
        let names = declared_names(tokens, declaration.clone());
        if names.is_empty() || names.contains(&"main") {
            pending.push(number);
        }
        for name in names {
            by_name.entry(name).or_default().push(number);
        }
    }

    let mut used = FxHashSet::default();
    while let Some(number) = pending.pop() {
        if !used.insert(number) {
            continue;
        }
        for &token in &tokens.all[declarations[number].clone()] {
            let in_directive = directive(token).map(|(_, rest)| pieces(rest)).unwrap_or_default();
            for word in in_directive.into_iter().chain([token]) {
                pending.extend(by_name.remove(word).unwrap_or_default());
            }
        }
    }
    let unused = declarations.into_iter().enumerate().filter(|(number, _)| !used.contains(number));
    unused.map(|(_, declaration)| Edit::delete(declaration)).collect()
}

/// The definition of a function, as the positions of its parts.
struct Function {
    whole: Range<usize>,
    /// The last token of its type is before this, and its parameters are after it.
    name: usize,
    /// The opening brace.
    body: usize,
}

fn functions(tokens: &Tokens<'_>) -> Vec<Function> {
    let function = |whole: Range<usize>| {
        let has_body =
            |&at: &usize| tokens.get(at + 1) == "(" && tokens.get(tokens.after(at + 1)) == "{";
        let name = tokens.outermost(whole.clone()).skip(1).find(has_body)?;
        Some(Function { whole, name, body: tokens.after(name + 1) })
    };
    tokens.statements(0..tokens.len()).filter_map(function).collect()
}

/// Leaves of a function only a return of a constant.
pub fn empty_bodies<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let structures: FxHashSet<&str> = (0..tokens.len())
        .filter(|&at| tokens.before(at) == "struct")
        .map(|at| tokens.get(at))
        .collect();
    let helpers =
        functions(tokens).into_iter().filter(|function| tokens.get(function.name) != "main");
    let empty = |function: Function| {
        let body = match tokens.before(function.name) {
            "void" => Vec::new(),
            ty if structures.contains(ty) => vec![ty, "result", ";", "return", "result", ";"],
            ty => vec!["return", ty, "(", "1", ")", ";"],
        };
        let inside = tokens.inside(function.body);
        (!inside.is_empty()).then(|| Edit::replace(inside, body))
    };
    helpers.filter_map(empty).collect()
}

/// Drops a parameter with its arguments, or makes a function return nothing.
pub fn signatures<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let mut occurrences = occurrences(tokens);
    let mut edits = Vec::new();
    for Function { name, body, .. } in functions(tokens) {
        // Overloads share their edits.
        let uses = occurrences.remove(tokens.get(name)).unwrap_or_default();
        let calls = uses.into_iter().filter(|&at| at != name && tokens.get(at + 1) == "(");
        let parameters = tokens.elements(name + 1);
        let mut lists: Vec<_> = calls.map(|at| tokens.elements(at + 1)).collect();
        lists.retain(|list| list.len() == parameters.len());
        for index in (0..parameters.len()).rev() {
            let own = Edit::delete(with_comma(&parameters, index));
            edits.push(lists.iter().map(|list| with_comma(list, index)).fold(own, Edit::and));
        }

        let returns = tokens.inside(body).filter(|&at| tokens.get(at) == "return");
        let to_void = Edit::replace(name - 1..name, vec!["void"]);
        edits.push(returns.map(|at| at..at + 1).fold(to_void, Edit::and));
    }
    edits
}

/// Puts the code of a function, or the value of a variable, in the place of its only use.
pub fn inlinings<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let occurrences = occurrences(tokens);
    let only_use = |name: usize| match occurrences.get(tokens.get(name)).map(Vec::as_slice) {
        Some(&[first, second]) if first == name => Some(second),
        _ => None,
    };

    let mut edits = Vec::new();
    for function in functions(tokens) {
        edits.extend(only_use(function.name).map(|call| inline_call(tokens, function, call)));
    }

    for name in
        (1..tokens.len()).filter(|&at| tokens.get(at + 1) == "=" && is_name(tokens.before(at)))
    {
        let end = tokens.expression_end(name);
        let qualifiers = tokens.all[..name].iter().rev().take_while(|token| is_name(token)).count();
        if let Some(at) = only_use(name).filter(|&at| at > end && tokens.get(end) == ";") {
            let value = in_parentheses(&tokens.all[name + 2..end]);
            edits.push(Edit::replace(at..at + 1, value).and(name - qualifiers..end + 1));
        }
    }
    edits
}

fn in_parentheses<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    [&["("], tokens, &[")"]].concat()
}

/// The arguments take the places of the parameters, as in a macro.
fn inline_call<'a>(tokens: &Tokens<'a>, function: Function, call: usize) -> Edit<'a> {
    let Function { whole, name, body } = function;
    let parameters =
        tokens.elements(name + 1).into_iter().map(|parameter| tokens.before(parameter.end));
    let arguments: FxHashMap<&str, Range<usize>> =
        parameters.zip(tokens.elements(call + 1)).collect();
    let with_arguments = |code: Range<usize>| {
        let mut filled = Vec::new();
        // A text that has doubled is of no use.
        for at in code {
            let is_parameter = tokens.before(at) != "." && filled.len() < tokens.len();
            match arguments.get(tokens.get(at)).filter(|_| is_parameter) {
                Some(argument) => filled.extend(in_parentheses(&tokens.all[argument.clone()])),
                None => filled.push(tokens.get(at)),
            }
        }
        filled
    };

    let end = tokens.after(call + 1);
    let edit = if tokens.get(body + 1) == "return" {
        let value = with_arguments(body + 2..tokens.expression_end(body + 2));
        Edit::replace(call..end, in_parentheses(&value))
    } else {
        // The block also takes the place of the semicolon.
        Edit::replace(call..end + 1, with_arguments(body..tokens.after(body)))
    };
    edit.and(whole)
}

/// Drops a qualifier, a part of a layout, either side of an initializer, or one of several names.
pub fn trimmings<'a>(tokens: &Tokens<'a>) -> Vec<Edit<'a>> {
    let mut edits = Vec::new();
    for at in 0..tokens.len() {
        let [token, next, third] = [0, 1, 2].map(|ahead| tokens.get(at + ahead));
        if token == "layout" {
            edits.push(Edit::delete(at..tokens.after(at + 1)));
            let parts = tokens.elements(at + 1);
            edits.extend(
                (0..parts.len()).rev().map(|index| Edit::delete(with_comma(&parts, index))),
            );
        } else if is_name(token) && is_name(next) && is_name(third) {
            edits.push(Edit::delete(at..at + 1));
        } else if is_name(token) && is_name(next) && third == "=" {
            edits.push(Edit::delete(at..at + 3));
            edits.push(Edit::delete(at + 2..tokens.expression_end(at + 2)));
        } else if is_name(token) && is_name(next) && third == "," {
            edits.push(Edit::delete(at + 1..at + 3));
        } else if token == "," && is_name(next) && tokens.get(tokens.expression_end(at + 1)) == ";"
        {
            edits.push(Edit::delete(at..tokens.expression_end(at + 1)));
        }
    }
    edits
}
