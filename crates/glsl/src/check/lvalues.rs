//! What can be written, and what can be read.

use spirant_spirv::{BuiltIn, ExecutionMode};
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::builtins::Extension;
use crate::ir::*;

impl Checker<'_> {
    /// The storage that an access lies in, and the qualifiers of all that it is a part of.
    #[inline]
    pub(super) fn memory_of(&self, mut id: ExprId) -> Option<(Storage, Flags)> {
        let mut flags = Flags::NONE;
        loop {
            match self.program[id].kind {
                ExprKind::Variable(id) => {
                    let qualifiers = &self.program[id].qualifiers;
                    return Some((qualifiers.storage, flags.with(qualifiers.flags)));
                }
                ExprKind::Dereference(_, outer) => {
                    return Some((Storage::Buffer, flags.with(outer)));
                }
                ExprKind::Member(..) => flags = flags.with(self.program.member_flags(id)),
                _ => {}
            }
            id = self.program.whole(id)?;
        }
    }

    #[inline(never)]
    pub(super) fn check_readable(&mut self, id: ExprId, span: Span) {
        self.check_qualifiers_allow_read(id, span);
        self.check_mesh_read(id, span);
    }

    pub(super) fn has_write_only_outputs(&self) -> bool {
        self.stage() == Stage::Mesh && self.program.extensions.has(Extension::EXT_mesh_shader)
    }

    /// GL_EXT_mesh_shader: the outputs of a mesh shader are write-only.
    #[inline]
    pub(super) fn check_mesh_read(&mut self, id: ExprId, span: Span) {
        let is_output = |root: VarId| {
            let variable = &self.program[root];
            variable.scope == Scope::Global && variable.qualifiers.storage == Storage::Out
        };
        if self.has_write_only_outputs() && self.program.root(id).is_some_and(is_output) {
            error!(self, NotReadable, span, "a mesh shader cannot read its outputs");
        }
    }

    /// GLSL §4.10: what is `writeonly` cannot be read.
    #[inline]
    pub(super) fn check_qualifiers_allow_read(&mut self, id: ExprId, span: Span) {
        if let Some((_, flags)) = self.memory_of(id)
            && flags.has(Flags::UNREADABLE)
        {
            self.check_unreadable(id, flags, span);
        }
    }

    #[cold]
    fn check_unreadable(&mut self, id: ExprId, flags: Flags, span: Span) {
        // On an image or a variable that holds a reference, it is about the memory behind that.
        let is_plain_variable = self
            .program
            .root(id)
            .is_some_and(|root| self.program.block_of(&self.program[root]).is_none());
        let handles = if is_plain_variable {
            Contents::OPAQUE | Contents::REFERENCE
        } else {
            Contents::OPAQUE
        };
        let is_handle = self.program.types.holds(self.ty(id), handles);
        if flags.has(Flags::WRITE_ONLY) && !is_handle {
            error!(self, NotReadable, span, "this is `writeonly` and cannot be read");
        } else if flags.has(Flags::EXPLICIT_INTERPOLATION) {
            error!(
                self,
                NotReadable,
                span,
                "this is interpolated explicitly, and only `interpolateAtVertexAMD` can read it"
            );
        }
    }

    /// GLSL §5.8: checks that an expression is an l-value, and records that its variable is
    /// written.
    pub(super) fn check_writable(&mut self, id: ExprId, span: Span) -> bool {
        let is_in_heap = |member: &Member| member.qualifiers.storage.is_heap();
        let is_in_buffer = |member: &Member| member.qualifiers.storage == Storage::Buffer;
        let members = || self.program.path(id).filter_map(|part| self.program.member(part));
        if self.program.extensions.has(Extension::EXT_structured_descriptor_heap)
            && members().any(is_in_heap)
            && !members().any(is_in_buffer)
        {
            error!(self, NotWritable, span, "cannot assign to data in a descriptor heap");
            return false;
        }

        let mut flags = Flags::NONE;
        let mut last_index = None;
        let mut part = id;
        let reason = loop {
            match self.program[part].kind {
                ExprKind::Swizzle(base, swizzle) => {
                    let components = swizzle.components();
                    if (1..components.len())
                        .any(|index| components[..index].contains(&components[index]))
                    {
                        break "a swizzle that repeats a component";
                    }
                    part = base;
                }
                ExprKind::Index(base, index) => {
                    part = base;
                    last_index = Some(index);
                }
                ExprKind::Member(base, _) => {
                    flags = flags.with(self.program.member_flags(part));
                    part = base;
                    last_index = None;
                }
                ExprKind::Dereference(_, outer) if flags.with(outer).has(Flags::READ_ONLY) => {
                    break "what is `readonly`";
                }
                ExprKind::Dereference(..) => return true,
                ExprKind::Variable(variable) => {
                    match self.why_not_writable(variable, flags, last_index) {
                        Some(reason) => break reason,
                        None => {
                            self.program[variable].is_written = true;
                            return true;
                        }
                    }
                }
                _ if self.program[part].constness != Constness::Runtime => break "a constant",
                _ => break "the result of an expression",
            }
        };
        error!(self, NotWritable, span, "cannot assign to {reason}");
        if matches!(self.memory_of(id), Some((Storage::In | Storage::Uniform, _))) {
            self.help("copy it to a local variable, and change that");
        }
        let read_only = self.program.path(id).find_map(|part| {
            let member = self.program.member(part)?;
            member.qualifiers.flags.has(Flags::READ_ONLY).then_some(member.span)
        });
        if let Some(declaration) = read_only {
            self.label(declaration, "this member, or its block, is `readonly`");
        }
        false
    }

    /// `flags` are those of the members on the way, and `index` is the variable's own index.
    fn why_not_writable(
        &self,
        id: VarId,
        flags: Flags,
        index: Option<ExprId>,
    ) -> Option<&'static str> {
        let variable = &self.program[id];
        let qualifiers = &variable.qualifiers;
        let flags = flags.with(qualifiers.flags);
        let is_own_vertex = |index: ExprId| {
            self.built_in_row(index).is_some_and(|row| row.built_in == Some(BuiltIn::InvocationId))
        };
        let is_block = self.program.block_of(variable).is_some();

        Some(match qualifiers.storage {
            Storage::Const => "a constant",
            Storage::Uniform => "a uniform",
            Storage::In => "an input",
            Storage::Buffer
                if qualifiers.layout.has(Key::ShaderRecord)
                    || qualifiers.layout.has(Key::HitObjectRecord) =>
            {
                "a shader record"
            }
            Storage::HitAttribute if self.stage() != Stage::Intersection => {
                "a hit attribute outside an intersection shader"
            }
            Storage::TaskPayload if self.stage() == Stage::Mesh => {
                "the task payload in a mesh shader"
            }
            // GLSL §4.3.6.
            Storage::Out
                if self.stage() == Stage::TessControl
                    && variable.scope == Scope::Global
                    && variable.is_per_vertex(self.stage())
                    && !index.is_some_and(is_own_vertex) =>
            {
                "a vertex other than that of `gl_InvocationID`"
            }
            _ if flags.has(Flags::READ_ONLY)
                && (is_block || !self.program.types.base(variable.ty).is_reference()) =>
            {
                "what is `readonly`"
            }
            _ if self.is_es()
                && variable.spirv_built_in() == Some(BuiltIn::FragDepth)
                && self.program.modes.has_mode(ExecutionMode::EarlyFragmentTests) =>
            {
                "`gl_FragDepth` with `early_fragment_tests`"
            }
            _ => return None,
        })
    }
}
