//! The names that could stand at one place of a shader.

use super::collect::kind_of;
use super::{Analysis, DefinitionKind};
use crate::builtins::{Dialect, Extension, Meaning, Namespace, Row};
use crate::check::SWIZZLE_SETS;
use crate::ir::*;

/// The words of the grammar, which have no rows.
const KEYWORDS: [&str; 17] = [
    "break",
    "case",
    "continue",
    "default",
    "discard",
    "do",
    "else",
    "false",
    "for",
    "if",
    "layout",
    "precision",
    "return",
    "struct",
    "switch",
    "true",
    "while",
];

/// A name that an editor can offer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The name.
    pub name: String,
    /// What it stands for. It is `None` for a keyword, a qualifier or an extension.
    pub kind: Option<DefinitionKind>,
    /// Its type, and for a function that of its result, where that is known.
    pub ty: Option<String>,
}

impl Candidate {
    fn word(name: &str) -> Candidate {
        Candidate { name: name.into(), kind: None, ty: None }
    }
}

/// # What an editor can offer
///
/// These take [`Detail::Tables`](super::Detail::Tables), and look at the first stage. They give
/// only what its version, its target and its extensions allow.
impl Analysis {
    /// The name to write in a source at the place that [`candidates`](Self::candidates) is about.
    pub const CURSOR: &'static str = CURSOR;

    /// The program of the first stage, with its notes and its language.
    pub(super) fn noted(&self) -> Option<(&Program, &Notes, &Dialect)> {
        let program = &self.stages.first()?.program;
        let notes = program.notes.as_deref()?;
        Some((program, notes, notes.dialect.as_ref()?))
    }

    /// What could take the place of the [`CURSOR`](Self::CURSOR), if that is an expression or the
    /// name of a member. The innermost declarations come first, and built-ins last. Macros are left
    /// out.
    pub fn candidates(&self) -> Option<Vec<Candidate>> {
        let (program, notes, dialect) = self.noted()?;
        let in_scope = match notes.cursor.as_ref()? {
            &Cursor::Member(owner) => return Some(self.members_of(program, dialect, owner)),
            Cursor::Name(in_scope) => in_scope,
        };

        let declared = |note: &NameNote| Candidate {
            name: self.session.names.text(note.name.symbol).into(),
            kind: Some(kind_of(program, note.referent)),
            ty: self.spell(program, note.ty).filter(|_| note.referent != Referent::Type(note.ty)),
        };
        let mut candidates: Vec<Candidate> = in_scope.iter().map(declared).collect();
        let is_declared = |name: &str| {
            in_scope.iter().any(|note| self.session.names.text(note.name.symbol) == name)
        };
        for (name, row) in open_rows(Namespace::Names, dialect) {
            let kind = match row.meaning {
                Meaning::Reserved => continue,
                Meaning::Member(row) if row.arrayed_only => continue,
                _ if is_declared(name) || KEYWORDS.contains(&name) => continue,
                Meaning::Type(_) | Meaning::Template(..) | Meaning::Struct(_) => {
                    Some(DefinitionKind::Type)
                }
                Meaning::Function(_) => Some(DefinitionKind::Function),
                Meaning::Qualifier(_) | Meaning::Statement(_) => None,
                _ => Some(DefinitionKind::Global),
            };
            candidates.push(Candidate { kind, ..Candidate::word(name) });
        }
        candidates.extend(KEYWORDS.map(Candidate::word));
        Some(candidates)
    }

    fn members_of(&self, program: &Program, dialect: &Dialect, owner: Type) -> Vec<Candidate> {
        let candidate = |name: &str, kind, ty| Candidate {
            name: name.into(),
            kind: Some(kind),
            ty: self.spell(program, ty),
        };
        let mut candidates = Vec::new();
        if let Kind::Struct(id) | Kind::Reference(id) = owner.kind() {
            for member in &program.types[id].members {
                if member.built_in.is_none_or(|row| dialect.allows(row.gate)) {
                    let name = self.session.names.text(member.name);
                    candidates.push(candidate(name, DefinitionKind::Member, member.ty));
                }
            }
            return candidates;
        }

        // GLSL §5.5. Of the swizzles, these are each component and each run from the first.
        let size = if owner.is_vector() { owner.rows().min(4) as usize } else { 0 };
        for set in SWIZZLE_SETS {
            let single = (0..size).map(|component| component..component + 1);
            for letters in single.chain((2..=size).map(|length| 0..length)) {
                let ty = Type::vector(owner.scalar(), letters.len() as u32);
                let name = String::from_utf8_lossy(&set[letters]);
                candidates.push(candidate(&name, DefinitionKind::Member, ty));
            }
        }
        if owner.is_array() || owner.is_vector() || owner.is_matrix() || owner.is_parametric() {
            candidates.push(candidate("length", DefinitionKind::Function, Type::INT));
        }
        candidates
    }

    /// The names that `layout(…)` takes.
    pub fn layout_qualifiers(&self) -> Vec<Candidate> {
        self.words(Namespace::Layouts)
    }

    /// The names that `[[…]]` takes.
    pub fn attributes(&self) -> Vec<Candidate> {
        self.words(Namespace::Attributes)
    }

    /// The names that `#extension` takes.
    pub fn extensions(&self) -> Vec<Candidate> {
        let Some((_, _, dialect)) = self.noted() else { return Vec::new() };
        let offered = Extension::every().filter(|extension| dialect.allows(extension.row().gate));
        offered.map(|extension| Candidate::word(extension.name())).collect()
    }

    fn words(&self, namespace: Namespace) -> Vec<Candidate> {
        let Some((_, _, dialect)) = self.noted() else { return Vec::new() };
        open_rows(namespace, dialect).map(|(name, _)| Candidate::word(name)).collect()
    }

    /// A type as a shader spells it, unless it has an error.
    pub(super) fn spell(&self, program: &Program, ty: Type) -> Option<String> {
        (!ty.is_error()).then(|| program.types.name(ty, &self.session.names))
    }
}

/// Each name that has a meaning in a dialect, with the first such meaning.
fn open_rows(
    namespace: Namespace,
    dialect: &Dialect,
) -> impl Iterator<Item = (&'static str, &'static Row)> {
    namespace.entries().filter_map(|entry| {
        let row = entry.rows.get().iter().find(|row| dialect.allows(row.gate))?;
        Some((entry.name.get(), row))
    })
}
