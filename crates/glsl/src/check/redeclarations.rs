//! Redeclaring built-in variables (GLSL §4.4.1, §4.4.2 and §4.5.1).

use spirant_spirv::{BuiltIn, ExecutionMode};
use spirant_syntax::ast::{self, Name};

use super::Checker;
use super::scope::Binding;
use crate::builtins::{Extension, Feature, Meaning, Special, VariableRow};
use crate::ir::*;

impl Checker<'_> {
    /// Says whether the name is that of a built-in which a shader may redeclare.
    #[cold]
    pub(super) fn redeclare_built_in(
        &mut self,
        declarator: &ast::Declarator,
        new: &Variable,
    ) -> bool {
        let name = declarator.name;
        if self.declare_opacity_micromap(
            &new.qualifiers,
            name,
            Some((new.ty, declarator.initializer)),
        ) {
            return true;
        }

        let rows = self.predefined(name.symbol);
        let is_redeclarable = |row: &crate::builtins::Row| {
            let (Meaning::Variable(variable) | Meaning::Member(variable)) = row.meaning else {
                return false;
            };
            variable.redeclarable && self.allows(row.gate)
        };

        // The earliest versions let a shader only give an array its size.
        let extensions = &self.dialect.extensions;
        let is_allowed = match self.is_es() {
            true => {
                self.has(Feature::InOutBlock) || extensions.has(Extension::EXT_conservative_depth)
            }
            false => {
                self.dialect.version.number >= 130
                    || new.ty.is_array()
                    || extensions.has(Extension::ARB_fragment_coord_conventions)
                    || extensions.has(Extension::ARB_conservative_depth)
            }
        };
        if !is_allowed || new.qualifiers.has_intrinsics() || !rows.iter().any(is_redeclarable) {
            return false;
        }

        let binding = self.built_in_variable(name);
        if let Some(binding) = binding {
            self.note_binding(name, binding);
        }
        match binding {
            Some(Binding::Variable(id)) => self.redeclare_variable(id, name, new),
            Some(Binding::Member(id, index)) => {
                self.redeclare_member(id, index as usize, name, new)
            }
            Some(_) => {}
            None => return false,
        }

        if declarator.initializer.is_some() {
            error!(
                self,
                Redeclaration, name.span, "a built-in variable cannot have an initializer"
            );
        }
        true
    }

    fn report_redeclaration_after_use(&mut self, name: Name) {
        let text = self.text(name.symbol);
        error!(self, Redeclaration, name.span, "`{text}` cannot be redeclared after it is used");
    }

    fn redeclare_variable(&mut self, id: VarId, name: Name, new: &Variable) {
        let old = self.program[id].clone();
        let Some(row) = old.built_in else { return };
        let layout = &new.qualifiers.layout;

        // These have layouts that change what they mean.
        if matches!(
            row.built_in,
            Some(BuiltIn::FragCoord | BuiltIn::FragDepth | BuiltIn::FragStencilRefEXT)
        ) {
            let keys = [Key::OriginUpperLeft, Key::PixelCenterInteger];
            if old.is_used && (!old.is_redeclared || row.built_in == Some(BuiltIn::FragDepth)) {
                self.report_redeclaration_after_use(name);
            } else if old.is_redeclared
                && row.built_in == Some(BuiltIn::FragCoord)
                && keys.iter().any(|&key| layout.has(key) != self.program.modes.has(key))
            {
                error!(
                    self,
                    Redeclaration,
                    name.span,
                    "every redeclaration of `gl_FragCoord` must have the same layout"
                );
            }
        }

        for &item in layout.items() {
            let owner = match item.key {
                Key::OriginUpperLeft | Key::PixelCenterInteger => Some(BuiltIn::FragCoord),
                Key::Depth => Some(BuiltIn::FragDepth),
                Key::Mode => Some(BuiltIn::FragStencilRefEXT),
                Key::OverrideCoverage => Some(BuiltIn::SampleMask),
                Key::ViewportRelative | Key::SecondaryViewOffset => Some(BuiltIn::Layer),
                _ => None,
            };
            if owner.is_none() || row.built_in != owner {
                error!(
                    self,
                    Redeclaration,
                    name.span,
                    "`{}` cannot be redeclared with `{}`",
                    self.text(name.symbol),
                    item.row.map_or("", |row| row.name.get())
                );
            } else if old.qualifiers.layout.get(item.key).is_some_and(|value| value != item.value) {
                error!(
                    self,
                    Redeclaration,
                    name.span,
                    "every redeclaration of `{}` must have the same layout",
                    self.text(name.symbol)
                );
            } else if matches!(owner, Some(BuiltIn::SampleMask | BuiltIn::Layer)) {
                self.program[id].qualifiers.layout.put(item);
            } else {
                self.set_mode(item, name.span);
            }
        }

        if row.built_in == Some(BuiltIn::FragDepth)
            && !layout.has(Key::Depth)
            && self
                .program
                .modes
                .get(Key::Depth)
                .is_some_and(|mode| mode != ExecutionMode::DepthReplacing.0)
        {
            error!(
                self,
                Redeclaration,
                name.span,
                "every redeclaration of `gl_FragDepth` must have the same layout"
            );
        }

        let flags = self.redeclared_flags(name, &row, &old.qualifiers, &new.qualifiers);
        let ty = self.redeclared_type(name, &row, old.ty, old.extent, new.ty);
        let variable = &mut self.program[id];
        variable.ty = ty;
        variable.qualifiers.flags = flags;
        variable.is_redeclared = true;
    }

    fn redeclare_member(&mut self, id: VarId, index: usize, name: Name, new: &Variable) {
        let Some(block) = self.program.block_of(&self.program[id]) else { return };
        let old = self.program.types[block].members[index].clone();
        let Some(row) = old.built_in else { return };

        // GL_ARB_separate_shader_objects redeclares these two alone, in versions that have no
        // blocks.
        let is_separable = self.dialect.version.number <= 140
            && self.dialect.extensions.has(Extension::ARB_separate_shader_objects);
        if matches!(row.built_in, Some(BuiltIn::Position | BuiltIn::PointSize)) && !is_separable
            || !new.qualifiers.layout.is_empty()
        {
            return error!(
                self,
                Redeclaration,
                name.span,
                "`{}` can only be redeclared in its block, `gl_PerVertex`",
                self.text(name.symbol)
            );
        } else if old.is_used && !old.ty.is_array() {
            self.report_redeclaration_after_use(name);
        }

        let flags = self.redeclared_flags(name, &row, &old.qualifiers, &new.qualifiers);
        let ty = self.redeclared_type(name, &row, old.ty, old.extent, new.ty);
        let member = &mut self.program.types[block].members[index];
        member.ty = ty;
        member.qualifiers.flags = flags;
        self.program[id].is_used = true;
    }

    fn redeclared_flags(
        &mut self,
        name: Name,
        row: &VariableRow,
        old: &Qualifiers,
        new: &Qualifiers,
    ) -> Flags {
        // GLSL §4.5.1: the colors of the compatibility profile can be given an interpolation.
        let takes_interpolation = row.built_in.is_none()
            && !matches!(row.ty.extent, crate::builtins::Extent::Any)
            || row.flags.has(Flags::FLAT);
        let mut allowed = Flags::INVARIANT.with(Flags::PRECISE).with(Flags::PER_PRIMITIVE);
        if takes_interpolation {
            allowed = allowed.with(Flags::INTERPOLATION);
        } else if matches!(row.built_in, Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR))
        {
            allowed = allowed.with(Flags::AUXILIARY);
        }

        if new.storage != old.storage || new.flags.without(allowed) != Flags::NONE {
            error!(
                self,
                Redeclaration,
                name.span,
                "`{}` is `{}`, and a redeclaration cannot change its qualifiers",
                self.text(name.symbol),
                old.storage.word()
            );
        }
        old.flags.with(new.flags)
    }

    pub(super) fn redeclared_type(
        &mut self,
        name: Name,
        row: &VariableRow,
        old: Type,
        extent: u32,
        new: Type,
    ) -> Type {
        let ty = self.resized(name, old, extent, new);
        if let Some(limit) = row
            .limit
            .filter(|&limit| i64::from(self.program.types.parts(ty)) > self.limit(limit).into())
        {
            error!(
                self,
                Limit,
                name.span,
                "`{}` can have at most gl_{} elements, which is {}",
                self.text(name.symbol),
                limit.row().name.get(),
                self.limit(limit)
            );
        }
        ty
    }

    /// Says whether the name is `gl_EnableOpacityMicromapEXT`, whose value a shader declares.
    pub(super) fn declare_opacity_micromap(
        &mut self,
        qualifiers: &Qualifiers,
        name: Name,
        typed: Option<(Type, Option<ast::ExprId>)>,
    ) -> bool {
        let Some(row) = self
            .predefined(name.symbol)
            .iter()
            .find(|row| matches!(row.meaning, Meaning::Special(Special::OpacityMicromap)))
        else {
            return false;
        };
        self.require_name(row.gate, name);

        let value = match (qualifiers.layout.get(Key::ConstantId), typed) {
            (Some(id), None) => {
                let default = self.scalar(Type::BOOL, 0);
                self.specialization_constant(id, default)
            }
            (None, Some((Type::BOOL, Some(value)))) if qualifiers.storage == Storage::Const => {
                self.value(value)
            }
            _ => ExprId::NONE,
        };
        if self.program[value].constness == Constness::Runtime || self.ty(value) != Type::BOOL {
            error!(
                self,
                Redeclaration,
                name.span,
                "this can be redeclared as a `const bool` with a constant value, or with only a \
                 `constant_id`"
            );
        } else if self
            .program
            .opacity_micromap
            .is_some_and(|own| !self.program.are_alike(own, value))
        {
            error!(
                self,
                Redeclaration,
                name.span,
                "this was already declared with another value or `constant_id`"
            );
        }
        self.program.opacity_micromap = Some(value);
        true
    }
}
