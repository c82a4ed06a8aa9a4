//! Reads a list of qualifiers, and checks what holds whatever they qualify.

use spirant_syntax::ast::{self, Name, QualifierArguments};
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::builtins::{Feature, Meaning, Word};
use crate::ir::{Flags, Precision, Qualifiers, Storage};

impl Checker<'_> {
    /// `outer` is the storage of the block that a member belongs to.
    #[inline]
    pub(super) fn qualifiers(
        &mut self,
        list: ast::List<ast::Qualifier>,
        outer: Storage,
    ) -> Qualifiers {
        if list.is_empty() {
            Qualifiers::default()
        } else {
            self.written_qualifiers(&self.ast[list], outer)
        }
    }

    #[inline(never)]
    fn written_qualifiers(&mut self, written: &[ast::Qualifier], outer: Storage) -> Qualifiers {
        let mut result = Qualifiers::default();
        let first_intrinsic = self.program.intrinsics.len() as u32;
        let mut rank = 0;
        for qualifier in written {
            if matches!(qualifier.arguments, QualifierArguments::Layout(_)) {
                // The extensions that bring `layout` to the first versions put it before the
                // storage.
                if result.storage != Storage::None && !self.dialect.version.at_least(130, 100) {
                    self.require(Feature::FreeQualifierOrder, qualifier.span);
                }
                continue;
            }
            let name = Name { symbol: qualifier.word, span: qualifier.span };
            let span = qualifier.span;
            let Some(word) = self.qualifier_word(name) else { continue };

            // GLSL §4.12: any order is allowed only from 4.20 on.
            let own_rank = order(word);
            if own_rank.is_some_and(|own| own < rank) {
                self.require(Feature::FreeQualifierOrder, span);
            }
            rank = own_rank.unwrap_or(rank);

            match word {
                Word::Storage(storage) => self.add_storage(&mut result, storage, span),
                Word::Flags(flags) => self.add_flags(&mut result, flags, name),
                Word::Precision(_) if result.precision != Precision::None => {
                    error!(self, Precision, span, "more than one precision qualifier")
                }
                Word::Precision(precision) => result.precision = precision,
                Word::Intrinsic(kind) => self.intrinsic_qualifier(&mut result, kind, qualifier),
            }
        }

        result.intrinsics = (first_intrinsic, self.program.intrinsics.len() as u32);
        self.program.has_precise |= result.flags.has(Flags::PRECISE);
        self.has_unreadable |= result.flags.has(Flags::UNREADABLE);

        // Layouts come last, since what a name means depends on the storage.
        let storage =
            if outer == Storage::None { self.varying_storage(result.storage) } else { outer };
        let mut layouts = 0;
        for qualifier in written {
            if let QualifierArguments::Layout(items) = qualifier.arguments {
                layouts += 1;
                let feature = if layouts == 1 { Feature::Layout } else { Feature::SeveralLayouts };
                if self.require(feature, qualifier.span) {
                    for item in &self.ast[items] {
                        self.layout_item(&mut result.layout, item, storage);
                    }
                }
            }
        }
        result
    }

    fn qualifier_word(&mut self, name: Name) -> Option<Word> {
        let rows = self.predefined(name.symbol);
        let best = self.best_row(rows, |meaning| {
            if let Meaning::Qualifier(word) = meaning { Some(word) } else { None }
        });
        let Some((row, word, _)) = best else {
            return invalid!(
                self,
                WrongKindOfName,
                name.span,
                "`{}` is not a qualifier",
                self.text(name.symbol)
            );
        };
        self.require_name(row.gate, name);
        Some(word)
    }

    /// `attribute` and `varying` as `in` or `out`.
    pub(super) fn varying_storage(&self, storage: Storage) -> Storage {
        match storage {
            Storage::Varying if self.stage() != Stage::Fragment => Storage::Out,
            Storage::VaryingOut => Storage::Out,
            Storage::Attribute | Storage::Varying => Storage::In,
            other => other,
        }
    }

    /// GLSL §4.6: only a parameter has two storage qualifiers, `const in` or `in out`.
    pub(super) fn add_storage(&mut self, result: &mut Qualifiers, storage: Storage, span: Span) {
        result.storage = match (result.storage, storage) {
            (Storage::None, _) => storage,
            (Storage::Const, Storage::In) | (Storage::In, Storage::Const)
                if !self.scopes.is_global() =>
            {
                Storage::Const
            }
            (Storage::In, Storage::Out) | (Storage::Out, Storage::In)
                if self.has(Feature::FreeQualifierOrder) =>
            {
                Storage::InOut
            }
            (Storage::Varying, Storage::Out) if self.has(Feature::VaryingOut) => {
                Storage::VaryingOut
            }
            (first, _) => {
                error!(
                    self,
                    Qualifier,
                    span,
                    "`{}` and `{}` cannot be used together",
                    first.word(),
                    storage.word()
                );
                first
            }
        };
    }

    fn add_flags(&mut self, result: &mut Qualifiers, flags: Flags, name: Name) {
        let groups = [
            (Flags::INTERPOLATION, "interpolation"),
            (Flags::AUXILIARY, "auxiliary storage"),
            (Flags::ANY_COHERENT, "coherence"),
        ];
        if result.flags.has(flags) {
            error!(self, Qualifier, name.span, "`{}` is repeated", self.text(name.symbol));
        } else if let Some((_, group)) =
            groups.iter().find(|&&(members, _)| flags.has(members) && result.flags.has(members))
        {
            error!(self, Qualifier, name.span, "more than one {group} qualifier");
        }
        result.flags = result.flags.with(flags);
    }
}

/// The place of a qualifier in the order that early versions require.
fn order(word: Word) -> Option<u8> {
    Some(match word {
        Word::Flags(Flags::PRECISE) => 0,
        Word::Flags(Flags::INVARIANT) => 1,
        Word::Flags(flags) if flags.has(Flags::INTERPOLATION) => 2,
        Word::Flags(flags) if flags.has(Flags::AUXILIARY) => 3,
        Word::Storage(Storage::Const) => 4,
        Word::Storage(_) => 5,
        Word::Precision(_) => 6,
        _ => return None,
    })
}
