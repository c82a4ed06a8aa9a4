//! Why no overload takes the arguments of a call, and which ones come near.

use spirant_fold::ScalarType;
use spirant_syntax::Span;
use spirant_syntax::ast::Name;

use super::Checker;
use super::calls::Arguments;
use super::overloads::MAX_LISTED;
use crate::analysis::{Overload, built_in_overloads};
use crate::builtins::Row;
use crate::ir::*;

/// A call with more arguments is not searched for the one that is wrong.
const MAX_SEARCHED: usize = 12;

/// The overloads that a call could have meant.
#[derive(Clone, Copy)]
pub struct Callee<'a> {
    pub name: Name,
    pub declared: &'a [FuncId],
    pub rows: &'static [Row],
}

impl Checker<'_> {
    #[cold]
    pub(super) fn report_mismatch(
        &mut self,
        callee: Callee<'_>,
        arguments: &Arguments<'_>,
        span: Span,
    ) {
        let types = arguments.types;
        error!(
            self,
            NoOverload,
            span,
            "no overload matches `{}`",
            self.spell_call(callee.name, types)
        );

        let built_in = self.built_in_candidates(callee, types);
        let name = self.text(callee.name.symbol);
        let declared = callee.declared.iter().rev().map(|&id| {
            let parameters = self.program[id].parameters();
            let types: Vec<Type> = parameters.map(|parameter| self.program[parameter].ty).collect();
            self.spell_call(callee.name, &types)
        });
        let candidates = declared.chain(built_in.iter().map(|overload| overload.prototype(name)));
        let notes = candidates.take(MAX_LISTED).map(|text| format!("a candidate is `{text}`"));
        let notes = notes.collect();
        if let Some(last) = self.diagnostics.last_mut() {
            last.notes = notes;
        }

        if self.has_time_to_suggest() && types.len() <= MAX_SEARCHED {
            let help = self
                .wrong_argument(callee, arguments)
                .or_else(|| self.wrong_count(callee, types, &built_in))
                .or_else(|| self.wrong_image(callee, types));
            if let Some(help) = help {
                self.help(help);
            }
        }
    }

    /// Those that are available, and of them those for the call's shape of image if there are any.
    fn built_in_candidates(&self, callee: Callee<'_>, types: &[Type]) -> Vec<Overload> {
        if callee.rows.is_empty() {
            return Vec::new();
        }
        let available = |shape| {
            let name = self.text(callee.name.symbol);
            let mut overloads =
                built_in_overloads(name, shape, &self.dialect, &self.program.types, self.names);
            overloads.retain(|overload| overload.is_available);
            overloads
        };
        let shape = types.first().and_then(|ty| ty.as_image()).map(|image| image.shape);
        let fitting = available(shape);
        if fitting.is_empty() { available(None) } else { fitting }
    }

    fn takes(&mut self, callee: Callee<'_>, types: &[Type]) -> bool {
        callee.declared.iter().any(|&id| self.user_ranks(id, types).is_some())
            || !self.built_in_matches(callee.rows, types, true).is_empty()
    }

    /// A type with which the call would work, in place of the argument at `position` or after the
    /// last.
    fn mending_type(
        &mut self,
        callee: Callee<'_>,
        types: &[Type],
        position: usize,
    ) -> Option<Type> {
        let declared = callee
            .declared
            .iter()
            .filter_map(|&id| Some(self.program[self.program[id].parameters().nth(position)?].ty));
        // Each scalar comes before those that convert to it, so the first that fits is exact.
        let scalars = [ScalarType::F32, ScalarType::U32, ScalarType::I32, ScalarType::Bool];
        let usual = scalars.into_iter().filter(|&scalar| self.has_arithmetic(scalar));
        let usual = usual.flat_map(|scalar| (1..=4).map(move |size| Type::vector(scalar, size)));
        let choices: Vec<Type> = declared.chain(usual).collect();

        let mut mended = types.to_vec();
        mended.resize(types.len().max(position + 1), Type::ERROR);
        choices.into_iter().find(|&choice| {
            mended[position] = choice;
            self.takes(callee, &mended)
        })
    }

    fn wrong_argument(&mut self, callee: Callee<'_>, arguments: &Arguments<'_>) -> Option<String> {
        let types = arguments.types;
        let mut ways = Vec::new();
        for position in 0..types.len() {
            ways.extend(self.mending_type(callee, types, position).map(|ty| (position, ty)));
        }

        let spell = |&(position, wanted): &(usize, Type)| {
            format!("argument {} must be `{}`", position + 1, self.spell(wanted))
        };
        let text = ways.iter().map(spell).collect::<Vec<_>>().join(", or ");
        let [(position, wanted)] = ways[..] else { return (!ways.is_empty()).then_some(text) };

        let found = types[position];
        let label = format!("this is `{}`", self.spell(found));
        self.label(self.ast[arguments.syntax[position]].span, &label);
        Some(match self.conversion_advice(found, wanted) {
            Some(advice) => format!("{text}; {advice}"),
            None => text,
        })
    }

    fn wrong_count(
        &mut self,
        callee: Callee<'_>,
        types: &[Type],
        built_in: &[Overload],
    ) -> Option<String> {
        let count = types.len();
        if let Some(fewer) = (0..count).rev().find(|&fewer| self.takes(callee, &types[..fewer])) {
            return Some(format!("there are {count} arguments, and it takes {fewer}"));
        }

        // The specification's name says what the parameter is for.
        let missing = self.mending_type(callee, types, count).map(|ty| self.spell(ty));
        let longer = built_in.iter().filter(|overload| overload.parameters.len() > count);
        let lacking =
            longer.map(|overload| &overload.parameters[count..]).min_by_key(|rest| rest.len());
        let all_need_more = built_in.iter().all(|overload| {
            overload.parameters.get(count).is_some_and(|next| !next.starts_with('['))
        });
        match (missing, lacking) {
            (Some(ty), Some([next])) if next.starts_with(&format!("{ty} ")) => {
                Some(format!("argument {} is missing: `{next}`", count + 1))
            }
            (Some(ty), _) => Some(format!("argument {} is missing: `{ty}`", count + 1)),
            (None, Some(rest)) if all_need_more && callee.declared.is_empty() => {
                Some(format!("it also takes `{}`", rest.join(", ")))
            }
            (None, _) => None,
        }
    }

    /// GLSL §5.4.5: only a texture that has a sampler can be sampled.
    fn wrong_image(&mut self, callee: Callee<'_>, types: &[Type]) -> Option<String> {
        let first = *types.first()?;
        let image = first.as_image()?;
        let combined = Type::image(first.scalar(), Image::new(ImageKind::Combined, image.shape));
        let mut mended = types.to_vec();
        mended[0] = combined;
        match image.kind {
            _ if !self.takes(callee, &mended) => None,
            ImageKind::Texture => Some(format!(
                "combine the texture with a sampler, as in `{}(t, s)`",
                self.spell(combined)
            )),
            _ => Some(format!(
                "argument 1 must be `{}`; `imageLoad` reads an image",
                self.spell(combined)
            )),
        }
    }
}
