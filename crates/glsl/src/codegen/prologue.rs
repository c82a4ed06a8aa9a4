//! Composites of specialization constants that a function builds for itself when it starts.
//!
//! `OpSpecConstantComposite` could say them, but naga and SPIRV-Cross read it only where glslang
//! writes it.

use super::place::Place;
use spirant_spirv::Id;

use super::Generator;
use crate::builtins::Extension;
use crate::ir::*;

impl Generator<'_> {
    /// Whether an expression of specialization constants is such a composite, or a part of one.
    pub(super) fn is_built_in_function(&self, id: ExprId) -> bool {
        if self.is_specializing
            || self.function.block.is_none()
            || self.program.extensions.has(Extension::EXT_spec_constant_composites)
        {
            return false;
        }
        let root = self.program.path(id).last().unwrap_or(id);
        let Expr { kind, ty, .. } = self.program[root];
        let is_wide = ty.is_aggregate() || ty.is_numeric() && ty.scalar().is_float();
        is_wide
            && matches!(kind, ExprKind::Construct(_))
            && self.declared.expression(root).is_none()
    }

    /// The value of such an expression. It is made once, however often the function uses it.
    #[inline(never)]
    pub(super) fn prologue_value(&mut self, id: ExprId) -> Id {
        if let Some(&known) = self.function.prologue_values.get(&id) {
            return known;
        }
        let value = self.in_prologue(|this| this.operation_value(id));
        self.function.prologue_values.insert(id, value);
        value
    }

    /// A variable that holds the value, so that it can be indexed.
    #[inline(never)]
    pub(super) fn prologue_place(&mut self, id: ExprId) -> Place {
        if let Some(known) = self.function.prologue_places.get(&id) {
            return known.clone();
        }
        let value = self.prologue_value(id);
        let place = self.in_prologue(|this| this.spill(value, this.program[id].ty));
        self.function.prologue_places.insert(id, place.clone());
        place
    }

    fn in_prologue<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        // While the prologue is being written, it stands in the place of the body.
        let Some(prologue) = self.function.prologue.take() else { return write(self) };
        let body = std::mem::replace(&mut self.function.body, prologue);
        let result = self.plain(write);
        self.function.prologue = Some(std::mem::replace(&mut self.function.body, body));
        result
    }
}
