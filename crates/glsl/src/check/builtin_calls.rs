//! Matching arguments against the templated signatures of built-in functions.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_syntax::ast::Name;
use spirant_syntax::{Span, Symbol};

use super::calls::Arguments;
use super::conversions::Rank;
use super::expressions::Exprs;
use super::overloads::Ranks;
use super::patterns::Instance;
use super::recent::Recent;
use super::{Checker, fold};
use crate::builtins::{At, Base, Count, FunctionRow, Gate, Hook, Meaning, Mode, Row};
use crate::ir::*;
use crate::lints;

/// A row whose signature the arguments fit.
#[derive(Clone, Copy)]
pub struct Match {
    pub row: At<FunctionRow>,
    pub gate: Gate,
    /// A bit for each parameter that gets no argument.
    absent: u32,
    instance: Instance,
}

/// The type that each argument converts to.
type Wanted = SmallVec<[Type; 8]>;

/// The rows that calls have fitted exactly, by their name and the types of up to four arguments.
pub type RecentCalls = Recent<32, 6, Match>;

fn question(name: Symbol, arguments: &[Type]) -> Option<[u32; 6]> {
    let count = arguments.len() as u32;
    let word = |index: usize| arguments.get(index).map_or(0, |ty| ty.word());
    (count <= 4).then(|| [name.0, count, word(0), word(1), word(2), word(3)])
}

impl Checker<'_> {
    /// Fits the arguments to a row with one choice of `T`. Without a place for `conversions`, only
    /// an exact fit counts.
    #[inline]
    fn fit(
        &mut self,
        entry: &Row,
        row: At<FunctionRow>,
        scalar: ScalarType,
        arguments: &[Type],
        mut conversions: Option<&mut (Wanted, Ranks)>,
    ) -> Option<Match> {
        let mut instance = Instance::new(scalar);
        let mut absent = 0;
        let mut rest = arguments;
        for (index, parameter) in row.parameters.get().iter().enumerate() {
            let is_unused =
                parameter.role().is_some_and(|role| instance.role_type(role, &row).is_none());
            let count = match parameter.count {
                _ if is_unused => 0,
                Count::One => 1,
                Count::Optional => rest.len().min(1),
                Count::Many => rest.len(),
            };
            if count == 0 && parameter.count != Count::Many {
                absent |= 1 << index;
            }

            for &argument in rest.split_off(..count)? {
                let wanted =
                    self.expected(&row, parameter.ty, &mut instance, argument, arguments)?;
                let rank = match parameter.mode {
                    _ if wanted == argument => Rank::Exact,
                    // GL_EXT_long_vector: a long vector is never converted for a call.
                    _ if argument.is_vector() && argument.rows() > 4 => return None,
                    Mode::In | Mode::Const if conversions.is_some() => {
                        self.rank(argument, wanted)?
                    }
                    Mode::Out
                        if conversions.is_some() && (row.hook == Hook::Pair || row.shapes != 0) =>
                    {
                        self.rank(wanted, argument)?
                    }
                    _ => return None,
                };
                if let Some((types, ranks)) = &mut conversions {
                    types.push(wanted);
                    ranks.push(rank);
                }
            }
        }
        rest.is_empty().then_some(Match { row, gate: entry.gate, absent, instance })
    }

    /// The row that the arguments fit as they are. This spares most calls the ranking.
    #[inline]
    pub(super) fn exact_built_in(&mut self, name: Symbol, arguments: &[Type]) -> Option<Match> {
        let question = question(name, arguments);
        if let Some(known) = question.and_then(|question| self.known.calls.get(question)) {
            return Some(known);
        }

        let found = self.exact_row(name, arguments)?;
        if let Some(question) = question {
            self.known.calls.remember(question, found);
        }
        Some(found)
    }

    #[inline(never)]
    pub(super) fn exact_row(&mut self, name: Symbol, arguments: &[Type]) -> Option<Match> {
        self.predefined(name).iter().find_map(|entry| {
            let Meaning::Function(row) = entry.meaning else { return None };

            // `T` is the scalar of the first argument that stands for it.
            let scalar = if row.scalars != 0 {
                let position = row
                    .parameters
                    .get()
                    .iter()
                    .position(|parameter| parameter.ty.base == Base::T)?;
                Some(arguments.get(position)?.scalar())
                    .filter(|&scalar| row.scalars >> scalar as u32 & 1 != 0)?
            } else if row.shapes != 0
                && arguments.len() > 1
                && arguments[..2].iter().all(|ty| ty.scalar() == ScalarType::F16)
            {
                ScalarType::F16
            } else {
                ScalarType::F32
            };
            self.fit(entry, row, scalar, arguments, None).filter(|_| self.allows(entry.gate))
        })
    }

    /// Every instance of the rows that are available, or of those that are not, which the arguments
    /// convert to.
    pub(super) fn built_in_matches(
        &mut self,
        rows: &'static [Row],
        arguments: &[Type],
        available: bool,
    ) -> SmallVec<[((Match, Wanted), Ranks); 2]> {
        let mut found = SmallVec::new();
        for entry in rows {
            let Meaning::Function(row) = entry.meaning else { continue };
            if self.allows(entry.gate) != available {
                continue;
            }

            // Each scalar that `T` can be is an overload of its own.
            let mut scalars =
                if row.scalars == 0 { 1 << ScalarType::F32 as u32 } else { row.scalars };
            while scalars != 0 {
                let scalar = ScalarType::ALL[scalars.trailing_zeros() as usize];
                scalars &= scalars - 1;
                let mut conversions = Default::default();
                let is_usable =
                    self.has_arithmetic(scalar) || arguments.iter().any(|ty| ty.scalar() == scalar);
                if is_usable
                    && let Some(fit) =
                        self.fit(entry, row, scalar, arguments, Some(&mut conversions))
                {
                    let (wanted, ranks) = conversions;
                    found.push(((fit, wanted), ranks));
                }
            }
        }
        found
    }

    /// `wanted` has the type that each argument converts to.
    #[inline(never)]
    pub(super) fn call_built_in(
        &mut self,
        name: Name,
        found: &Match,
        wanted: &[Type],
        arguments: &Arguments<'_>,
        span: Span,
    ) -> ExprId {
        let row = found.row.get();
        let parameters = found.row.parameters.get();
        self.require_name(found.gate, name);

        // The call gets one argument for each parameter, with `NONE` for those that are left out.
        let mut passed = Exprs::new();
        let mut has_effects = false;
        let mut given = 0;
        for index in 0..wanted.len() + found.absent.count_ones() as usize {
            // The last parameter may take any number of arguments.
            let index = index.min(parameters.len() - 1);
            if found.absent >> index & 1 != 0 {
                passed.push(ExprId::NONE);
                continue;
            }

            let parameter = &parameters[index];
            let is_value = matches!(parameter.mode, Mode::In | Mode::Const);
            let value = arguments.values[given];
            let value = if is_value { self.convert(value, wanted[given]) } else { value };
            self.check_built_in_argument(
                row,
                parameter,
                value,
                self.ast[arguments.syntax[given]].span,
            );
            has_effects |= !is_value;
            passed.push(value);
            given += 1;
        }

        let mut instance = found.instance;
        let result = match row.result.base {
            Base::Class(class @ (Class::TensorLayout | Class::TensorView)) => {
                self.tensor_type_of_call(class, &passed, span)
            }
            _ => self
                .expected(row, row.result, &mut instance, Type::VOID, arguments.types)
                .unwrap_or(Type::ERROR),
        };
        if !self.check_built_in_call(name, found, &passed, span) || result.is_error() {
            return ExprId::NONE;
        }

        if !self.options.lints.is_empty() {
            let function = self.names.text(name.symbol);
            self.diagnostics.extend(lints::outside_domain(&self.program, function, &passed, span));
        }

        let list = self.list(&passed);
        let mut expr = self.derived(ExprKind::Builtin(found.row, list), result, &passed);
        expr.has_effects |= has_effects || result == Type::VOID || row.has(FunctionRow::WRITES);

        // GLSL §4.7: the result is as precise as the most precise argument, or as the image.
        let takes_first = row.has(FunctionRow::PRECISION_OF_FIRST) || instance.image.is_some();
        expr.precision = match row.precision {
            Precision::None if takes_first => self.program[passed[0]].precision,
            Precision::None => expr.precision,
            fixed => fixed,
        };
        if row.has(FunctionRow::FOLDS_LATE) && !self.wants_constant {
            expr.constness = Constness::Runtime;
        }
        self.settle_with(expr, false, |program| fold::built_in(program, row, &passed, result))
    }
}
