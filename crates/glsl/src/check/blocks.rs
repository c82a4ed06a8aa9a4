//! Interface blocks (GLSL §4.3.9) and buffer references.

use spirant_syntax::ast::{self, Name};
use spirant_syntax::{Span, Stage};

use super::Checker;
use super::scope::Binding;
use crate::builtins::{Feature, Place};
use crate::ir::*;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn block(&mut self, block: &ast::Block, span: Span) {
        let name = block.name;
        // The grammar lets a block have a precision, which means nothing.
        let mut qualifiers = Qualifiers {
            precision: Precision::None,
            ..self.qualifiers(block.qualifiers, Storage::None)
        };
        if !self.scopes.is_global() {
            return error!(self, Storage, span, "a block must be declared at global scope");
        }
        self.check_block_qualifiers(&mut qualifiers, name.span);

        // With these layouts the block's name is a type, and it needs no instance.
        let is_type = qualifiers.layout.has_any(&[Key::BufferReference, Key::BufferType]);
        let declared = is_type.then(|| self.reference_type(name, &qualifiers));
        // An earlier file may have given the type its members already.
        let is_open = |&id: &StructId| self.program.types[id].members.is_empty();
        let id = declared
            .filter(is_open)
            .unwrap_or_else(|| self.program.types.add_struct(Some(name.symbol)));
        if !is_type {
            self.note_declaration(name, Referent::Block(id), Type::structure(id));
        }
        self.block_members(id, block.members, &mut qualifiers, name.span);
        if let Some(declared) = declared {
            self.defined_references.insert(declared);
            if declared != id {
                self.check_same_reference(name, declared, id);
            }
        }

        // What is wrong with a block is reported where it begins.
        let instance = block.instance.map(|instance| Name { span: name.span, ..instance.name });
        let ty = self.with_dimensions(
            Type::structure(id),
            block.instance.map_or(ast::List::EMPTY, |instance| instance.array),
        );
        let mut variable = Variable::new(
            instance.map(|instance| instance.symbol),
            ty,
            qualifiers,
            Scope::Global,
            name.span,
        );
        if self.text(name.symbol).starts_with("gl_")
            && self.redeclare_block(name, instance, id, &variable)
        {
            return;
        }

        let is_reserved = |member: &&Member| self.text(member.name).starts_with("gl_");
        if let Some(member) = self.program.types[id].members.iter().find(is_reserved) {
            self.check_name(Name { symbol: member.name, span: member.span });
        }
        if !is_type {
            self.declare_block_name(name, variable.qualifiers.storage);
        } else if instance.is_none() {
            return;
        }
        if !ty.is_error() {
            self.check_block_instance(&mut variable, id);
        }

        let variable = self.add_global(variable);
        if let Some(written) = block.instance {
            self.note_declaration(
                written.name,
                Referent::Variable(variable),
                self.program[variable].ty,
            );
        }
        match instance {
            Some(instance) => self.declare(instance, Binding::Variable(variable)),
            None => self.declare_members(variable, id, name.span),
        }
    }

    /// The members of a block that has no instance name are global names.
    fn declare_members(&mut self, variable: VarId, block: StructId, span: Span) {
        for index in 0..self.program.types[block].members.len() {
            let symbol = self.program.types[block].members[index].name;
            match self.scopes.get_own(symbol) {
                Some(Binding::Member(same, _)) if same == variable => {}
                Some(earlier) if earlier != Binding::Poison => {
                    self.redefinition(Name { symbol, span }, earlier)
                }
                _ => self.scopes.bind(symbol, Binding::Member(variable, index as u32)),
            }
        }
    }

    fn check_block_qualifiers(&mut self, qualifiers: &mut Qualifiers, span: Span) {
        self.check_block_storage(qualifiers, span);
        self.check_flags(qualifiers, span);
        self.check_layout_place(&mut qualifiers.layout, qualifiers.storage, Place::Block, span);
        self.inherit_defaults(qualifiers);
        self.check_packing(qualifiers, span);

        // GLSL §4.4.5: `align` needs a layout that fixes the offsets.
        let is_left_to_driver =
            matches!(qualifiers.layout.packing(), Some(Packing::Shared | Packing::Packed));
        if qualifiers.layout.has(Key::Align) && is_left_to_driver {
            error!(
                self,
                Layout, span, "`align` on a block needs the layout `std140`, `std430` or `scalar`"
            );
        }
    }

    /// GLSL §4.3.9 lists the storages that a block may have. GL_EXT_shared_memory_block adds
    /// `shared`.
    fn check_block_storage(&mut self, qualifiers: &Qualifiers, span: Span) {
        let storage = qualifiers.storage;
        match (storage, self.stage()) {
            (Storage::Uniform, _) => _ = self.require(Feature::UniformBlock, span),
            (Storage::Shared, _)
                if self.generates_code()
                    && self.options.spirv_version < spirant_spirv::Version::V1_4 =>
            {
                error!(self, NotInTarget, span, "a `shared` block needs SPIR-V 1.4 or later");
            }
            (Storage::Shared, _) => _ = self.require(Feature::SharedBlock, span),
            (Storage::In, Stage::Vertex) | (Storage::Out, Stage::Fragment) => {
                error!(
                    self,
                    Storage, span, "vertex inputs and fragment outputs cannot be in a block"
                );
            }
            (Storage::In | Storage::Out, _) => _ = self.require(Feature::InOutBlock, span),
            (
                Storage::None
                | Storage::Const
                | Storage::InOut
                | Storage::Attribute
                | Storage::Varying
                | Storage::VaryingOut
                | Storage::TileImage,
                _,
            ) => {
                error!(
                    self,
                    Storage,
                    span,
                    "a block must be `uniform`, `buffer`, `in` or `out`, not `{}`",
                    storage.word()
                );
            }
            _ => {}
        }

        let for_members =
            Flags::INTERPOLATION.with(Flags::CENTROID).with(Flags::SAMPLE).with(Flags::INVARIANT);
        if qualifiers.flags.has(for_members) {
            error!(
                self,
                Qualifier,
                span,
                "interpolation qualifiers, `centroid`, `sample` and `invariant` go on the \
                 members of a block"
            );
        } else if qualifiers.flags.has(Flags::MEMORY) && storage.is_varying() {
            error!(
                self,
                Qualifier, span, "an input or output block cannot have a memory qualifier"
            );
        }
    }

    /// GLSL §4.4.5: gives a block the packing and the order that it does not declare.
    pub(super) fn inherit_defaults(&mut self, qualifiers: &mut Qualifiers) {
        let storage = qualifiers.storage;
        let layout = &mut qualifiers.layout;
        if layout.has_any(&Key::RECORDS) && !layout.has(Key::Packing) {
            layout.set(Key::Packing, Packing::Std430 as u32);
        }
        if let Some(defaults) = self.default_layout(storage) {
            layout.inherit(defaults, &[Key::Packing, Key::RowMajor, Key::Stream]);
        }

        // SPIR-V needs offsets, so there the default is no longer `shared`.
        let packing = match storage {
            Storage::Uniform | Storage::Buffer if !self.generates_code() => Packing::Shared,
            Storage::Uniform => Packing::Std140,
            Storage::Buffer | Storage::Shared | Storage::ResourceHeap | Storage::SamplerHeap => {
                Packing::Std430
            }
            _ if qualifiers.flags.has(Flags::PER_TASK) => Packing::Std430,
            _ => return,
        };
        if !layout.has(Key::Packing) {
            layout.set(Key::Packing, packing as u32);
        }
    }

    /// The block behind a buffer reference type, which may have been declared ahead.
    pub(super) fn reference_type(&mut self, name: Name, qualifiers: &Qualifiers) -> StructId {
        if let Some(Binding::Type(ty)) = self.scopes.get_own(name.symbol)
            && let Kind::Reference(id) = ty.kind()
            && !self.defined_references.contains(&id)
        {
            self.note_use(name, Referent::Type(ty), ty);
            return id;
        }

        let earlier = self
            .linkage
            .references
            .get(&name.symbol)
            .filter(|_| qualifiers.layout.has(Key::BufferReference));
        let id =
            earlier.copied().unwrap_or_else(|| self.program.types.add_struct(Some(name.symbol)));
        self.program.pragmas.storage_buffer = true;
        self.program.types[id].block.get_or_insert_with(|| qualifiers.clone());

        let is_descriptor = qualifiers.layout.has(Key::BufferType);
        self.program.pragmas.physical_addresses |= !is_descriptor;
        // Its members must see that it is a descriptor.
        self.program.types.summarize(id);
        let ty = if is_descriptor { Type::structure(id) } else { Type::reference(id) };
        self.declare(name, Binding::Type(ty));
        self.note_declaration(name, Referent::Type(ty), ty);
        id
    }

    /// The type of a heap's member that is written `layout(…) buffer { … } name;`.
    pub(super) fn inline_buffer(
        &mut self,
        member: &ast::Variables,
        outer: Storage,
    ) -> Option<Type> {
        let ast::TypeSpecifier {
            kind: ast::TypeKind::Struct { name: None, members }, span, ..
        } = self.ast[member.ty]
        else {
            return None;
        };
        if !outer.is_heap()
            || self.ast[member.qualifiers]
                .last()
                .is_none_or(|last| self.text(last.word) != "buffer")
        {
            return None;
        }

        let mut qualifiers = self.qualifiers(member.qualifiers, Storage::None);
        self.check_layout_place(&mut qualifiers.layout, Storage::Buffer, Place::Block, span);
        self.inherit_defaults(&mut qualifiers);
        let id = self.program.types.add_struct(None);
        self.block_members(id, members, &mut qualifiers, span);
        self.program.pragmas.storage_buffer = true;
        Some(if qualifiers.layout.has(Key::BufferReference) {
            Type::reference(id)
        } else {
            Type::structure(id)
        })
    }

    /// GLSL §4.3.9: blocks of different storages may share a name, but nothing else may have it.
    fn declare_block_name(&mut self, name: Name, storage: Storage) {
        if let Some(earlier) = self.block_names.insert((name.symbol, storage as u8), name.span) {
            error!(
                self,
                Redeclaration,
                name.span,
                "there is already a `{}` block named `{}`",
                storage.word(),
                self.text(name.symbol)
            );
            self.label(earlier, "first declared here");
        } else if self.scopes.get_own(name.symbol) != Some(Binding::BlockName) {
            self.declare(name, Binding::BlockName);
        }
    }

    fn check_block_instance(&mut self, variable: &mut Variable, id: StructId) {
        let span = variable.span;
        let storage = variable.qualifiers.storage;
        let layout = &variable.qualifiers.layout;
        let is_per_vertex = variable.is_per_vertex(self.stage());
        let is_record = layout.has_any(&Key::RECORDS);
        let may_be_unsized =
            !self.is_es() || is_per_vertex || self.has(Feature::DescriptorIndexing);
        self.require_sizes(variable.ty, may_be_unsized, span);

        let dimensions =
            self.program.types.summary(variable.ty).depth - self.program.types[id].summary.depth;
        let has_member_locations = self.program.types[id]
            .members
            .iter()
            .any(|member| member.qualifiers.layout.has(Key::Location));

        // GL_KHR_vulkan_glsl: push constants have no descriptor, so there is one block and no
        // binding.
        if is_record && (layout.has_any(&[Key::Binding, Key::Set]) || dimensions > 0) {
            error!(
                self,
                Layout,
                span,
                "a push constant or shader record block cannot be an array, or have a `binding` \
                 or a `set`"
            );
        } else if is_record && self.is_vulkan() && self.program.has_runtime_array(id) {
            error!(
                self,
                ArraySize, span, "for Vulkan, an array in a shader record block needs a size"
            );
        } else if storage.is_resource() && !is_record && !layout.has(Key::BufferReference) {
            self.require_binding(layout, span);
        } else if storage == Storage::Shared && dimensions > 0 {
            error!(self, Storage, span, "a `shared` block cannot be an array");
        } else if has_member_locations && dimensions > u32::from(is_per_vertex) {
            error!(self, Layout, span, "the members of an array of blocks cannot have locations");
        }

        if self.is_es() && dimensions > 1 + u32::from(is_per_vertex) {
            error!(self, Storage, span, "in ESSL, a block cannot be an array of arrays");
        }
        if layout.has_any(&[Key::Bank, Key::MemberOffset]) && !layout.has(Key::PushConstant) {
            error!(self, Layout, span, "`bank` and `member_offset` are for push constants");
        }
        self.check_layout_type(&variable.qualifiers, variable.ty, Place::Block, span);
        self.check_global(variable);
    }
}
