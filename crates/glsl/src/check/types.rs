//! Type specifiers and structures.

use spirant_syntax::Span;
use spirant_syntax::ast::{self, Name, TypeKind};

use super::Checker;
use super::recent::Recent;
use super::scope::Binding;
use super::suggestions::Wanted;
use crate::builtins::{Feature, Meaning};
use crate::ir::*;
use crate::limits::MAX_MEMBERS;

/// The predefined types that names have stood for without a diagnostic.
pub type RecentTypes = Recent<64, 1, Type>;

impl Checker<'_> {
    pub(super) fn type_specifier(&mut self, id: ast::TypeId) -> Type {
        match self.ast[id] {
            ast::TypeSpecifier { kind: TypeKind::Named(symbol), array, span }
                if array.is_empty() =>
            {
                self.named_type(Name { symbol, span: span.first_token() })
            }
            _ => self.compound_type(id),
        }
    }

    /// Kept out of line, since nearly every type is only a name.
    #[inline(never)]
    fn compound_type(&mut self, id: ast::TypeId) -> Type {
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
            None => self.known.types.get([name.symbol.0]).or_else(|| self.predefined_type(name))?,
        };
        self.note_use(name, Referent::Type(ty), ty);
        Some(ty)
    }

    #[inline(never)]
    fn predefined_type(&mut self, name: Name) -> Option<Type> {
        let rows = self.predefined(name.symbol);
        let is_type = |meaning| {
            matches!(meaning, Meaning::Type(_) | Meaning::Struct(_) | Meaning::Template(..))
        };
        let (row, meaning, _) =
            self.best_row(rows, |meaning| is_type(meaning).then_some(meaning))?;
        let reported = self.diagnostics.len();
        let ty = match meaning {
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
        };
        if self.diagnostics.len() == reported {
            self.known.types.remember([name.symbol.0], ty);
        }
        Some(ty)
    }

    #[inline]
    fn named_type(&mut self, name: Name) -> Type {
        self.find_type(name).unwrap_or_else(|| self.unknown_type(name))
    }

    #[cold]
    fn unknown_type(&mut self, name: Name) -> Type {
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

    /// GLSL §4.1.8: a structure is not defined inside another, and its members have no qualifier
    /// but a precision.
    #[inline(never)]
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
            let has_layout = layout.items().iter().any(|item| !is_image || item.key != Key::Format);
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
            // GLSL §4.1.7.3.
            if this.program.types.base(member.ty) == Type::simple(Simple::AtomicCounter) {
                error!(this, Type, member.span, "a structure cannot hold an atomic counter");
                this.help("declare the counter as a `uniform` by itself");
            }
            this.require_sizes(member.ty, false, member.span);
        });

        let ty = Type::structure(self.earlier_struct(id).unwrap_or(id));
        let ty = self.within_depth(ty, span);
        if let Some(name) = name {
            if is_first_version
                && self.scopes.is_global()
                && self.linkage.functions.latest(name.symbol).is_some()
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
    #[inline]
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
        let narrow = Contents::INT8 | Contents::INT16 | Contents::FLOAT16;
        if !ty.is_numeric() || ty.has_scalar_in(narrow) {
            self.require_narrow_arithmetic(ty, span);
        }
    }

    #[inline(never)]
    fn require_narrow_arithmetic(&mut self, ty: Type, span: Span) {
        let contents = self.program.types.contents(ty);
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
