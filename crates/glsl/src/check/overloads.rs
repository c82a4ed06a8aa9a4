//! Choosing among the overloads of a name. Built-in and declared functions are ranked by the same
//! rule.

use smallvec::SmallVec;
use spirant_syntax::Span;
use spirant_syntax::ast::Name;

use super::Checker;
use super::builtin_calls::Match;
use super::calls::Arguments;
use super::conversions::Rank;
use super::failed_calls::Callee;
use super::suggestions::Wanted;
use crate::builtins::{Feature, Meaning, Row};
use crate::gather::Gather;
use crate::ir::*;

/// The most candidates that an error lists.
pub const MAX_LISTED: usize = 8;

pub enum Choice {
    User(FuncId),
    /// With the types that the arguments convert to, unless they fit as they are.
    BuiltIn(Match, Option<Vec<Type>>),
}

pub type Ranks = SmallVec<[Rank; 16]>;

/// GLSL §6.1: the best match is no worse than any other in each argument, and better in one.
fn best<T>(candidates: &[(T, Ranks)]) -> Option<usize> {
    let beats = |first: usize, second: usize| {
        let (_, first) = &candidates[first];
        let (_, second) = &candidates[second];
        first.iter().zip(second).all(|(own, other)| own <= other) && first != second
    };

    let all = 0..candidates.len();
    let leader = all.clone().reduce(|best, next| if beats(next, best) { next } else { best })?;
    all.into_iter().all(|other| other == leader || beats(leader, other)).then_some(leader)
}

impl Checker<'_> {
    /// Whether this file has declared a function.
    fn is_visible(&self, id: FuncId) -> bool {
        self.linkage.declared_in[id.0 as usize] == self.linkage.unit
    }

    fn declared(&self, name: Name) -> impl Iterator<Item = FuncId> {
        let all = self.linkage.functions.overloads(&self.program, name.symbol);
        all.filter(|&id| self.is_visible(id))
    }

    /// The declared functions that the arguments convert to.
    fn viable(&mut self, name: Name, types: &[Type]) -> SmallVec<[(FuncId, Ranks); 2]> {
        let candidates = self.linkage.functions.candidates(&self.program, name.symbol, types);
        let visible = candidates.iter().filter(|&&id| self.is_visible(id));
        visible.rev().filter_map(|&id| Some((id, self.user_ranks(id, types)?))).gather()
    }

    /// An exact match wins: first a declared function, then a built-in one.
    pub(super) fn choose(
        &mut self,
        name: Name,
        arguments: &Arguments<'_>,
        span: Span,
    ) -> Option<Choice> {
        let types = arguments.types;
        if let Some(id) = self.linkage.functions.exact(&self.program, name.symbol, types)
            && self.is_visible(id)
        {
            return Some(Choice::User(id));
        }
        if let Some(found) = self.exact_built_in(name.symbol, types) {
            return Some(Choice::BuiltIn(found, None));
        }
        let rows = self.predefined(name.symbol);
        self.choose_by_rank(name, rows, arguments, span)
    }

    #[inline(never)]
    fn choose_by_rank(
        &mut self,
        name: Name,
        rows: &'static [Row],
        arguments: &Arguments<'_>,
        span: Span,
    ) -> Option<Choice> {
        let types = arguments.types;
        let declared = self.viable(name, types);
        if !declared.is_empty() {
            // Before GLSL 400, several ways to convert the arguments are an error.
            let is_decidable = declared.len() == 1
                || self.has(Feature::RankedOverloads)
                || self.has(Feature::ExplicitTypes);
            if let Some(index) = best(&declared).filter(|_| is_decidable) {
                return Some(Choice::User(declared[index].0));
            }
            error!(
                self,
                AmbiguousCall,
                span,
                "the call of `{}` is ambiguous",
                self.spell_call(name, types)
            );
            for &(id, _) in declared.iter().take(MAX_LISTED) {
                self.label(self.program[id].span, "a candidate");
            }
            return None;
        }

        let built_in = self.built_in_matches(rows, types, true);
        // Where none is best, the one that converts the fewest arguments, and those least, is
        // taken. Templates can give one signature twice, and the earlier is the more usual.
        let cost = |ranks: &Ranks| {
            let converted = ranks.iter().filter(|&&rank| rank != Rank::Exact).count();
            (converted, ranks.iter().map(|&rank| rank as u32).sum::<u32>())
        };
        if let Some(index) = best(&built_in)
            .or_else(|| (0..built_in.len()).min_by_key(|&index| cost(&built_in[index].1)))
        {
            let (found, wanted) = &built_in[index].0;
            return Some(Choice::BuiltIn(*found, Some(wanted.to_vec())));
        }
        self.no_overload(name, rows, arguments, span);
        None
    }

    pub(super) fn user_ranks(&self, id: FuncId, types: &[Type]) -> Option<Ranks> {
        let parameters = self.program[id].parameters();
        if parameters.len() != types.len() {
            return None;
        }
        let rank = |(parameter, &argument): (VarId, &Type)| {
            let Variable { ty, ref qualifiers, .. } = self.program[parameter];
            // An output is converted on its way back.
            match qualifiers.storage {
                _ if ty.is_error() => Some(Rank::Exact),
                Storage::Out => self.rank(ty, argument),
                Storage::InOut => self.rank(ty, argument).and(self.rank(argument, ty)),
                _ => self.rank(argument, ty),
            }
        };
        parameters.zip(types).map(rank).collect()
    }

    pub(super) fn spell_call(&self, name: Name, types: &[Type]) -> String {
        let types: Vec<String> = types.iter().map(|&ty| self.spell(ty)).collect();
        format!("{}({})", self.text(name.symbol), types.join(", "))
    }

    #[cold]
    fn no_overload(
        &mut self,
        name: Name,
        rows: &'static [Row],
        arguments: &Arguments<'_>,
        span: Span,
    ) {
        let types = arguments.types;
        let declared: Vec<FuncId> = self.declared(name).take(MAX_LISTED).collect();

        // The likeliest cause is an overload that a version or an extension would add.
        let closed =
            self.built_in_matches(rows, types, false).into_iter().map(|((found, _), _)| found.gate);
        let nearest =
            self.best_row(rows, |meaning| matches!(meaning, Meaning::Function(_)).then_some(()));
        let unavailable = match nearest {
            Some((row, (), false)) if declared.is_empty() => Some(row.gate),
            _ => None,
        };
        if let Some(gate) = closed.min_by_key(|&gate| self.verdict(gate)).or(unavailable) {
            // Where the name itself is gone, a fix replaces only that.
            let span = if unavailable.is_some() { name.span } else { span };
            self.report_gate(gate, span, &format!("`{}`", self.spell_call(name, types)));
            let is_early = !self.dialect.version.at_least(130, 300);
            if is_early && self.text(name.symbol) == "texture" {
                self.help("this version names the shape, as in `texture2D` or `textureCube`");
            } else if unavailable.is_some() && self.has_time_to_suggest() {
                self.advise_on_name(name.symbol, Wanted::Callee);
            }
        } else if declared.is_empty() && nearest.is_none() {
            self.unknown_use(name, Wanted::Callee);
        } else {
            self.report_mismatch(Callee { name, declared: &declared, rows }, arguments, span);
        }
    }
}
