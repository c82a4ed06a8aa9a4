//! The storage that a variable may have, and the types that each storage allows.

use spirant_syntax::{Code, Profile, Span, Stage};

use super::Checker;
use crate::builtins::{Extension, Feature, Place};
use crate::ir::*;

impl Checker<'_> {
    /// GLSL §4.3.
    #[inline(never)]
    pub(super) fn check_variable_qualifiers(
        &mut self,
        qualifiers: &mut Qualifiers,
        ty: Type,
        span: Span,
    ) {
        let written = qualifiers.storage;
        qualifiers.storage = self.varying_storage(written);
        let storage = qualifiers.storage;
        if written == Storage::VaryingOut && self.stage() != Stage::Fragment {
            error!(self, Qualifier, span, "`varying out` is only for fragment shaders");
        } else if storage == Storage::InOut {
            error!(self, Qualifier, span, "`inout` is only for parameters");
            qualifiers.storage = Storage::None;
        } else if !self.scopes.is_global() && !matches!(storage, Storage::None | Storage::Const) {
            error!(self, Qualifier, span, "a local variable cannot be `{}`", written.word());
            qualifiers.storage = Storage::None;
        } else if storage == Storage::Buffer || storage.is_heap() {
            error!(self, Qualifier, span, "`{}` is only for blocks", storage.word());
        } else if written.is_varying() {
            self.require(Feature::StageInOut, span);
        } else if qualifiers.layout.has(Key::Location)
            && matches!(written, Storage::Attribute | Storage::Varying)
            && self.dialect.version.number < 130
            && !self.dialect.extensions.has(Extension::ARB_separate_shader_objects)
        {
            // GL_ARB_explicit_attrib_location brings `in` and `out` for this.
            error!(
                self,
                Layout,
                span,
                "`location` needs `{}` in place of `{}`",
                storage.word(),
                written.word()
            );
        } else if matches!(written, Storage::Attribute | Storage::Varying)
            && self.deprecates_old_storage()
        {
            self.warn(
                Code::Deprecated,
                span,
                format!(
                    "`{}` is deprecated since GLSL 130; use `{}`",
                    written.word(),
                    storage.word()
                ),
            );
        }
        self.check_flags(qualifiers, span);
        self.check_variable_memory(qualifiers, ty, span);
        self.check_layout_place(&mut qualifiers.layout, qualifiers.storage, Place::Variable, span);
    }

    /// GLSL 1.30 §1.2.2 deprecates `attribute` and `varying`, which the compatibility profile
    /// keeps.
    fn deprecates_old_storage(&self) -> bool {
        let version = self.dialect.version;
        version.is_desktop_from(130)
            && version.number < 420
            && version.profile != Profile::Compatibility
    }

    /// What a variable's storage allows of its type.
    pub(super) fn check_variable_type(&mut self, variable: &mut Variable, declaration: Span) {
        let ty = variable.ty;
        let span = variable.span;
        let storage = variable.qualifiers.storage;
        let contents = self.program.types.contents(ty);
        if contents.has(Contents::ERROR) {
            return;
        }
        if contents.has(Contents::OPAQUE) {
            self.check_opaque_variable(variable);
        }

        match storage {
            Storage::In | Storage::Out => self.check_varying(&variable.qualifiers, ty, declaration),
            Storage::Uniform if contents.has(Contents::SPECIALIZED_VECTOR) => {
                error!(
                    self,
                    Storage,
                    span,
                    "a uniform cannot hold a vector whose size is a specialization constant"
                )
            }
            Storage::Uniform if !contents.has(Contents::OPAQUE) => {
                self.check_plain_uniform(variable)
            }
            Storage::Const if contents.has(Contents::REFERENCE) => {
                error!(self, Storage, span, "a buffer reference cannot be `const`")
            }
            Storage::None | Storage::Const | Storage::Shared => self.require_arithmetic(ty, span),
            _ => {}
        }

        if contents.has(Contents::SUB_BYTE)
            && !matches!(storage, Storage::None | Storage::Const | Storage::In | Storage::Out)
        {
            error!(
                self,
                Storage,
                span,
                "a float of fewer than 8 bits cannot be `{}`",
                storage.word()
            );
        }
        if contents.has(Contents::COOPERATIVE) && !matches!(storage, Storage::None | Storage::Const)
        {
            error!(
                self,
                Storage,
                span,
                "a cooperative matrix or vector cannot be `{}`",
                storage.word()
            );
        }
        if variable.scope == Scope::Global {
            self.check_global(variable);
        }
        self.check_layout_type(&variable.qualifiers, ty, Place::Variable, span);
        // Vulkan has no locations of uniforms, so one that is written is dropped.
        if storage == Storage::Uniform && self.is_vulkan() {
            variable.qualifiers.layout.remove(Key::Location);
        }
        variable.ty = self.with_format(ty, &variable.qualifiers.layout);
    }
}
