//! `coherent`, `volatile` and their like: where they may stand, and how they pass to parameters and
//! through references.

use smallvec::{SmallVec, smallvec};
use spirant_spirv::Version;
use spirant_syntax::{Code, Span};

use super::Checker;
use crate::ir::*;

/// The qualifiers that say how memory is accessed. They hold for whatever is reached through a
/// reference in it.
const INHERITED: Flags = Flags::SYNCHRONIZED.with(Flags::NONTEMPORAL);
/// On a variable that holds references, these restrict what those point to. On a member they
/// restrict the member.
const ONE_WAY: Flags = Flags::READ_ONLY.with(Flags::WRITE_ONLY);

/// What the holders of a buffer reference say of the memory that it points to.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub flags: Flags,
    /// The flags that come from a variable which is no block.
    of_variable: Flags,
}

impl Checker<'_> {
    /// Whether a value of this type stands for memory that is elsewhere.
    fn stands_for_memory(&self, ty: Type) -> bool {
        let types = &self.program.types;
        types.has_texels(types.base(ty)) || types.holds(ty, Contents::REFERENCE | Contents::ERROR)
    }

    /// GLSL §4.10: memory qualifiers are for images and for memory that invocations share.
    pub(super) fn check_variable_memory(&mut self, qualifiers: &Qualifiers, ty: Type, span: Span) {
        let Qualifiers { storage, flags, .. } = *qualifiers;
        let is_shared = matches!(
            storage,
            Storage::Buffer | Storage::Shared | Storage::TaskPayload | Storage::Intrinsic
        );

        // Ray data belongs to one invocation, which other shaders may change while it waits.
        let refused =
            if storage.is_ray_data() { INHERITED.without(Flags::VOLATILE) } else { Flags::MEMORY };
        // A texture is only read, and `nonprivate` orders those reads.
        let is_opaque = self.program.types.holds(ty, Contents::OPAQUE);
        let refused = if is_opaque { refused.without(Flags::NONPRIVATE) } else { refused };
        if flags.has(refused) && !is_shared && !self.stands_for_memory(ty) {
            self.misplaced_memory_qualifier(ty, span);
        }

        let is_image = self.program.types.base(ty).as_image().is_some();
        let is_sayable = !self.generates_code() || self.options.spirv_version >= Version::V1_6;
        if flags.has(Flags::NONTEMPORAL) && is_image && !is_sayable {
            self.warn(
                Code::NotInTarget,
                span,
                "`nontemporal` on an image needs SPIR-V 1.6, and is ignored".into(),
            );
        }
    }

    fn misplaced_memory_qualifier(&mut self, ty: Type, span: Span) {
        error!(
            self,
            Qualifier,
            span,
            "memory qualifiers are for images and buffers, not `{}`",
            self.spell(ty)
        );
    }

    /// A parameter is a copy, which no other invocation can see.
    pub(super) fn check_parameter_memory(&mut self, flags: Flags, ty: Type, span: Span) {
        if !flags.has(Flags::MEMORY) {
            return;
        }
        let is_copy =
            !flags.has(Flags::BY_REFERENCE) && !self.program.types.holds(ty, Contents::OPAQUE);
        let is_texture =
            self.program.types.base(ty).as_image().is_some() && !self.stands_for_memory(ty);
        if flags.has(Flags::SYNCHRONIZED.without(Flags::NONPRIVATE)) && is_texture {
            self.misplaced_memory_qualifier(ty, span);
        } else if flags.has(INHERITED) && is_copy && !self.stands_for_memory(ty) {
            error!(
                self,
                Qualifier,
                span,
                "a parameter of type `{}` is a copy, so it cannot be coherent or volatile",
                self.spell(ty)
            );
        }
    }

    /// Follows an expression that gives references back to all that may have held them.
    pub(super) fn reach(&self, reference: ExprId) -> Reach {
        let mut reach = Reach::default();
        let mut holders: SmallVec<[ExprId; 4]> = smallvec![reference];
        while let Some(id) = holders.pop() {
            reach.flags = reach.flags.with(self.program.member_flags(id).only(INHERITED));

            match self.program[id].kind {
                ExprKind::Variable(variable)
                    if self.program.block_of(&self.program[variable]).is_none() =>
                {
                    let flags =
                        self.program[variable].qualifiers.flags.only(INHERITED.with(ONE_WAY));
                    reach = reach.with(Reach { flags, of_variable: flags });
                }
                ExprKind::Call(function, _) => {
                    reach.flags = reach.flags.with(
                        self.program[function].qualifiers.flags.only(INHERITED.with(ONE_WAY)),
                    );
                }
                ExprKind::Dereference(_, flags) => {
                    reach.flags = reach.flags.with(flags.only(INHERITED))
                }
                // A cast starts afresh, as in C. Only a step along an array keeps the qualifiers.
                ExprKind::Convert(_) => {
                    reach =
                        reach.with(self.stepped_references.get(&id).copied().unwrap_or_default())
                }
                ExprKind::Conditional(_, then, otherwise) => holders.extend([then, otherwise]),
                ExprKind::Sequence(parts) => holders.extend(self.program[parts].last().copied()),
                ExprKind::Assign(target, _) | ExprKind::Update { target, .. } => {
                    holders.push(target)
                }
                _ => holders.extend(self.program.whole_or_marked(id)),
            }
        }
        reach
    }

    /// The block that a reference points to.
    pub(super) fn dereference(&mut self, reference: ExprId, block: StructId) -> ExprId {
        let reach = self.reach(reference);
        self.has_unreadable |= reach.flags.has(Flags::WRITE_ONLY);
        // glslang changes to the Vulkan memory model for a coherent variable, so applications have
        // enabled it. A library keeps the model of the modules that it is linked with.
        if reach.of_variable.has(Flags::SYNCHRONIZED.without(Flags::VOLATILE))
            && self.options.spirv_version >= Version::V1_3
            && !self.options.library
        {
            self.demand(Demand::MemoryModel);
        }

        let expr = self.derived(
            ExprKind::Dereference(reference, reach.flags),
            Type::structure(block),
            &[reference],
        );
        self.add(Expr { constness: Constness::Runtime, ..expr })
    }

    /// GLSL §4.10: an argument may gain memory qualifiers, and may lose only `restrict`.
    pub(super) fn check_kept_qualifiers(&mut self, value: ExprId, parameter: Flags, span: Span) {
        let value = self.program.unmarked(value);
        let lost = if self.program.types.base(self.ty(value)).is_reference() {
            // As in glslang, any kind of coherence passes for another.
            let kept = if parameter.has(Flags::ANY_COHERENT) {
                parameter.with(Flags::ANY_COHERENT)
            } else {
                parameter
            };
            self.reach(value).flags.without(kept.with(Flags::NONPRIVATE).with(Flags::NONTEMPORAL))
        } else {
            let flags = self.memory_of(value).map_or(Flags::NONE, |(_, flags)| flags);
            flags.only(Flags::MEMORY).without(parameter.with(Flags::RESTRICT))
        };
        if lost != Flags::NONE {
            error!(
                self,
                Argument, span, "the parameter lacks a memory qualifier that this argument has"
            );
        }
    }
}

impl Reach {
    fn with(self, other: Self) -> Self {
        Self {
            flags: self.flags.with(other.flags),
            of_variable: self.of_variable.with(other.of_variable),
        }
    }
}
