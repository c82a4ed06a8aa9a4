//! What is undefined when invocations disagree: derivatives, barriers and indices of descriptors.
//!
//! These lints generate the module, and ask the analysis of uniformity about it.

use spirant_analysis::uniformity::{Cause, Group, Uniformity, takes_derivative};
use spirant_analysis::{Constant, Decorations, Type as ModuleType};
use spirant_fold::ScalarType;
use spirant_spirv::{Decoration, Grammar, Instruction, Module, Op, Scope as Invocations};
use spirant_syntax::{Client, Code, Diagnostic, Span, Stage};

use super::Linter;
use crate::builtins::{Hook, Set};
use crate::ir::*;
use crate::{DebugInfo, Options, codegen};

/// Finds out whether an instruction is one that a lint is about.
type IsSubject = fn(&Subjects<'_>, Instruction<'_>) -> bool;

/// Each lint, with the invocations that must agree, what it is about, its message and its help.
const LINTS: [(Code, Group, IsSubject, &str, &str); 3] = [
    (
        Code::DivergentDerivative,
        Group::Quad,
        |_, instruction| takes_derivative(instruction.op()),
        "this needs the neighbouring invocations, which may not all get here",
        "do it before the branch, or give the level with `textureLod` or `textureGrad`",
    ),
    (
        Code::DivergentBarrier,
        Group::Invocations,
        |subjects, instruction| subjects.is_workgroup_barrier(instruction),
        "all invocations of the workgroup must reach this barrier, and some may not",
        "let the condition guard the work, and not the barrier",
    ),
    (
        Code::NonuniformIndex,
        Group::Subgroup,
        |subjects, instruction| subjects.is_unmarked_descriptor(instruction),
        "the index of this descriptor may differ between invocations",
        "write `nonuniformEXT(…)` around the whole index; it is in GL_EXT_nonuniform_qualifier",
    ),
];

/// Tells the instructions that the lints are about.
struct Subjects<'m> {
    module: &'m Module<'m>,
    decorations: Decorations<'m>,
}

impl Subjects<'_> {
    fn is_workgroup_barrier(&self, instruction: Instruction<'_>) -> bool {
        let scope = || Constant::declared_by(self.module.def(instruction.id(1))?)?.bits();
        instruction.op() == Op::ControlBarrier && scope() == Some(Invocations::Workgroup.0.into())
    }

    fn is_unmarked_descriptor(&self, instruction: Instruction<'_>) -> bool {
        if instruction.op() != Op::AccessChain || instruction.words().len() < 5 {
            return false;
        }
        let base = instruction.id(3);
        let pointee = || ModuleType::named(self.module, self.module.type_of(base)?).pointee();
        let is_array =
            |ty: Instruction<'_>| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray);
        self.decorations.has(base, Decoration::Binding)
            && pointee().and_then(|ty| self.module.def(ty)).is_some_and(is_array)
            && !self.decorations.has(instruction.id(2), Decoration::NonUniform)
    }
}

impl Linter<'_> {
    pub(super) fn divergence(&mut self) -> Option<()> {
        if self.options.client == Client::None || !self.may_have_subject() {
            return None;
        }
        let with_lines = Options { debug_info: DebugInfo::Lines, ..self.options.clone() };
        let generated = codegen::generate(self.program, &self.session.names, &with_lines).ok()?;
        let module = Module::parse(&generated.words[..], Grammar::builtin()).ok()?;
        let subjects = Subjects { module: &module, decorations: Decorations::read(&module).ok()? };
        let spans = generated.marks.spans(&module);

        for (code, group, is_subject, message, help) in LINTS {
            let mut found =
                module.instructions().filter(|&own| is_subject(&subjects, own)).peekable();
            // OpenGL has no way to mark an index.
            let applies = code != Code::NonuniformIndex || self.options.client == Client::Vulkan;
            if !applies || !self.wants(code) || found.peek().is_none() {
                continue;
            }

            // Compute shaders are full of conditions that only their arithmetic makes uniform.
            let is_lenient = code == Code::DivergentBarrier;
            let analyze = if is_lenient { Uniformity::lenient } else { Uniformity::new };
            let uniformity = analyze(&module, group).ok()?;
            for instruction in found {
                let cause = match code {
                    Code::NonuniformIndex => uniformity.value(instruction.id(4)),
                    _ => uniformity.control(instruction.index()),
                };
                let cause = cause.filter(|&cause| !(is_lenient && is_loop_test(&module, cause)));
                if let Some(cause) = cause {
                    let finding = Diagnostic::warning(code, spans[instruction.index()], message);
                    self.found.push(explained(finding, cause, &spans).help(help));
                }
            }
        }
        Some(())
    }

    /// Spares most shaders the work.
    fn may_have_subject(&self) -> bool {
        let program = self.program;
        let has_quads = program.stage == Stage::Fragment || program.modes.has(Key::Derivatives);
        let is_descriptors = |base: ExprId| {
            let is_resource = |id: VarId| program[id].qualifiers.storage.is_resource();
            let holds_descriptors = program.types.as_block(program[base].ty).is_some()
                || program.types.holds(program[base].ty, Contents::OPAQUE);
            holds_descriptors && program.root(base).is_some_and(is_resource)
        };
        program.exprs.iter().any(|expr| match expr.kind {
            ExprKind::Builtin(row, _) => match row.hook {
                Hook::Barrier | Hook::ScopedBarrier => true,
                Hook::Sample | Hook::Footprint => has_quads,
                _ => row.set == Set::Core && takes_derivative(row.op(ScalarType::F32)),
            },
            ExprKind::Index(base, index) => !program[index].is_constant() && is_descriptors(base),
            _ => false,
        })
    }
}

/// A loop that starts at the invocation's id often runs equally often for all.
fn is_loop_test(module: &Module<'_>, cause: Cause) -> bool {
    cause.branch.is_some_and(|branch| {
        module.instruction(branch).op() == Op::BranchConditional
            && module.instruction(branch - 1).op() != Op::SelectionMerge
    })
}

fn explained(mut finding: Diagnostic, cause: Cause, spans: &[Span]) -> Diagnostic {
    let labels = [
        (cause.call, "through this call"),
        (cause.branch, "invocations may take different paths here"),
        (Some(cause.origin), "this value may differ between invocations"),
    ];
    for (index, label) in labels {
        if let Some(index) = index {
            finding = finding.label(spans[index], label);
        }
    }
    finding
}
