//! The execution modes of a stage.

use super::declared::Binding;
use smallvec::SmallVec;
use spirant_spirv::{BuiltIn, Decoration, ExecutionMode as Mode, Id, Literal, Op, Version};
use spirant_syntax::Stage;

use super::Generator;
use crate::builtins::{Extension, Intrinsic};
use crate::gather::Gather;
use crate::ir::*;

/// Why a shader has a mode. The linker lets another file of the stage overrule all but the first
/// kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Declared,
    /// GLSL assumes it where nothing is declared.
    Default,
    /// The linker works it out again, from the layouts or the code of all files.
    Derived,
}

pub struct ModeUse {
    pub mode: Mode,
    pub literals: SmallVec<[u32; 3]>,
    pub constants: Vec<(Type, Id)>,
    pub reason: Reason,
}

pub type Modes = SmallVec<[ModeUse; 4]>;

impl ModeUse {
    fn new(mode: Mode, literals: &[u32], reason: Reason) -> Self {
        Self { mode, literals: literals.into(), constants: Vec::new(), reason }
    }
}

impl Generator<'_> {
    pub(super) fn modes(&mut self) -> Modes {
        let mut list = self.declared_modes();
        let layout = &self.program.modes;

        // GLSL §4.4.1 gives these defaults.
        let mut assume = |key: Key, mode: Mode, literals: &[u32]| {
            if !layout.has(key) {
                list.push(ModeUse::new(mode, literals, Reason::Default));
            }
        };

        match self.program.stage {
            Stage::Fragment => self.fragment_modes(&mut list),
            Stage::Geometry => assume(Key::Invocations, Mode::Invocations, &[1]),
            Stage::TessEvaluation => {
                assume(Key::Spacing, Mode::SpacingEqual, &[]);
                assume(Key::Order, Mode::VertexOrderCcw, &[]);
            }
            Stage::Compute if Key::TILE_RATE.iter().any(|&key| layout.has(key)) => {
                let rates = Key::TILE_RATE.map(|key| layout.get(key).unwrap_or(1));
                list.push(ModeUse::new(Mode::TileShadingRateQCOM, &rates, Reason::Declared));
            }
            Stage::Compute | Stage::Task | Stage::Mesh => list.push(self.workgroup_size()),
            _ => {}
        }

        if self.options.library {
            list.extend(stand_ins(self.program));
        }

        if self.program.pragmas.wide_indexing {
            list.push(ModeUse::new(Mode::Shader64BitIndexingEXT, &[], Reason::Declared));
        }
        if self.program.extensions.has(Extension::EXT_opacity_micromap_ray_query_mode) {
            let (is_on, reason) = match self.program.opacity_micromap {
                Some(value) => (self.value(value), Reason::Declared),
                None => (self.scalar(Type::BOOL, 0), Reason::Default),
            };
            let constants = vec![(Type::BOOL, is_on)];
            list.push(ModeUse {
                constants,
                ..ModeUse::new(Mode::OpacityMicromapIdKHR, &[], reason)
            });
        }

        for used in &list {
            self.module.needs.enumerant(used.mode);
            if !used.constants.is_empty() {
                self.module.needs.op(Op::ExecutionModeId);
            }
        }

        // An intrinsic names the capabilities that it needs itself.
        for intrinsic in &self.program.intrinsics {
            if matches!(intrinsic.kind, Some(Intrinsic::Mode | Intrinsic::ModeId)) {
                list.push(self.intrinsic_mode(intrinsic));
            }
        }
        list
    }

    pub(super) fn write_modes(&mut self, function: Id, modes: &[ModeUse]) {
        for ModeUse { mode, literals, constants, .. } in modes {
            let op = if constants.is_empty() { Op::ExecutionMode } else { Op::ExecutionModeId };
            let mut instruction = self.module.entry_point.begin(op).id(function).enumerant(*mode);
            for &literal in literals {
                instruction.push(Literal(literal));
            }
            for &(_, constant) in constants {
                instruction.push(constant);
            }
        }
    }

    fn declared_modes(&mut self) -> Modes {
        let layout = &self.program.modes;
        let mut list = Modes::new();
        for item in layout.items() {
            let (mode, literal) = match item.key {
                // This is `depth_any`.
                Key::Depth if item.value == Mode::DepthReplacing.0 => continue,
                key if Key::MODES.contains(&key) => (Mode(item.value), None),
                Key::MaxVertices => (Mode::OutputVertices, Some(item.value)),
                Key::MaxPrimitives => (Mode::OutputPrimitivesEXT, Some(item.value)),
                Key::Invocations => (Mode::Invocations, Some(item.value)),
                Key::PixelCenterInteger => (Mode::PixelCenterInteger, None),
                _ => continue,
            };
            list.push(ModeUse::new(mode, literal.as_slice(), Reason::Declared));
        }

        if let Some(row) = layout.item(Key::Derivatives).and_then(|item| item.row) {
            self.module.needs.extension(if row.name.get().ends_with("NV") {
                "SPV_NV_compute_shader_derivatives"
            } else {
                "SPV_KHR_compute_shader_derivatives"
            });
        }
        list
    }

    fn fragment_modes(&self, list: &mut Modes) {
        let layout = &self.program.modes;
        // Vulkan, VUID-StandaloneSpirv-OriginLowerLeft-04653.
        let is_upper = self.is_vulkan() || layout.has(Key::OriginUpperLeft);
        let rows = [
            (is_upper, Mode::OriginUpperLeft, Reason::Declared),
            (!is_upper, Mode::OriginLowerLeft, Reason::Default),
            (self.uses(BuiltIn::FragDepth), Mode::DepthReplacing, Reason::Derived),
            (self.uses(BuiltIn::FragStencilRefEXT), Mode::StencilRefReplacingEXT, Reason::Derived),
            (
                self.program.has_interlock && !layout.has(Key::Interlock),
                Mode::PixelInterlockOrderedEXT,
                Reason::Default,
            ),
        ];
        for (applies, mode, reason) in rows {
            if applies {
                list.push(ModeUse::new(mode, &[], reason));
            }
        }
    }

    fn uses(&self, built_in: BuiltIn) -> bool {
        self.program.globals.iter().any(|&id| {
            self.program[id].spirv_built_in() == Some(built_in)
                && matches!(self.binding(id), Binding::Pointer { is_live: true, .. })
        })
    }

    fn workgroup_size(&mut self) -> ModeUse {
        let program = self.program;
        let specialized = program
            .workgroup_size
            .filter(|&size| program[size].constness == Constness::Specialized);

        // SPIR-V 1.6 deprecates the `WorkgroupSize` constant in favour of `LocalSizeId`.
        if let Some(ExprKind::Construct(parts)) = specialized.map(|size| program[size].kind)
            && self.module.version >= Version::V1_6
        {
            let constants =
                program[parts].iter().map(|&part| (Type::UINT, self.value(part))).collect();
            return ModeUse { constants, ..ModeUse::new(Mode::LocalSizeId, &[], Reason::Derived) };
        }

        if let Some(size) = specialized
            && program.entry_point.is_some()
        {
            let size = self.value(size);
            self.module.decorations.decorate(size, Decoration::built_in(BuiltIn::WorkgroupSize));
        }
        let sizes = Key::LOCAL_SIZE.map(|key| program.modes.get(key).unwrap_or(1));
        ModeUse::new(Mode::LocalSize, &sizes, Reason::Derived)
    }

    #[cold]
    fn intrinsic_mode(&mut self, intrinsic: &IntrinsicUse) -> ModeUse {
        let words = self.intrinsic_operands(intrinsic);
        let mut used = ModeUse::new(Mode(intrinsic.number), &[], Reason::Declared);
        if intrinsic.kind == Some(Intrinsic::Mode) {
            used.literals = words.iter().map(|word| word.0).gather();
            return used;
        }
        for (operand, word) in intrinsic.operands.iter().zip(words) {
            let ty = match *operand {
                IntrinsicOperand::Value(value) => self.program[value].ty,
                _ => Type::UINT,
            };
            used.constants.push((ty, Id(word.0)));
        }
        used
    }
}

/// An entry point is not valid without some modes that another file may declare. These stand in
/// until it is linked.
fn stand_ins(program: &Program) -> impl Iterator<Item = ModeUse> {
    const MANY: &[u32] = &[i32::MAX as u32];
    let rows: &[(Key, Mode, &[u32])] = match program.stage {
        Stage::Geometry => &[
            (Key::InputPrimitive, Mode::InputPoints, &[]),
            (Key::OutputPrimitive, Mode::OutputPoints, &[]),
        ],
        Stage::Mesh => &[
            (Key::OutputPrimitive, Mode::OutputPoints, &[]),
            (Key::MaxVertices, Mode::OutputVertices, MANY),
            (Key::MaxPrimitives, Mode::OutputPrimitivesEXT, MANY),
        ],
        _ => &[],
    };
    let missing = rows.iter().filter(|(key, ..)| !program.modes.has(*key));
    missing.map(|&(_, mode, literals)| ModeUse::new(mode, literals, Reason::Derived))
}
