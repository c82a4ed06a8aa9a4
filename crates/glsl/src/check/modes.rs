//! Declarations that have only qualifiers.

use spirant_syntax::ast::{self, Name};
use spirant_syntax::{Code, Span, Stage};

use super::Checker;
use super::scope::Binding;
use super::suggestions::Wanted;
use crate::builtins::{Extension, Feature, Intrinsic, Meaning, Place};
use crate::ir::*;
use crate::link;

impl Checker<'_> {
    /// `layout(…) in;` and its like (GLSL §4.4), or `invariant a, b;` (GLSL §4.8.1).
    #[inline(never)]
    pub(super) fn standalone_qualifiers(
        &mut self,
        list: ast::List<ast::Qualifier>,
        names: ast::List<Name>,
        span: Span,
    ) {
        let mut qualifiers = self.qualifiers(list, Storage::None);
        if !names.is_empty() {
            for &name in &self.ast[names] {
                self.requalify(&qualifiers, name);
            }
            return;
        }

        let storage = qualifiers.storage;
        let is_mode = |intrinsic: &IntrinsicUse| {
            matches!(intrinsic.kind, Some(Intrinsic::Mode | Intrinsic::ModeId))
        };
        let needs_no_storage = qualifiers.layout.has(Key::PrimitiveCulling)
            || self.program.intrinsics_of(&qualifiers).iter().any(is_mode);
        if !self.scopes.is_global() {
            return error!(
                self,
                Layout, span, "a declaration that has only qualifiers must be at global scope"
            );
        } else if qualifiers.flags != Flags::NONE || qualifiers.precision != Precision::None {
            return error!(
                self,
                Layout,
                span,
                "only `layout` and a storage qualifier can be declared without a type"
            );
        } else if !needs_no_storage
            && !storage.is_varying()
            && self.default_layout(storage).is_none()
        {
            return error!(
                self,
                Layout,
                span,
                "a default layout is for `uniform`, `buffer`, `shared`, `in` or `out`"
            );
        }

        self.check_layout_place(&mut qualifiers.layout, storage, Place::Default, span);
        self.check_packing(&qualifiers, span);
        for &item in qualifiers.layout.items() {
            // GL_ARB_bindless_texture: a shader cannot have both defaults.
            let is_binding_mode = matches!(item.key, Key::BindlessSampler | Key::BindlessImage);
            if item.key.describes_shader() || is_binding_mode && !self.generates_code() {
                self.set_mode(item, span);
            } else if let Some(defaults) =
                self.default_layout(storage).filter(|_| item.key != Key::XfbStride)
            {
                defaults.set(item.key, item.value);
            }
        }

        if storage == Storage::Out {
            self.note_feedback(&mut qualifiers.layout, span);
        }

        // Arrays that were declared earlier get their sizes now.
        let sizes_arrays =
            [Key::InputPrimitive, Key::OutputPrimitive, Key::MaxVertices, Key::MaxPrimitives];
        if qualifiers.layout.has_any(&sizes_arrays) {
            for index in 0..self.program.globals.len() {
                self.fit_to_stage(self.program.globals[index], span);
            }
        }
    }

    /// GLSL §4.4.5.
    pub(super) fn check_packing(&mut self, qualifiers: &Qualifiers, span: Span) {
        let layout = &qualifiers.layout;
        if qualifiers.storage.is_varying() && !qualifiers.flags.has(Flags::PER_TASK) {
            if layout.has_any(&[Key::Packing, Key::RowMajor, Key::Offset]) {
                error!(self, Layout, span, "inputs and outputs have no memory layout");
            }
        } else if qualifiers.storage == Storage::Uniform
            && layout.packing() == Some(Packing::Std430)
            && !layout.has(Key::PushConstant)
        {
            self.require(Feature::UniformStd430, span);
        }
    }

    /// GLSL §4.4.1 and §4.4.2: a layout of the whole shader may be repeated, but not changed.
    pub(super) fn set_mode(&mut self, item: LayoutItem, span: Span) {
        let earlier = self.program.modes.item(item.key).filter(|_| item.key != Key::Mode);
        if let Some(earlier) = earlier
            && earlier.value != item.value
        {
            let spell = |item: &LayoutItem| match item.row {
                Some(row) if row.value.is_some() => row.name.get().to_string(),
                row => format!("{} = {}", row.map_or("", |row| row.name.get()), item.value),
            };
            return error!(
                self,
                Layout,
                span,
                "`{}` contradicts the earlier `{}`",
                spell(&item),
                spell(earlier)
            );
        }

        // GL_ARB_compute_variable_group_size.
        let modes = &self.program.modes;
        if item.key == Key::VariableGroupSize && modes.has_any(&Key::LOCAL_SIZE)
            || Key::LOCAL_SIZE.contains(&item.key) && modes.has(Key::VariableGroupSize)
        {
            return error!(
                self,
                Layout, span, "a workgroup's size cannot be both fixed and variable"
            );
        }

        // `gl_WorkGroupSize` is made again, with this axis.
        if earlier.is_none()
            && (Key::LOCAL_SIZE.contains(&item.key) || Key::LOCAL_SIZE_ID.contains(&item.key))
        {
            self.program.workgroup_size = None;
        }
        self.program.modes.put(item);
        if self.options.is_webgpu {
            self.program.mode_spans.push((item, span));
        }
    }

    pub(super) fn check_derivative_groups(&mut self, span: Span) {
        let modes = &self.program.modes;
        let is_needed = self.program.extensions.has(Extension::KHR_compute_shader_derivatives)
            && self.stage() != Stage::Fragment;
        if is_needed && !modes.has(Key::Derivatives) {
            error!(
                self,
                MissingLayout,
                span,
                "GL_KHR_compute_shader_derivatives needs `derivative_group_quadsKHR` or \
                 `derivative_group_linearKHR`"
            );
        }

        // Without a size here, a later file may give one.
        if self.program.modes.has_any(&Key::LOCAL_SIZE)
            && let Some(fault) = link::derivative_group_fault(&self.program.modes)
        {
            self.report(Code::Layout, span, fault.into());
        }
    }

    /// `invariant a;`, `precise a;`, or the forward declaration of a buffer reference.
    #[cold]
    fn requalify(&mut self, qualifiers: &Qualifiers, name: Name) {
        if qualifiers.layout.has(Key::BufferReference) {
            self.reference_type(name, qualifiers);
            return;
        }

        // `flat out int;` declares nothing.
        let is_type = self
            .predefined(name.symbol)
            .iter()
            .any(|row| matches!(row.meaning, Meaning::Type(_)) && self.allows(row.gate));
        if is_type || self.declare_opacity_micromap(qualifiers, name, None) {
            return;
        }

        // GLSL §7.3: `layout(constant_id = 1) gl_MaxImageUnits;` specializes a built-in constant.
        if let Some(constant_id) = qualifiers
            .layout
            .get(Key::ConstantId)
            .filter(|_| self.scopes.get(name.symbol).is_none())
            && let Some(default) = self.built_in_constant(name).and_then(ExprId::present)
        {
            let id = self.specialization_variable(constant_id, default);
            return self.scopes.bind(name.symbol, Binding::Variable(id));
        }

        let flags = qualifiers.flags;
        let span = name.span;
        let has_others = qualifiers.storage != Storage::None
            || qualifiers.precision != Precision::None
            || !qualifiers.layout.is_empty();
        if has_others || flags.without(Flags::INVARIANT.with(Flags::PRECISE)) != Flags::NONE {
            return error!(
                self,
                Qualifier,
                span,
                "only `invariant` and `precise` can be added to a declared variable"
            );
        }

        let binding = self.scopes.get(name.symbol).or_else(|| self.built_in_variable(name));
        if let Some(binding) = binding {
            self.note_binding(name, binding);
        }
        let (id, member) = match binding {
            Some(Binding::Variable(id)) => (id, None),
            Some(Binding::Member(id, index)) => {
                (id, self.program.block_of(&self.program[id]).map(|block| (block, index as usize)))
            }
            Some(Binding::Poison) => return,
            Some(_) => {
                return error!(
                    self,
                    WrongKindOfName,
                    span,
                    "`{}` is not a variable",
                    self.text(name.symbol)
                );
            }
            None => return self.undeclared(name, Wanted::Value),
        };

        let storage = self.program[id].qualifiers.storage;
        let is_used = member.map_or(self.program[id].is_used, |(block, index)| {
            self.program.types[block].members[index].is_used
        });
        if is_used && storage.is_varying() {
            error!(
                self,
                Qualifier,
                span,
                "`{}` cannot be qualified after it is used",
                self.text(name.symbol)
            );
        } else if flags.has(Flags::INVARIANT) && !self.scopes.is_global() {
            error!(self, Qualifier, span, "`invariant` can only be declared at global scope");
        } else if flags.has(Flags::INVARIANT) {
            self.check_invariant(storage, span);
        }

        let target = match member {
            Some((block, index)) => &mut self.program.types[block].members[index].qualifiers,
            None => &mut self.program[id].qualifiers,
        };
        target.flags = target.flags.with(flags);
    }

    /// GLSL §4.8.1: only outputs are invariant. Earlier versions let a later stage repeat it on its
    /// inputs.
    pub(super) fn check_invariant(&mut self, storage: Storage, span: Span) {
        let takes_inputs =
            !self.dialect.version.at_least(420, 300) && self.stage() != Stage::Vertex;
        if storage != Storage::Out && !(storage == Storage::In && takes_inputs) {
            error!(
                self,
                Qualifier,
                span,
                "`invariant` is for outputs{}",
                if takes_inputs { " and inputs" } else { "" }
            );
        }
    }
}
