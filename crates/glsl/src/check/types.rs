//! Type specifiers, array sizes and structures.

use std::mem::{Discriminant, discriminant};

use spirant_syntax::Span;
use spirant_syntax::ast::{self, Name, TypeKind};

use super::Checker;
use super::scope::Binding;
use super::suggestions::Wanted;
use crate::builtins::{Feature, Meaning};
use crate::ir::*;
use crate::limits::{MAX_MEMBERS, MAX_TYPE_DEPTH};

/// The nodes of an expression in prefix order: the type, the kind and one detail of each.
pub type Spelling = Vec<(Type, Discriminant<ExprKind>, u64)>;

impl Checker<'_> {
    #[inline]
    pub(super) fn type_specifier(&mut self, id: ast::TypeId) -> Type {
        let ast::TypeSpecifier { kind, array, span } = self.ast[id];
        let base = match kind {
            TypeKind::Named(symbol) => self.named_type(Name { symbol, span: span.first_token() }),
            TypeKind::Template { name, arguments } => {
                self.template_type(Name { symbol: name, span }, arguments)
            }
            TypeKind::Spirv(arguments) => self.intrinsic_type(arguments, span),
            TypeKind::Struct { name, members } => self.structure(name, members, span),
            TypeKind::Error => Type::ERROR,
        };
        if array.is_empty() {
            return base;
        }
        // Drivers take `float[2] x` in ESSL 100, as long as the array is not used as a value.
        if !self.is_es() {
            self.require(Feature::ArrayObjects, span);
        }
        self.with_dimensions(base, array)
    }

    /// The type that a name stands for here, if it stands for one.
    #[inline]
    pub(super) fn find_type(&mut self, name: Name) -> Option<Type> {
        let ty = match self.scopes.get(name.symbol) {
            Some(Binding::Type(ty)) => ty,
            Some(_) => return None,
            None => self.predefined_type(name)?,
        };
        self.note_use(name, Referent::Type(ty), ty);
        Some(ty)
    }

    #[inline]
    fn predefined_type(&mut self, name: Name) -> Option<Type> {
        let rows = self.predefined(name.symbol);
        let is_type = |meaning| {
            matches!(meaning, Meaning::Type(_) | Meaning::Struct(_) | Meaning::Template(..))
        };
        let (row, meaning, _) =
            self.best_row(rows, |meaning| is_type(meaning).then_some(meaning))?;
        Some(match meaning {
            _ if !self.require_name(row.gate, name) => Type::ERROR,
            Meaning::Type(ty) => ty,
            Meaning::Struct(row) => self.built_in_struct(row),
            _ => {
                error!(
                    self,
                    Type,
                    name.span,
                    "`{}` needs arguments in angle brackets",
                    self.text(name.symbol)
                );
                Type::ERROR
            }
        })
    }

    fn named_type(&mut self, name: Name) -> Type {
        self.find_type(name).unwrap_or_else(|| {
            match self.scopes.get(name.symbol) {
                Some(Binding::Poison) => {}
                Some(_) => error!(
                    self,
                    WrongKindOfName,
                    name.span,
                    "`{}` is not a type",
                    self.text(name.symbol)
                ),
                None if self.text(name.symbol) == ast::UNSIGNED_INT => {
                    return self.unsigned_int(name);
                }
                None => self.unknown_use(name, Wanted::Type),
            }
            Type::ERROR
        })
    }

    /// The parser makes one name of these two words, which GL_EXT_gpu_shader4 has for `uint`.
    #[cold]
    fn unsigned_int(&mut self, name: Name) -> Type {
        if !self.has(Feature::UnsignedInt) {
            let both = Span { end: name.span.end + 1, ..name.span };
            error!(self, ReservedName, both, "`unsigned int` is not a type of GLSL");
            self.replace_with("uint");
        }
        Type::UINT
    }

    /// GLSL §4.1.9: in `a[2][3]`, the first dimension is the outermost.
    #[inline]
    pub(super) fn with_dimensions(
        &mut self,
        mut ty: Type,
        dimensions: ast::List<ast::Dimension>,
    ) -> Type {
        for dimension in self.ast[dimensions].iter().rev() {
            if ty.is_array() {
                self.require(Feature::ArraysOfArrays, dimension.span);
            }
            let size = dimension
                .size
                .map_or(Some(Size::Unsized), |size| self.size(size, "the size of an array", 1));
            ty = size.map_or(Type::ERROR, |size| self.program.types.array(ty, size));
            ty = self.within_depth(ty, dimension.span);
        }
        ty
    }

    fn within_depth(&mut self, ty: Type, span: Span) -> Type {
        if self.program.types.summary(ty).depth <= MAX_TYPE_DEPTH {
            return ty;
        }
        error!(
            self,
            Limit, span, "arrays and structures nest deeper than the limit of {MAX_TYPE_DEPTH}"
        );
        Type::ERROR
    }

    /// GLSL §4.1.9: a constant or specialized integer that is at least `least`.
    pub(super) fn size(&mut self, id: ast::ExprId, what: &str, least: i128) -> Option<Size> {
        let expr = self.wanting_constant(true, |this| this.value(id)).present()?;
        let span = self.ast[id].span;
        let Expr { ty, constness, .. } = self.program[expr];
        let value = self
            .program
            .integer(expr)
            .filter(|_| ty.is_integer_scalar() && constness != Constness::Runtime);

        match value {
            None => {
                error!(self, Constant, span, "{what} must be a constant integer");
                if ty.is_integer_scalar() {
                    self.help(
                        "it is needed before the shader runs; use a literal, a `const` or a macro",
                    );
                }
            }
            // The default of a specialized size may be too small, since it may never be used.
            Some(value)
                if constness == Constness::Specialized
                    && value >= 0
                    && value <= i32::MAX.into() =>
            {
                return Some(Size::Specialized(self.canonical(expr), value.max(least) as u32));
            }
            Some(value) if value < least || value > i32::MAX.into() => {
                error!(
                    self,
                    Constant,
                    span,
                    "{what} must be from {least} to {}, not {value}",
                    i32::MAX
                )
            }
            Some(value) => return Some(Size::Literal(value as u32)),
        };
        None
    }

    /// SPIR-V wants 32 bits for each argument of a type, where an array's length may have any.
    pub(super) fn in_32_bits(&mut self, size: Size) -> Size {
        match size {
            Size::Specialized(expr, default) if self.ty(expr).scalar().bits() != 32 => {
                let converted = self.convert(expr, Type::UINT);
                Size::Specialized(self.canonical(converted), default)
            }
            _ => size,
        }
    }

    /// The first specialization constant expression of the stage that is written like this one.
    fn canonical(&mut self, id: ExprId) -> ExprId {
        // Names of constants can double an expression at each level, so a long one is not compared.
        let mut budget = 64;
        let mut spelling = Vec::new();
        if !self.spell_expression(id, &mut spelling, &mut budget) {
            return id;
        }
        *self.linkage.sizes.entry(spelling).or_insert(id)
    }

    /// Lists the nodes of an expression, and says whether the budget was enough for all.
    fn spell_expression(&self, id: ExprId, out: &mut Spelling, budget: &mut u32) -> bool {
        let Some(rest) = budget.checked_sub(1) else { return false };
        *budget = rest;
        let kind = self.program[id].kind;
        let (detail, operands): (u64, &[ExprId]) = match kind {
            ExprKind::Constant if self.ty(id).is_scalar() => {
                (self.program.values[self.program[id].value as usize], &[])
            }
            ExprKind::Binary(op, left, right) => (op as u64, &[left, right]),
            ExprKind::Convert(operand) => (0, &[operand]),
            ExprKind::Swizzle(base, swizzle) => {
                (u32::from_le_bytes(swizzle.components).into(), &[base])
            }
            ExprKind::Unary(op, operand) => (op.0.into(), &[operand]),
            ExprKind::Conditional(condition, then, otherwise) => (0, &[condition, then, otherwise]),
            ExprKind::Index(base, index) => (0, &[base, index]),
            ExprKind::Construct(parts) => (self.program[parts].len() as u64, &self.program[parts]),
            ExprKind::SpecConstant(variable) => (variable.0.into(), &[]),
            // Anything else is equal only to itself.
            _ => (id.0.into(), &[]),
        };

        out.push((self.ty(id), discriminant(&kind), detail));
        operands.iter().all(|&operand| self.spell_expression(operand, out, budget))
    }

    /// Reports an array that has no size where one is needed. Only the outermost may lack it if
    /// `outer_is_free`.
    pub(super) fn require_sizes(&mut self, ty: Type, outer_is_free: bool, span: Span) {
        let mut sizes = self.program.types.dimensions(ty);
        let lacks_outer = sizes.next() == Some(Size::Unsized);
        let lacks_inner = sizes.into_iter().any(|size| size == Size::Unsized);
        if lacks_outer && !outer_is_free {
            error!(self, ArraySize, span, "this array needs a size");
        } else if lacks_inner {
            error!(
                self,
                ArraySize, span, "only the outermost dimension of an array can be without a size"
            );
        }
    }

    /// GLSL §4.1.8: a structure is not defined inside another, and its members have no qualifier
    /// but a precision.
    fn structure(
        &mut self,
        name: Option<Name>,
        members: ast::List<ast::Variables>,
        span: Span,
    ) -> Type {
        // GLSL 1.10 §4.1.8 still allows it, and keeps functions apart only from variables.
        let is_first_version = self.dialect.version.number == 110;
        if self.struct_depth > 0 && !is_first_version {
            error!(
                self,
                Type,
                span.first_token(),
                "a structure cannot be defined inside a structure or block"
            );
        }

        let id = self.program.types.add_struct(name.map(|name| name.symbol));
        self.members(id, members, Storage::None, |this, member, written| {
            let Qualifiers { storage, flags, ref layout, .. } = member.qualifiers;
            // GL_ARB_bindless_texture: an image has its memory qualifiers and its format anywhere.
            let is_image = this.program.types.base(member.ty).as_image().is_some()
                && this.is_bindless(member.ty);
            let flags = if is_image { flags.without(Flags::MEMORY) } else { flags };
            let has_layout = layout.0.iter().any(|item| !is_image || item.key != Key::Format);
            if is_image {
                member.ty = this.image_member(&member.qualifiers, member.ty, member.span);
            }
            if storage != Storage::None
                || flags.without(Flags::PRECISE) != Flags::NONE
                || has_layout
            {
                error!(
                    this,
                    Qualifier,
                    written,
                    "a member of a structure can only have a precision qualifier"
                );
            }
            this.require_sizes(member.ty, false, member.span);
        });

        let ty = Type::structure(self.earlier_struct(id).unwrap_or(id));
        let ty = self.within_depth(ty, span);
        if let Some(name) = name {
            if is_first_version
                && self.scopes.is_global()
                && self.linkage.overloads.contains_key(&name.symbol)
            {
                self.redefinition(name, Binding::Function);
            }
            self.declare(name, Binding::Type(ty));
            self.note_declaration(name, Referent::Type(ty), ty);
        }
        ty
    }

    /// Adds the members of a structure or block. `check` sees each with the span of its
    /// declaration.
    pub(super) fn members(
        &mut self,
        id: StructId,
        members: ast::List<ast::Variables>,
        storage: Storage,
        mut check: impl FnMut(&mut Self, &mut Member, Span),
    ) {
        self.struct_depth += 1;
        self.program.types[id].members.reserve(members.len());
        for declaration in &self.ast[members] {
            let written = self.ast[declaration.ty].span;
            self.advance(written);
            let (mut qualifiers, base) = match self.inline_buffer(declaration, storage) {
                Some(ty) => (Qualifiers::default(), ty),
                None => (
                    self.qualifiers(declaration.qualifiers, storage),
                    self.type_specifier(declaration.ty),
                ),
            };
            self.resolve_precision(&mut qualifiers, base, written);

            for declarator in &self.ast[declaration.declarators] {
                let Name { symbol, span } = declarator.name;
                let ty = self.with_dimensions(base, declarator.array);
                let ty = self.not_void(ty, span);
                let mut member = Member::new(symbol, ty, qualifiers.clone(), span);
                check(self, &mut member, written);
                self.note_declaration(declarator.name, Referent::Member(id, symbol), member.ty);

                // A redeclared built-in block has members with reserved names.
                if !self.text(symbol).starts_with("gl_") || storage == Storage::None {
                    self.check_name(declarator.name);
                }

                if self.program.types[id].position(symbol).is_some() {
                    error!(
                        self,
                        Redeclaration,
                        span,
                        "there is already a member named `{}`",
                        self.text(symbol)
                    );
                } else if self.program.types[id].members.len() == MAX_MEMBERS {
                    error!(
                        self,
                        Limit,
                        span,
                        "a structure or block has more members than the limit of {MAX_MEMBERS}"
                    );
                }
                self.program.types[id].push(member);
            }
        }
        self.struct_depth -= 1;
        self.program.types.summarize(id);
    }

    /// GLSL §4.1.1: `void` is only for functions.
    pub(super) fn not_void(&mut self, ty: Type, span: Span) -> Type {
        if self.program.types.base(ty) != Type::VOID {
            return ty;
        }
        error!(self, Type, span, "only the result of a function can be `void`");
        Type::ERROR
    }

    /// Reports types that a storage extension lets a shader copy, but not compute with.
    #[inline]
    pub(super) fn require_arithmetic(&mut self, ty: Type, span: Span) {
        let contents = self.program.types.contents(ty);
        if contents.has(Contents::INT8 | Contents::INT16 | Contents::FLOAT16) {
            let needs = [
                (Contents::INT8, Feature::Int8Arithmetic),
                (Contents::INT16, Feature::Int16Arithmetic),
                (Contents::FLOAT16, Feature::Float16Arithmetic),
            ];
            for (scalars, feature) in needs {
                if contents.has(scalars) {
                    self.require(feature, span);
                }
            }
        }
    }
}
