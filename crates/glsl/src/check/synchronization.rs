//! The scopes and memory semantics of atomic operations and barriers
//! (GL_KHR_memory_scope_semantics).

use spirant_spirv::{Enumerant, MemorySemantics as Semantics, Op, Scope, Version};
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::ir::{Demand, ExprId, has_scope};

impl Checker<'_> {
    /// Checks the scope of execution if there is one, the scope of memory, and the pairs of
    /// semantics after them.
    pub(super) fn check_synchronization(&mut self, op: Op, arguments: &[ExprId], span: Span) {
        let (scopes, pairs) =
            arguments.split_at(if arguments.len().is_multiple_of(2) { 2 } else { 1 });
        self.check_semantics(op, pairs, span);

        // SPIR-V §2.16.2: in a shader, scopes and semantics are made by `OpConstant`.
        let fixed = |&id: &ExprId| self.program.fixed_integer(id).map(|value| value as u32);
        let Some(values) = arguments.iter().map(fixed).collect::<Option<Vec<u32>>>() else {
            return impossible!(
                self,
                span,
                "a scope or memory semantics cannot be a specialization constant"
            );
        };
        let (scopes, pairs) = values.split_at(scopes.len());

        // Before SPIR-V 1.3, `OpControlBarrier` is only for these stages.
        let has_barriers =
            matches!(self.stage(), Stage::TessControl | Stage::Compute | Stage::Task | Stage::Mesh);
        if op == Op::ControlBarrier && !has_barriers && self.options.spirv_version < Version::V1_3 {
            return impossible!(
                self,
                span,
                "in the {} stage, `controlBarrier` needs SPIR-V 1.3",
                self.stage()
            );
        }

        if let &[execution, _] = scopes {
            self.check_execution_scope(Scope(execution), span);
        }
        self.check_memory_scope(Scope(scopes[scopes.len() - 1]), pairs[0] != 0, span);
    }

    /// Vulkan, VUID-StandaloneSpirv-None-04636 and 04637.
    fn check_execution_scope(&mut self, scope: Scope, span: Span) {
        let is_local = scope == Scope::Workgroup || scope == Scope::Subgroup;
        if scope.name().is_none() || self.is_vulkan() && !is_local {
            impossible!(
                self,
                span,
                "invocations can wait only for `gl_ScopeWorkgroup` or `gl_ScopeSubgroup`"
            );
        } else {
            self.check_stage_has(scope, span);
        }
    }

    fn check_memory_scope(&mut self, scope: Scope, is_ordered: bool, span: Span) {
        if scope.name().is_none() || scope == Scope::CrossDevice {
            return impossible!(
                self,
                span,
                "{} is not one of the `gl_Scope…` constants",
                scope.0 as i32
            );
        }

        self.check_stage_has(scope, span);
        // Vulkan, VUID-StandaloneSpirv-ExecutionModel-07320.
        if scope == Scope::QueueFamily
            || scope == Scope::Workgroup && self.stage() == Stage::TessControl
        {
            self.demand(Demand::MemoryModel);
        }
        if !self.is_vulkan() {
            return;
        }

        // VUID-StandaloneSpirv-None-04641 and SubgroupVoteKHR-07951.
        if scope == Scope::Invocation && is_ordered {
            impossible!(self, span, "`gl_ScopeInvocation` takes only `gl_SemanticsRelaxed`");
        } else if scope == Scope::Subgroup
            && self.options.vulkan_version == (1, 0)
            && self.options.spirv_version == Version::V1_0
        {
            impossible!(
                self,
                span,
                "`gl_ScopeSubgroup` needs Vulkan 1.1, as in `--target-env=vulkan1.1`"
            );
        }
    }

    fn check_stage_has(&mut self, scope: Scope, span: Span) {
        if self.is_vulkan() && !has_scope(self.stage(), scope) {
            let name = if scope == Scope::Workgroup {
                "gl_ScopeWorkgroup"
            } else {
                "gl_ScopeShaderCallEXT"
            };
            impossible!(self, span, "the {} stage has no `{name}`", self.stage());
        }
    }

    /// Checks pairs of storage classes and semantics.
    fn check_semantics(&mut self, op: Op, pairs: &[ExprId], span: Span) {
        let acquire = Semantics::Acquire | Semantics::AcquireRelease;
        let release = Semantics::Release | Semantics::AcquireRelease;
        let classes = Semantics::UniformMemory
            | Semantics::WorkgroupMemory
            | Semantics::ImageMemory
            | Semantics::OutputMemory;
        let known = acquire
            | release
            | Semantics::MakeAvailable
            | Semantics::MakeVisible
            | Semantics::Volatile;
        let is_barrier = matches!(
            op,
            Op::MemoryBarrier
                | Op::ControlBarrier
                | Op::ControlBarrierArriveEXT
                | Op::ControlBarrierWaitEXT
        );
        let bits = |index: usize| {
            pairs.get(index).and_then(|&id| self.program.integer(id)).map(|bits| bits as u32)
        };

        // `atomicCompSwap` has a second pair, for when the comparison fails.
        if let (Some(storage), Some(equal), Some(other_storage), Some(unequal)) =
            (bits(0), bits(1), bits(2), bits(3))
        {
            let equal = if equal & acquire.0 != 0 { equal | Semantics::Acquire.0 } else { equal };
            if other_storage & !storage != 0
                || unequal & !equal & !release.0 != 0
                || (equal ^ unequal) & Semantics::Volatile.0 != 0
            {
                return error!(
                    self,
                    Argument,
                    span,
                    "a comparison that fails cannot ask for more than one that succeeds, and \
                     both are volatile or neither"
                );
            }
        }

        for (index, pair) in pairs.chunks(2).enumerate() {
            let [Some(storage), Some(semantics)] = [pair[0], pair[1]]
                .map(|id| self.program.integer(id).map(|integer| Semantics(integer as u32)))
            else {
                continue;
            };
            // Only the Vulkan memory model has outputs, availability, visibility and `Volatile`.
            if storage.contains(Semantics::OutputMemory) || !(acquire | release).contains(semantics)
            {
                self.demand(Demand::MemoryModel);
            }

            let order = semantics.0 & (acquire | release).0;
            let only_reads = op == Op::AtomicLoad || op == Op::ControlBarrierWaitEXT || index == 1;
            let only_writes = op == Op::AtomicStore || op == Op::ControlBarrierArriveEXT;
            let fault = if !classes.contains(storage) || !known.contains(semantics) {
                "they have a bit that is not defined"
            } else if order.count_ones() > 1 {
                "they have more than one of acquire, release and acquire-release"
            } else if only_reads && semantics.intersects(release)
                || only_writes && semantics.intersects(acquire)
            {
                "an operation that only reads cannot release, and one that only writes cannot \
                 acquire"
            } else if (order == 0) != storage.is_empty() || order == 0 && op == Op::MemoryBarrier {
                "storage classes need an order other than relaxed, and such an order needs \
                 storage classes"
            } else if semantics.contains(Semantics::MakeAvailable) && !semantics.intersects(release)
                || semantics.contains(Semantics::MakeVisible) && !semantics.intersects(acquire)
            {
                "making available needs a release, and making visible an acquire"
            } else if is_barrier && semantics.contains(Semantics::Volatile) {
                "a barrier cannot be volatile"
            } else {
                continue;
            };
            return error!(self, Argument, span, "these memory semantics are not valid: {fault}");
        }
    }
}
