//! Decides about the text that no job gives a meaning: groups that a false condition skips, and
//! macros that nothing calls. A build with other macros reads it, so it has to be renamed too.
//!
//! There, a word is taken for the thing if it is spelled alike, stands where such a thing can, and
//! no other thing of that name could be meant.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use spirant::glsl::DefinitionKind;

use super::search::{Meaning, Search};
use crate::tokens::Tokens;
use crate::{FileRange, Workspace};

/// What a word can be by the tokens around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A member that is reached with a dot.
    Field,
    /// Any other name.
    Plain,
    /// A layout qualifier, which only a macro can replace.
    Qualifier,
    /// A parameter of a macro, or a word of a directive such as `#pragma`.
    Unrelated,
}

fn role(tokens: &Tokens<'_>, word: usize) -> Role {
    if let Some(directive) = tokens.directive_of(word) {
        let takes_names = matches!(
            tokens.directive_name(directive.start),
            Some("define" | "undef" | "if" | "ifdef" | "ifndef" | "elif")
        );
        if !takes_names
            || word == directive.start + 1
            || tokens.uses_of_macro_parameter(word).is_some()
        {
            return Role::Unrelated;
        }
    }

    let starts_item = tokens.follows(word, "(") || tokens.follows(word, ",");
    match tokens.around(word) {
        _ if tokens.follows(word, ".") => Role::Field,
        Some(list) if tokens.follows(list, "layout") && starts_item => Role::Qualifier,
        Some(brace) if has_fields(tokens, brace) && !tokens.is_name(word + 1) => Role::Field,
        _ => Role::Plain,
    }
}

/// Whether a brace opens members that are not global names, as those of a block without an instance
/// name are (GLSL §4.3.9).
fn has_fields(tokens: &Tokens<'_>, brace: usize) -> bool {
    let is_type = |index: usize| matches!(tokens.spelling(index), "struct" | "buffer_reference");
    tokens.opens_members(brace)
        && (tokens.partner(brace).is_some_and(|closer| tokens.is_name(closer + 1))
            || (tokens.start_of_statement(brace)..brace).any(is_type))
}

/// The tokens in which the local variable or the parameter that a token declares is in scope, from
/// the bracket before it on.
fn scope_of(tokens: &Tokens<'_>, declared: usize) -> Range<usize> {
    let Some(opener) = tokens.around(declared) else { return 0..tokens.all.len() };
    match tokens.partner(opener) {
        Some(closer) if tokens.is(opener, "{") => opener..closer,
        Some(closer) => opener..tokens.end_of_statement(closer + 1) + 1,
        None => opener..tokens.all.len(),
    }
}

/// A local variable or a parameter that has the name.
struct Local {
    declared: usize,
    scope: Range<usize>,
    is_own: bool,
}

/// Why a word cannot be decided.
pub enum Doubt {
    /// It may be another overload.
    Overloads(Vec<Meaning>),
    /// It may be something else.
    Other(FileRange),
}

pub struct Unseen<'a> {
    search: &'a Search,
    kind: DefinitionKind,
    /// That of the thing's own declaration.
    role: Role,
    /// Whether the thing is declared in a function, and named only there.
    is_local: bool,
    /// The jobs in which the thing exists, or may with other macros.
    jobs: FxHashSet<usize>,
    /// The files that those may read, with their texts.
    pub files: Vec<(PathBuf, String)>,
}

impl<'a> Unseen<'a> {
    pub fn new(workspace: &Workspace, search: &'a Search) -> Option<Unseen<'a>> {
        let first = &search.definitions[search.own.iter().min()?];
        let home = first.range.as_ref()?;
        let text = workspace.text(&home.path)?;
        let tokens = Tokens::new(&text);
        let declared = tokens.name_at(home.bytes.start)?;

        let mut jobs: FxHashSet<usize> = search.own.iter().map(|&(job, _)| job).collect();
        let is_suspect = |&job: &usize| search.suspects.contains(&*search.jobs[job].0.path);
        jobs.extend((0..search.jobs.len()).filter(is_suspect));
        let shaders = jobs.iter().map(|&job| &search.jobs[job].0.path);
        let mut paths: BTreeSet<&PathBuf> =
            shaders.flat_map(|shader| search.index.files(shader)).collect();
        paths.extend(search.own_sightings().map(|seen| &seen.range.path));
        let files =
            paths.into_iter().filter_map(|path| Some((path.clone(), workspace.text(path)?)));

        let is_member = first.kind == DefinitionKind::Member;
        Some(Unseen {
            search,
            kind: first.kind,
            role: if is_member { role(&tokens, declared) } else { Role::Plain },
            is_local: is_local(first.kind) && !tokens.all[declared].is_in_directive,
            jobs,
            files: files.collect(),
        })
    }

    /// The words without a meaning that are the thing.
    pub fn words(&self) -> Result<Vec<FileRange>, Doubt> {
        let mut words = Vec::new();
        let names_in_scope = self.names_in_own_scopes();
        for (path, text) in self.files.iter().filter(|(_, text)| text.contains(&self.search.name)) {
            let tokens = Tokens::new(text);
            let in_file = self.search.sightings.iter().filter(|seen| seen.range.path == *path);
            let seen: FxHashSet<usize> = in_file.map(|seen| seen.range.bytes.start).collect();
            let locals = self.locals(path, &tokens);

            for word in (0..tokens.all.len()).filter(|&word| tokens.is(word, &self.search.name)) {
                let range = FileRange { path: path.clone(), bytes: tokens.bytes(word) };
                if !seen.contains(&range.bytes.start)
                    && self.is_meant(&tokens, word, &locals, &names_in_scope, &range)?
                {
                    words.push(range);
                }
            }
        }
        Ok(words)
    }

    /// Whether a word that is spelled `name` could come to mean the thing, or the thing to mean it.
    /// Those that `is_seen` accepts are known not to.
    pub fn could_clash_with(
        &self,
        name: &str,
        is_seen: impl Fn(&FileRange) -> bool,
    ) -> Option<FileRange> {
        for (path, text) in self.files.iter().filter(|(_, text)| text.contains(name)) {
            let tokens = Tokens::new(text);
            let locals = self.locals(path, &tokens);
            for word in (0..tokens.all.len()).filter(|&word| tokens.is(word, name)) {
                let is_in_reach = !self.is_local
                    || tokens
                        .directive_of(word)
                        .is_some_and(|directive| directive.start + 2 == word)
                    || locals.iter().any(|local| local.is_own && local.scope.contains(&word));
                let range = FileRange { path: path.clone(), bytes: tokens.bytes(word) };
                if is_in_reach && self.can_be(role(&tokens, word)) && !is_seen(&range) {
                    return Some(range);
                }
            }
        }
        None
    }

    fn can_be(&self, role: Role) -> bool {
        role == self.role || self.kind == DefinitionKind::Macro && role != Role::Unrelated
    }

    fn locals(&self, path: &Path, tokens: &Tokens<'_>) -> Vec<Local> {
        let mut locals = Vec::new();
        for (meaning, defined) in &self.search.definitions {
            if let Some(range) = defined.range.as_ref().filter(|range| range.path == path)
                && let Some(declared) = tokens.name_at(range.bytes.start)
                && is_local(defined.kind)
                && !tokens.all[declared].is_in_directive
            {
                let is_own = self.search.own.contains(meaning);
                locals.push(Local { declared, scope: scope_of(tokens, declared), is_own });
            }
        }
        // The innermost comes first.
        locals.sort_by_key(|local| {
            (std::cmp::Reverse(local.scope.start), !local.is_own, local.declared)
        });
        locals.dedup_by_key(|local| local.declared);
        locals
    }

    /// Every word in the scope of a local thing. The macros among them can name it.
    fn names_in_own_scopes(&self) -> FxHashSet<&str> {
        let mut names = FxHashSet::default();
        let declares_it = |path: &PathBuf| {
            self.search
                .own_definitions()
                .any(|own| own.range.as_ref().is_some_and(|range| range.path == *path))
        };
        for (path, text) in self.files.iter().filter(|(path, _)| self.is_local && declares_it(path))
        {
            let tokens = Tokens::new(text);
            for local in self.locals(path, &tokens).into_iter().filter(|local| local.is_own) {
                names.extend(local.scope.map(|word| tokens.spelling(word)));
            }
        }
        names
    }

    fn is_meant(
        &self,
        tokens: &Tokens<'_>,
        word: usize,
        locals: &[Local],
        names_in_scope: &FxHashSet<&str>,
        range: &FileRange,
    ) -> Result<bool, Doubt> {
        let doubt = || Doubt::Other(range.clone());
        if !self.can_be(role(tokens, word)) {
            return Ok(false);
        }
        if self.role == Role::Field {
            // GLSL §5.5. A swizzle never has a meaning, in whatever text.
            let could_be_swizzle = ["xyzw", "rgba", "stpq"].iter().any(|set| {
                self.search.name.len() <= 4
                    && self.search.name.chars().all(|letter| set.contains(letter))
            });
            return match self.rivals(|kind| kind == DefinitionKind::Member).is_empty() {
                _ if tokens.is(word + 1, "(") => Ok(false),
                _ if self.search.is_swizzle(range) => Ok(false),
                true if !could_be_swizzle => Ok(true),
                _ => Err(doubt()),
            };
        }

        let mut in_scope = locals.iter().filter(|local| local.scope.contains(&word));
        let rivals = self.rivals(|kind| !is_local(kind) && kind != DefinitionKind::Member);
        let is_call = tokens.is(word + 1, "(");
        match in_scope.next() {
            Some(_) if is_call && self.kind != DefinitionKind::Macro && self.is_local => Ok(false),
            Some(local) if word > local.declared && !is_call => Ok(local.is_own),
            // Before a declaration stands either its twin in another group, or a use of an outer
            // name.
            Some(local) if !is_call => match (local.is_own, in_scope.next()) {
                (true, None) if rivals.is_empty() => Ok(true),
                (false, outer) if self.is_local && outer.is_none_or(|outer| !outer.is_own) => {
                    Ok(false)
                }
                _ => Err(doubt()),
            },
            _ if self.is_local => {
                let owner =
                    tokens.directive_of(word).map(|directive| tokens.spelling(directive.start + 2));
                if owner.is_some_and(|owner| names_in_scope.contains(owner)) {
                    Err(doubt())
                } else {
                    Ok(false)
                }
            }
            _ if rivals.is_empty() => Ok(true),
            _ if self.are_all_functions(&rivals) => Err(Doubt::Overloads(rivals)),
            _ => Err(doubt()),
        }
    }

    /// The other things of the name in the thing's own jobs, of the kinds that `counts` accepts.
    fn rivals(&self, counts: impl Fn(DefinitionKind) -> bool) -> Vec<Meaning> {
        let is_rival = |&(&meaning, defined): &(&Meaning, &super::search::Defined)| {
            self.jobs.contains(&meaning.0)
                && !self.search.own.contains(&meaning)
                && counts(defined.kind)
        };
        self.search.definitions.iter().filter(is_rival).map(|(&meaning, _)| meaning).collect()
    }

    fn are_all_functions(&self, rivals: &[Meaning]) -> bool {
        let kinds = rivals.iter().map(|rival| self.search.definitions[rival].kind);
        kinds.chain([self.kind]).all(|kind| kind == DefinitionKind::Function)
    }
}

fn is_local(kind: DefinitionKind) -> bool {
    matches!(kind, DefinitionKind::Local | DefinitionKind::Parameter)
}
