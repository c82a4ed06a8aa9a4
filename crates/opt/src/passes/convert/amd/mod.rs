//! Replaces SPV_AMD_shader_ballot, SPV_AMD_gcn_shader and SPV_AMD_shader_trinary_minmax with
//! instructions that other vendors have too.

mod cube;

use std::collections::BTreeSet;

use spirant_spirv::{
    AMD_gcn_shader as Gcn, AMD_shader_ballot as Ballot, AMD_shader_trinary_minmax as Trinary,
    Capability, GLSLstd450 as Glsl, GroupOperation, Op, Scope, Version,
};

use super::code::{Emitter, Fate, refuse, rewrite_code, width_of};
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Arg, Id, Ids, Program, SideTable};

const BALLOT: &str = "SPV_AMD_shader_ballot";
const GCN: &str = "SPV_AMD_gcn_shader";
const TRINARY: &str = "SPV_AMD_shader_trinary_minmax";

/// The reductions of the extension, each with the core one that it lends to shaders, and then what
/// replaces both.
const REDUCTIONS: [([Op; 2], Op); 8] = [
    ([Op::GroupIAddNonUniformAMD, Op::GroupIAdd], Op::GroupNonUniformIAdd),
    ([Op::GroupFAddNonUniformAMD, Op::GroupFAdd], Op::GroupNonUniformFAdd),
    ([Op::GroupFMinNonUniformAMD, Op::GroupFMin], Op::GroupNonUniformFMin),
    ([Op::GroupUMinNonUniformAMD, Op::GroupUMin], Op::GroupNonUniformUMin),
    ([Op::GroupSMinNonUniformAMD, Op::GroupSMin], Op::GroupNonUniformSMin),
    ([Op::GroupFMaxNonUniformAMD, Op::GroupFMax], Op::GroupNonUniformFMax),
    ([Op::GroupUMaxNonUniformAMD, Op::GroupUMax], Op::GroupNonUniformUMax),
    ([Op::GroupSMaxNonUniformAMD, Op::GroupSMax], Op::GroupNonUniformSMax),
];

/// The `min`, `max` and `clamp` of floats, unsigned and signed integers. The extension numbers its
/// instructions in this order.
const LIMITS: [[Glsl; 3]; 3] = [
    [Glsl::FMin, Glsl::FMax, Glsl::FClamp],
    [Glsl::UMin, Glsl::UMax, Glsl::UClamp],
    [Glsl::SMin, Glsl::SMax, Glsl::SClamp],
];

pub fn run(program: &mut Program) -> Result<()> {
    let mut sets = SideTable::default();
    let mut is_used = false;
    for import in program.declared(Op::ExtInstImport) {
        let name = program.text(import, OpExtInstImport::NAME);
        if let Some(known) = [BALLOT, GCN, TRINARY].into_iter().find(|&known| known == name) {
            sets.set(import, known);
            is_used = true;
        }
    }
    let has_ballot = program.has_extension(BALLOT);
    program.remove_extensions(&[BALLOT, GCN, TRINARY]);
    if !is_used && !has_ballot {
        return Ok(());
    }

    let mut needs_groups = !has_ballot || program.has_capability(Capability::Kernel);
    let mut glsl = None;
    let mut needs = BTreeSet::new();
    rewrite_code(program, |code, inst| {
        let op = code.program[inst].op;
        if let Some(&(_, new)) = REDUCTIONS.iter().find(|(old, _)| has_ballot && old.contains(&op))
        {
            needs.insert(Capability::GroupNonUniformArithmetic);
            code.program[inst].op = new;
        }
        needs_groups |= matches!(op, Op::GroupAll | Op::GroupAny | Op::GroupBroadcast);

        let set = code.program.find(inst, OpExtInst::SET).and_then(|set| sets.get(set));
        let Some(set) = set else { return Ok(Fate::Stays) };
        let glsl = *glsl.get_or_insert_with(|| code.program.import("GLSL.std.450"));
        let mut lowering = Lowering { code, glsl, needs: &mut needs };
        let Some(result) = lowering.lower(inst, set) else {
            return refuse(format!("the module has an unknown or malformed instruction of {set}"));
        };
        code.program.set_names(result, code.program.names(inst));
        code.program[result].decorations = code.program[inst].decorations;
        code.program.replace(inst, result);
        Ok(Fate::Goes)
    })?;

    for capability in needs {
        program.require_capability(capability);
        if capability == Capability::ShaderClockKHR {
            program.require_extension("SPV_KHR_shader_clock");
        } else {
            // Subgroup operations came with SPIR-V 1.3.
            program.header.version = program.header.version.max(Version::V1_3);
        }
    }
    program.retain_preamble(|_, inst| !sets.contains(inst));
    if !needs_groups {
        program.remove_capability(Capability::Groups);
    }
    Ok(())
}

struct Lowering<'c, 'p> {
    code: &'c mut Emitter<'p>,
    /// The import of GLSL.std.450.
    glsl: Id,
    needs: &'c mut BTreeSet<Capability>,
}

impl Lowering<'_, '_> {
    /// Writes what replaces an extended instruction, and gives its last instruction.
    fn lower(&mut self, inst: Id, set: &str) -> Option<Id> {
        let program = &mut *self.code.program;
        let ty = program[inst].ty;
        let number = program.get(inst, OpExtInst::INSTRUCTION);
        let operands: Ids = program.ids(inst).skip(1).collect();

        Some(match (set, &operands[..]) {
            (TRINARY, &[x, y, z]) => self.trinary(Trinary(number), ty, [x, y, z])?,
            (GCN, []) if Gcn(number) == Gcn::TimeAMD => {
                self.needs.insert(Capability::ShaderClockKHR);
                let scope = program.uint_constant(Scope::Subgroup.0);
                self.code.emit(Op::ReadClockKHR, ty, &[scope])
            }
            (GCN, &[point]) if Gcn(number) == Gcn::CubeFaceIndexAMD => {
                cube::face_index(self, point)
            }
            (GCN, &[point]) if Gcn(number) == Gcn::CubeFaceCoordAMD => {
                cube::face_coordinates(self, point, ty)
            }
            (BALLOT, _) => self.ballot(Ballot(number), ty, &operands)?,
            _ => return None,
        })
    }

    fn trinary(&mut self, op: Trinary, ty: Id, [x, y, z]: [Id; 3]) -> Option<Id> {
        let row = op.0.checked_sub(Trinary::FMin3AMD.0)? as usize;
        let limits = LIMITS[row % 3];
        let function = *limits.get(row / 3)?;
        let [min, max, clamp] = limits;
        if function != clamp {
            let first = self.code.glsl(self.glsl, function, ty, &[x, y]);
            return Some(self.code.glsl(self.glsl, function, ty, &[first, z]));
        }
        let [low, high] = [min, max].map(|op| self.code.glsl(self.glsl, op, ty, &[y, z]));
        Some(self.code.glsl(self.glsl, clamp, ty, &[x, low, high]))
    }

    fn ballot(&mut self, op: Ballot, ty: Id, operands: &[Id]) -> Option<Id> {
        self.needs.insert(Capability::GroupNonUniformBallot);
        let uint = self.code.program.unsigned_type(32);
        let mask_type = self.code.program.vector_type(uint, 4);

        if let (Ballot::MbcntAMD, &[mask]) = (op, operands) {
            let zero = self.code.program.uint_constant(0);
            let parts = if width_of(self.code.program, mask) == 64 {
                let pair = self.code.program.vector_type(uint, 2);
                vec![self.code.emit(Op::Bitcast, pair, &[mask]), zero, zero]
            } else {
                vec![mask, zero, zero, zero]
            };
            let wide = self.code.emit(Op::CompositeConstruct, mask_type, &parts);
            return Some(self.count_below(wide));
        }

        // This needs no built-in variable, whose decorations would differ between stages.
        let everyone = self.code.program.splat(mask_type, u32::MAX.into())?;
        let own = self.count_below(everyone);
        match (op, operands) {
            (Ballot::WriteInvocationAMD, &[input, written, index]) => {
                let is_meant = self.test(Op::IEqual, own, index);
                Some(self.select(is_meant, written, input))
            }
            (Ballot::SwizzleInvocationsAMD, &[data, offsets]) => {
                let three = self.code.program.uint_constant(3);
                let place = self.code.emit(Op::BitwiseAnd, uint, &[own, three]);
                let first = self.code.emit(Op::BitwiseXor, uint, &[own, place]);
                let offset = self.code.emit(Op::VectorExtractDynamic, uint, &[offsets, place]);
                let source = self.code.emit(Op::IAdd, uint, &[first, offset]);
                Some(self.shuffle_or_zero(data, source, ty, mask_type))
            }
            (Ballot::SwizzleInvocationsMaskedAMD, &[data, masks]) => {
                let [and, or, xor] = [0, 1, 2].map(|index| self.code.extract(masks, index));
                // The masks have five bits, and the others say which group of 32 it is.
                let group = self.code.program.uint_constant(!31);
                let kept = self.code.emit(Op::BitwiseOr, uint, &[and, group]);
                let steps = [(Op::BitwiseAnd, kept), (Op::BitwiseOr, or), (Op::BitwiseXor, xor)];
                let source = steps
                    .into_iter()
                    .fold(own, |index, (op, bits)| self.code.emit(op, uint, &[index, bits]));
                Some(self.shuffle_or_zero(data, source, ty, mask_type))
            }
            _ => None,
        }
    }

    /// How many bits of a mask belong to invocations before this one.
    fn count_below(&mut self, mask: Id) -> Id {
        let uint = self.code.program.unsigned_type(32);
        let scope = self.code.program.uint_constant(Scope::Subgroup.0);
        let args = [scope.into(), Arg::Word(GroupOperation::ExclusiveScan.0), mask.into()];
        self.code.emit_args(Op::GroupNonUniformBallotBitCount, uint, &args)
    }

    /// The value that another invocation has, or zero if that is not active.
    fn shuffle_or_zero(&mut self, data: Id, source: Id, ty: Id, mask_type: Id) -> Id {
        let program = &mut *self.code.program;
        self.needs.insert(Capability::GroupNonUniformShuffle);
        let scope = program.uint_constant(Scope::Subgroup.0);
        let always = program.bool_constant(true);
        let zero = program.intern(Op::ConstantNull, ty, &[]);
        let boolean = program.bool_type();

        let active = self.code.emit(Op::GroupNonUniformBallot, mask_type, &[scope, always]);
        let is_active =
            self.code.emit(Op::GroupNonUniformBallotBitExtract, boolean, &[scope, active, source]);
        let shuffled = self.code.emit(Op::GroupNonUniformShuffle, ty, &[scope, data, source]);
        self.select(is_active, shuffled, zero)
    }

    fn test(&mut self, op: Op, a: Id, b: Id) -> Id {
        let boolean = self.code.program.bool_type();
        self.code.emit(op, boolean, &[a, b])
    }

    /// Before SPIR-V 1.4, a selection of vectors needs a condition for each component.
    fn select(&mut self, mut condition: Id, if_true: Id, if_false: Id) -> Id {
        let program = &mut *self.code.program;
        let length = program.vector_length(if_true);
        if (2..=16).contains(&length) {
            let ty = program.vector_type(program[condition].ty, length);
            condition =
                self.code.emit(Op::CompositeConstruct, ty, &vec![condition; length as usize]);
        }
        self.code.emit(Op::Select, self.code.program[if_true].ty, &[condition, if_true, if_false])
    }
}
