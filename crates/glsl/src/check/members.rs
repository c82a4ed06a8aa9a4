//! Members, swizzles and `length()`.

use super::Checker;
use super::scope::Binding;
use crate::builtins::{At, Extension, Feature, Limit, Meaning, VariableRow};
use crate::ir::*;
use spirant_spirv::grammar::nearest;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, Name};

pub const SWIZZLE_SETS: [&[u8; 4]; 3] = [b"xyzw", b"rgba", b"stpq"];

/// For each byte, its position among the letters of all the sets. Other bytes are past the end.
const LETTERS: [u8; 256] = {
    let mut positions = [u8::MAX; 256];
    let mut position = 0;
    while position < 4 * SWIZZLE_SETS.len() {
        positions[SWIZZLE_SETS[position / 4][position % 4] as usize] = position as u8;
        position += 1;
    }
    positions
};

/// GLSL §5.5: up to four letters from one set, each naming a component that the vector has.
fn read_swizzle(text: &[u8], size: u32) -> Option<Swizzle> {
    let set = LETTERS[usize::from(*text.first()?)] / 4;
    let mut components = [0; 4];
    for (index, &letter) in text.iter().enumerate() {
        let position = LETTERS[usize::from(letter)];
        if position == u8::MAX || position / 4 != set || u32::from(position % 4) >= size {
            return None;
        }
        *components.get_mut(index)? = position % 4;
    }
    Some(Swizzle { len: text.len() as u8, components })
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn field(&mut self, base: ast::ExprId, name: Name) -> ExprId {
        let Some(base) = self.expression(base).present() else { return ExprId::NONE };
        if self.places_expressions {
            self.note_cursor(name, Some(self.ty(base)));
        }
        self.select(base, name)
    }

    #[inline(never)]
    pub(super) fn select(&mut self, mut base: ExprId, name: Name) -> ExprId {
        let ty = self.ty(base);
        let id = match ty.kind() {
            Kind::Numeric if !ty.is_matrix() => return self.swizzle(base, name),
            Kind::Parametric(_) if self.program.types.is_vector(ty) => {
                return self.swizzle(base, name);
            }
            Kind::Struct(id) => id,
            Kind::Reference(id) => {
                base = self.dereference(base, id);
                id
            }
            _ => return self.no_members(ty, name),
        };

        let Some(position) = self.program.types[id].position(name.symbol) else {
            return self.missing_member(id, name);
        };
        if let Some(row) = self.program.types[id].members[position].built_in {
            self.require_name(row.gate, name);
        }
        let member_type = self.program.types[id].members[position].ty;
        self.note_use(name, Referent::Member(id, name.symbol), member_type);
        self.select_member(base, position as u32)
    }

    #[cold]
    fn no_members(&mut self, ty: Type, name: Name) -> ExprId {
        error!(self, NoMember, name.span, "`{}` has no members", self.spell(ty));
        if ty.is_array() && self.text(name.symbol) == "length" {
            self.replace_with("length()");
        } else if ty.is_array() {
            self.help("choose an element first, as with `[0]`");
        } else if ty.is_matrix() {
            self.help("index a matrix by its column and then its row, as in `m[0][1]`");
        }
        ExprId::NONE
    }

    #[cold]
    pub(super) fn missing_member(&mut self, id: StructId, name: Name) -> ExprId {
        // A built-in block may lack the member only for want of an extension.
        let group = self.program.types[id]
            .members
            .first()
            .and_then(|member| member.built_in)
            .map(|row| row.group);
        let row = At::<VariableRow>::all()
            .find(|row| Some(row.group) == group && row.name.get() == self.text(name.symbol));
        if self.program.types[id].summary.contents.has(Contents::ERROR)
            || row.is_some_and(|row| !self.require_name(row.gate, name))
        {
            return ExprId::NONE;
        }

        error!(
            self,
            NoMember,
            name.span,
            "`{}` has no member `{}`",
            self.spell(Type::structure(id)),
            self.text(name.symbol)
        );
        let members = self.program.types[id].members.iter().map(|member| self.text(member.name));
        self.suggest(nearest(self.text(name.symbol), members).map(String::from));
        ExprId::NONE
    }

    pub(super) fn select_member(&mut self, base: ExprId, index: u32) -> ExprId {
        let whole = self.program[base];
        let Some(id) = whole.ty.as_struct() else { return ExprId::NONE };
        if matches!(whole.kind, ExprKind::Dereference(..)) {
            self.check_reference_alignment(id, index);
        }
        let member = &mut self.program.types[id].members[index as usize];
        member.is_used = true;
        let ty = member.ty;
        let precision = member.qualifiers.precision;
        if ty.is_error() {
            return ExprId::NONE;
        }

        let mut expr = Expr { kind: ExprKind::Member(base, index), ty, precision, ..whole };
        if whole.has_value() {
            expr.value += self.program.types.first_component(id, index);
        }
        self.settle(expr, true)
    }

    pub(super) fn swizzle(&mut self, base: ExprId, name: Name) -> ExprId {
        let ty = self.ty(base);
        let text = self.text(name.symbol).as_bytes();
        let size = if ty.is_numeric() { ty.rows() } else { 4 };
        let Some(swizzle) = read_swizzle(text, size) else {
            return self.no_swizzle(ty, size, name);
        };
        if ty.is_scalar() {
            self.require(Feature::ScalarSwizzle, name.span);
        }
        if swizzle.len > 1 {
            self.require_arithmetic(ty, name.span);
        }

        let expr = Expr {
            kind: ExprKind::Swizzle(base, swizzle),
            ty: Type::vector(ty.scalar(), swizzle.len.into()),
            value: Expr::NO_VALUE,
            ..self.program[base]
        };
        self.settle_with(expr, ty.is_numeric(), |program| {
            let whole = program.value_range(base)?;
            let components = swizzle.components().iter().map(|&component| usize::from(component));
            components.clone().max().filter(|&last| last < whole.len())?;
            for component in components {
                program.values.push(program.values[whole.start + component]);
            }
            Some(())
        })
    }

    #[cold]
    fn no_swizzle(&mut self, ty: Type, size: u32, name: Name) -> ExprId {
        let letters = SWIZZLE_SETS
            .map(|set| String::from_utf8_lossy(&set[..size.min(4) as usize]))
            .join("`, `");
        let ty = self.spell(ty);
        let text = self.text(name.symbol);
        let is_length = text == "length";
        error!(
            self,
            NoMember,
            name.span,
            "`{ty}` has no `{text}`; a swizzle is up to four letters from one of `{letters}`"
        );
        self.help_if(is_length.then(|| "for its magnitude, write `length(v)`".into()));
        ExprId::NONE
    }

    /// `length()` is the only method (GLSL §4.1.9 and §5.5).
    #[inline(never)]
    pub(super) fn method(&mut self, base: ast::ExprId, name: Name) -> ExprId {
        let Some(base) = self.method_owner(base).present() else { return ExprId::NONE };
        let ty = self.ty(base);
        let span = name.span;
        let is_wide = self.text(name.symbol) == "length64"
            && self.dialect.extensions.has(Extension::EXT_shader_64bit_indexing);
        if self.text(name.symbol) != "length" && !is_wide {
            error!(self, NoMember, span, "the only method is `length()`");
            let rows = self.predefined(name.symbol);
            let text = self.text(name.symbol);
            if rows.iter().any(|row| matches!(row.meaning, Meaning::Function(_))) {
                self.help(format!("call the function: `{text}(…)`"));
            } else if matches!(text, "size" | "len" | "count" | "Length") {
                self.replace_with("length");
            }
            return ExprId::NONE;
        }

        let result = if is_wide { Type::of(spirant_fold::ScalarType::I64) } else { Type::INT };
        let feature = if ty.is_array() { Feature::ArrayObjects } else { Feature::VectorLength };
        self.require(feature, span);

        let types = &self.program.types;
        let size = match (types.as_array(ty), types.as_parametric(ty)) {
            (Some((_, size)), _) => size,
            _ if types.is_cooperative_matrix(ty) => {
                let is_constant = self.wants_constant || types.class(ty) == Some(Class::CoopMatNv);
                let constness =
                    if is_constant { Constness::Specialized } else { Constness::Runtime };
                // Only the device knows the length, so where a default is needed it is the least.
                let value = if is_constant { self.store(&[1]) } else { Expr::NO_VALUE };
                return self.add(Expr {
                    constness,
                    value,
                    ..Expr::new(ExprKind::Length(base), result)
                });
            }
            (_, Some(parametric)) if types.is_arithmetic(ty) => parametric.arguments[0],
            _ if ty.is_vector() || ty.is_matrix() => Size::Literal(types.parts(ty)),
            _ => return invalid!(self, NoMember, span, "`{}` has no length", self.spell(ty)),
        };

        let length = match size {
            Size::Literal(size) => self.scalar(result, size.into()),
            Size::Specialized(size, _) => self.convert(size, result),
            Size::Unsized if self.is_sample_mask(base) => {
                self.scalar(result, (self.limit(Limit::MaxSamples) as u32).div_ceil(32).into())
            }
            Size::Unsized => return self.runtime_length(base, result, span),
        };

        // As in glslang, the length of a long or cooperative vector is no constant unless it must
        // be.
        let is_left_to_device = (self.program.types.class(ty) == Some(Class::CoopVec)
            || ty.is_vector() && ty.rows() > 4)
            && !self.wants_constant;
        if !self.program[base].has_effects && !is_left_to_device {
            return length;
        }

        // The operand is still evaluated, unless a constant is needed.
        let list = self.list(&[base, length]);
        self.add(Expr {
            kind: ExprKind::Sequence(list),
            has_effects: true,
            constness: Constness::Runtime,
            value: Expr::NO_VALUE,
            ..self.program[length]
        })
    }

    /// An array of subroutines is no value, but has a length.
    fn method_owner(&mut self, base: ast::ExprId) -> ExprId {
        if let ast::Expr { kind: ast::ExprKind::Name(symbol), span } = self.ast[base]
            && let Some(binding @ Binding::SubroutineUniform(id, _)) = self.scopes.get(symbol)
        {
            self.note_binding(Name { symbol, span }, binding);
            return self.use_variable(id);
        }
        self.expression(base)
    }

    /// The length of an array that has no size, which only the last member of a buffer has.
    pub(super) fn runtime_length(&mut self, array: ExprId, result: Type, span: Span) -> ExprId {
        let is_dereference =
            |part: ExprId| matches!(self.program[part].kind, ExprKind::Dereference(..));
        if self.program.path(array).any(is_dereference) {
            return invalid!(
                self,
                ArraySize,
                span,
                "the length of an array behind a buffer reference is not known"
            );
        }
        if !self.is_runtime_array(array) {
            return invalid!(
                self,
                ArraySize,
                span,
                "an array needs a size before `length()` can be used"
            );
        }
        if self
            .program
            .member(array)
            .is_some_and(|member| member.qualifiers.storage != Storage::Buffer)
        {
            impossible!(
                self,
                span,
                "the length of an array of no size is known only in a `buffer` block"
            );
        }

        self.add(Expr {
            has_effects: self.program[array].has_effects,
            precision: Precision::High,
            ..Expr::new(ExprKind::Length(array), result)
        })
    }
}
