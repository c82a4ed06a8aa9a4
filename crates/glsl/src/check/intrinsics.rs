//! `GL_EXT_spirv_intrinsics`: instructions, types, decorations and modes that a shader spells out
//! itself.

use spirant_spirv::Capability;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, QualifierArguments};

use super::Checker;
use crate::builtins::{Feature, Intrinsic};
use crate::ir::*;

impl Checker<'_> {
    pub(super) fn intrinsic_qualifier(
        &mut self,
        qualifiers: &mut Qualifiers,
        kind: Intrinsic,
        written: &ast::Qualifier,
    ) {
        let arguments = match written.arguments {
            QualifierArguments::General(arguments) => arguments,
            _ => ast::List::EMPTY,
        };
        let Some(intrinsic) = self.intrinsic(Some(kind), arguments, written.span) else { return };
        if kind == Intrinsic::StorageClass {
            self.add_storage(qualifiers, Storage::Intrinsic, written.span);
        }
        self.program.intrinsics.push(intrinsic);
    }

    #[inline(never)]
    pub(super) fn intrinsic_type(
        &mut self,
        arguments: ast::List<ast::Argument>,
        span: Span,
    ) -> Type {
        if !self.require(Feature::Intrinsics, span) {
            return Type::ERROR;
        }
        let Some(intrinsic) = self.intrinsic(None, arguments, span) else { return Type::ERROR };

        // Two types that are written alike are one type.
        let intrinsics = &mut self.program.intrinsics;
        let same = |known: &IntrinsicUse| {
            known.kind.is_none()
                && (known.number, known.set, &known.operands)
                    == (intrinsic.number, intrinsic.set, &intrinsic.operands)
        };
        let index = intrinsics.iter().position(same).unwrap_or_else(|| {
            intrinsics.push(intrinsic);
            intrinsics.len() - 1
        });
        Type::intrinsic(index as u32)
    }

    fn intrinsic(
        &mut self,
        kind: Option<Intrinsic>,
        arguments: ast::List<ast::Argument>,
        span: Span,
    ) -> Option<IntrinsicUse> {
        let mut result = IntrinsicUse { kind, ..IntrinsicUse::default() };
        let mut number = None;
        for argument in &self.ast[arguments] {
            let value = argument.value;
            let span = self.ast[argument.value].span;
            let items = if let ast::ExprKind::List(items) = self.ast[value].kind {
                &self.ast[items]
            } else {
                std::slice::from_ref(&argument.value)
            };

            match argument.name.map(|name| self.text(name.symbol)) {
                Some("extensions") => {
                    result.extensions = items
                        .iter()
                        .map(|&item| self.intrinsic_string(item))
                        .collect::<Option<_>>()?
                }
                Some("capabilities") => {
                    result.capabilities = items
                        .iter()
                        .map(|&item| self.intrinsic_number(item).map(Capability))
                        .collect::<Option<_>>()?
                }
                Some("set") => result.set = Some(self.intrinsic_string(value)?),
                Some("id") => number = Some(self.intrinsic_number(value)?),
                // Without `id =`, the first plain argument is the number.
                None if number.is_none() => number = Some(self.intrinsic_number(value)?),
                Some("spirv_id") => result.operands.push(self.intrinsic_operand(value, true)?),
                None => result.operands.push(self.intrinsic_operand(
                    value,
                    matches!(kind, Some(Intrinsic::ModeId | Intrinsic::DecorateId)),
                )?),
                Some(other) => error!(
                    self,
                    Intrinsic, span, "`{other}` is not `extensions`, `capabilities`, `set` or `id`"
                ),
            }
        }

        // A core opcode has 16 bits.
        let is_opcode = matches!(kind, None | Some(Intrinsic::Instruction)) && result.set.is_none();
        if number.is_none_or(|number| is_opcode && number > u16::MAX.into()) {
            return invalid!(
                self,
                Intrinsic,
                span,
                "a SPIR-V intrinsic needs the number of what it stands for"
            );
        }
        Some(IntrinsicUse { number: number?, ..result })
    }

    fn intrinsic_string(&mut self, id: ast::ExprId) -> Option<spirant_syntax::Symbol> {
        let ast::ExprKind::String(text) = self.ast[id].kind else {
            return invalid!(self, Intrinsic, self.ast[id].span, "expected a string");
        };
        Some(text)
    }

    fn intrinsic_number(&mut self, id: ast::ExprId) -> Option<u32> {
        self.size(id, "the number in a SPIR-V intrinsic", 0).map(Size::default_value)
    }

    fn intrinsic_operand(&mut self, id: ast::ExprId, is_id: bool) -> Option<IntrinsicOperand> {
        if let Some(ty) = self.type_argument(id) {
            return (!ty.is_error()).then_some(IntrinsicOperand::Type(ty));
        }
        let value = self.value(id).present()?;
        let expr = self.program[value];
        let is_global = match expr.kind {
            ExprKind::Variable(variable) => self.program[variable].scope == Scope::Global,
            _ => false,
        };
        match expr.kind {
            ExprKind::String(text) => Some(IntrinsicOperand::String(text)),
            _ if is_id && (is_global || expr.constness != Constness::Runtime) => {
                Some(IntrinsicOperand::Value(value))
            }
            ExprKind::Constant if expr.ty.is_scalar() => {
                Some(IntrinsicOperand::Literal(self.program.values[expr.value as usize], expr.ty))
            }
            _ => invalid!(
                self,
                Intrinsic,
                self.ast[id].span,
                "an operand of a SPIR-V intrinsic must be a constant scalar, a string or a type"
            ),
        }
    }
}
