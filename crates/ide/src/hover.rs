//! What is shown for the name or the expression under the pointer.

use std::ops::Range;
use std::path::Path;

use spirant::glsl::{DefinitionKind, Location, MemberPlace, Occurrence, Overload};

use crate::signature::fitting_overloads;
use crate::tokens::{Tokens, start_of_line};
use crate::view::View;
use crate::{Workspace, assembly};

/// No more overloads are listed.
const MAX_OVERLOADS: usize = 24;
/// A macro's expansion is cut after this many bytes.
const MAX_EXPANSION: usize = 2000;

/// What is known of some text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The text that it is about.
    pub bytes: Range<usize>,
    /// Its declaration or its type, in the language of the file.
    pub code: String,
    /// Paragraphs of plain text.
    pub notes: Vec<String>,
}

impl Workspace {
    /// What is known of the name at an offset, or else of the expression there.
    pub fn hover(&mut self, path: &Path, offset: usize) -> Option<Hover> {
        let text = self.text(path)?;
        if assembly::is_assembly(path) {
            return assembly::hover(&text, offset);
        }
        let tokens = Tokens::new(&text);
        let view = self.view(path);
        if let Some(occurrence) = view.occurrences_at(path, offset).first() {
            return of_name(&view, &tokens, occurrence);
        }

        let file = *view.ids_of(path).first().filter(|_| !tokens.is_in_comment(offset))?;
        let (location, ty) = view.tables().expression_at(file, offset)?;
        Some(Hover { bytes: location.bytes.clone(), code: ty.into(), notes: Vec::new() })
    }
}

fn of_name(view: &View, tokens: &Tokens<'_>, occurrence: &Occurrence) -> Option<Hover> {
    let definition = view.definition(occurrence);
    let name = &definition.name;
    let token = tokens.name_at(occurrence.location.bytes.start)?;
    let mut hover = Hover { bytes: occurrence.location.bytes.clone(), ..Hover::default() };
    let home = definition.location.as_ref().map(|location| {
        let tokens = Tokens::new(view.text(location.file));
        (tokens.name_at(location.bytes.start), tokens)
    });

    match view.analysis.describe(occurrence.definition) {
        None => {
            let written = home.as_ref().and_then(|(name, home)| directive_text(home, (*name)?));
            hover.code = written.map_or(format!("#define {name}"), Into::into);
            if let Some(expansion) = expansion(view, tokens, token, &occurrence.location) {
                hover.code += &format!("\n\n// Expands to\n{expansion}");
            }
        }
        Some(_) if definition.kind == DefinitionKind::Function && home.is_none() => {
            list_overloads(name, fitting_overloads(view, tokens, token), &mut hover);
        }
        Some(description) => {
            hover.code = description.declaration;
            hover.code.extend(description.value.map(|value| format!(" = {value}")));
            hover.notes.extend(description.places.iter().map(place_text));
            if !description.requirements.is_empty() {
                hover.notes.push(format!("{name} {}.", description.requirements));
            }
        }
    }

    let has_own_line = definition.kind != DefinitionKind::Parameter;
    if let Some((Some(declared), home)) = home.filter(|_| has_own_line) {
        hover.notes.extend(comment_for(&home, declared));
    }
    Some(hover)
}

fn directive_text<'t>(tokens: &Tokens<'t>, token: usize) -> Option<&'t str> {
    let directive = tokens.directive_of(token)?;
    Some(&tokens.text[tokens.bytes(directive.start).start..tokens.bytes(directive.end - 1).end])
}

/// What the call of a macro at a token becomes, unless that is in a directive.
fn expansion(view: &View, tokens: &Tokens<'_>, name: usize, location: &Location) -> Option<String> {
    if tokens.all[name].is_in_directive {
        return None;
    }
    let closer = tokens.partner(name + 1).filter(|_| tokens.is(name + 1, "("));
    let bytes = location.bytes.start..tokens.bytes(closer.unwrap_or(name)).end;
    let mut text = view.analysis.expansion(&Location { bytes, ..location.clone() });
    if text.len() > MAX_EXPANSION {
        text.truncate(text.floor_char_boundary(MAX_EXPANSION));
        text += " …";
    }
    Some(text).filter(|text| !text.is_empty())
}

/// Lists the overloads that can be called, or else all, under what each needs.
fn list_overloads(name: &str, mut overloads: Vec<Overload>, hover: &mut Hover) {
    let others = overloads.iter().filter(|overload| !overload.is_available).count();
    if others < overloads.len() {
        overloads.retain(|overload| overload.is_available);
    }
    overloads.sort_by(|a, b| a.requirements.cmp(&b.requirements));

    let mut lines = Vec::new();
    let shown = &overloads[..overloads.len().min(MAX_OVERLOADS)];
    for group in shown.chunk_by(|a, b| a.requirements == b.requirements) {
        if !group[0].requirements.is_empty() {
            lines.push(format!("// This {}:", group[0].requirements));
        }
        lines.extend(group.iter().map(|overload| overload.prototype(name)));
    }
    hover.code = lines.join("\n");
    if overloads.len() > shown.len() {
        hover.notes.push(format!("There are {} more.", overloads.len() - shown.len()));
    }
}

fn place_text(place: &MemberPlace) -> String {
    let mut text = format!("{}: offset {}", place.layout, place.offset);
    text.extend(place.size.map(|size| format!(", size {size}")));
    text.extend(place.stride.map(|stride| format!(", stride {stride}")));
    text
}

/// The comments right above the declaration of a name, or else the one after it on its line.
fn comment_for(tokens: &Tokens<'_>, name: usize) -> Option<String> {
    let text = tokens.text;
    let first =
        tokens.directive_of(name).map_or_else(|| tokens.start_of_statement(name), |all| all.start);
    let mut start = tokens.bytes(first).start;
    let breaks = |between: &str| between.matches('\n').count();

    let mut above = Vec::new();
    let count = tokens.comments.partition_point(|comment| comment.bytes.start < start);
    for comment in tokens.comments[..count].iter().rev() {
        let gap = &text[comment.bytes.end..start];
        let lead = &text[start_of_line(text, comment.bytes.start)..comment.bytes.start];
        if !gap.trim().is_empty() || breaks(gap) > 1 || !lead.trim().is_empty() {
            break;
        }
        above.insert(0, comment);
        start = comment.bytes.start;
    }

    let end = tokens.bytes(name).end;
    let next = tokens.comments[count..].iter().find(|comment| comment.bytes.start >= end);
    let after =
        next.filter(|comment| above.is_empty() && breaks(&text[end..comment.bytes.start]) == 0);
    let lines = above.into_iter().chain(after).flat_map(|comment| {
        text[comment.bytes.clone()]
            .trim_end_matches("*/")
            .lines()
            .map(|line| line.trim().trim_start_matches(['/', '*', '!', '<']).trim_start())
    });
    let joined = lines.collect::<Vec<_>>().join("\n");
    Some(joined.trim().to_owned()).filter(|comment| !comment.is_empty())
}
