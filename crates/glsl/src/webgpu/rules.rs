//! Finds where a module uses what WebGPU lacks.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_analysis::{Decorations, Type};
use spirant_spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, GLSLstd450 as Glsl, Id,
    Instruction, Module, Op, StorageClass, WEBGPU_SAMPLER_OFFSET,
};

use super::features::{self, Feature, is_float};
use crate::ir::Key;

pub struct Finding {
    pub feature: Feature,
    /// The global that is to blame, or else `Id(0)`.
    pub variable: Id,
    /// The index of the first instruction in a function that is to blame.
    pub instruction: Option<usize>,
    /// The layout of the whole shader that may be to blame: one of these keys, with this value.
    pub layout: Option<(&'static [Key], u32)>,
}

pub struct Finder<'m> {
    pub module: &'m Module<'m>,
    decorations: Decorations<'m>,
    /// What each type, constant and variable needs, itself or through its parts.
    needs: FxHashMap<Id, Feature>,
    findings: Vec<Finding>,
}

/// One for each feature that is lacking.
pub fn findings(module: &Module<'_>) -> Vec<Finding> {
    let Ok(decorations) = Decorations::read(module) else { return Vec::new() };
    let mut finder =
        Finder { module, decorations, needs: FxHashMap::default(), findings: Vec::new() };
    let with = |op: Op| module.declarations().filter(move |own| own.op() == op);
    let stages = with(Op::EntryPoint).map(|entry| ExecutionModel(entry.word(1)));
    if let Some(feature) = stages.filter_map(features::of_stage).next() {
        finder.lacks(feature, Id(0), None);
        return finder.findings;
    }

    for declaration in module.declarations() {
        finder.declare(declaration);
    }
    finder.check_bindings();
    for instruction in module.instructions().skip(module.declarations().count()) {
        if let Some(feature) = finder.of_code(instruction) {
            finder.lacks(feature, Id(0), Some(instruction.index()));
        }
    }
    for mode in with(Op::ExecutionMode).map(|own| ExecutionMode(own.word(2))) {
        if let Some(feature) = features::of_mode(mode) {
            finder.lacks(feature, Id(0), None).layout = Some((&Key::MODES, mode.0));
        }
    }

    // Whatever has no rule of its own shows in a capability.
    let mut capabilities = with(Op::Capability).map(|own| Capability(own.word(1)));
    if finder.findings.is_empty()
        && let Some(capability) = capabilities.find(|&own| !features::has_capability(own))
    {
        finder.lacks(format!("the capability {capability}"), Id(0), None);
    }
    finder.check_sizes();
    finder.check_coherence();
    finder.findings
}

impl<'m> Finder<'m> {
    /// Notes a feature, and gives the one finding that it has.
    fn lacks(
        &mut self,
        feature: Feature,
        variable: Id,
        instruction: Option<usize>,
    ) -> &mut Finding {
        let known = self.findings.iter().position(|known| known.feature == feature);
        let index = known.unwrap_or_else(|| {
            self.findings.push(Finding { feature, variable, instruction, layout: None });
            self.findings.len() - 1
        });
        let finding = &mut self.findings[index];
        finding.instruction = finding.instruction.or(instruction);
        finding
    }

    pub fn ids(&self, instruction: Instruction<'_>) -> Vec<Id> {
        let mut ids = Vec::new();
        // The compiler's own instructions have the operands of their opcodes.
        let _ = self.module.for_each_id(instruction, |_, id| ids.push(id));
        ids.extend(instruction.result_type());
        ids
    }

    fn inherited(&self, instruction: Instruction<'_>) -> Option<Feature> {
        self.ids(instruction).iter().find_map(|id| self.needs.get(id)).cloned()
    }

    pub fn ty(&self, id: Id) -> Type<'m> {
        Type::named(self.module, id)
    }

    pub fn type_of(&self, value: Id) -> Type<'m> {
        self.ty(self.module.type_of(value).unwrap_or_default())
    }

    fn declare(&mut self, declaration: Instruction<'m>) {
        let Some(id) = declaration.result_id() else { return };
        let is_variable = matches!(declaration.op(), Op::Variable | Op::UntypedVariableKHR);

        // A member that is a built-in counts only where it is used.
        let notes = self.decorations.of(id).iter();
        let mut notes =
            notes.filter(|note| note.member.is_none() || note.kind != Decoration::BuiltIn);
        let needed = notes
            .find_map(|note| features::of_decoration(note.kind, note.value()))
            .or_else(|| features::of_type(Type::declared_by(declaration)))
            .or_else(|| self.inherited(declaration))
            .or_else(|| self.of_variable(declaration).filter(|_| is_variable).map(Into::into));

        let Some(feature) = needed else { return };
        if is_variable && self.decorations.built_in(id) != Some(BuiltIn::PointSize) {
            self.lacks(feature.clone(), id, None);
        }
        self.needs.insert(id, feature);
    }

    fn of_variable(&self, variable: Instruction<'_>) -> Option<&'static str> {
        let held = self.ty(variable.result_type()?).pointee()?;
        let is_array = |ty: Type<'_>| matches!(ty, Type::Array { .. } | Type::RuntimeArray { .. });
        match StorageClass(variable.word(3)) {
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer => {
                is_array(self.ty(held)).then_some("arrays of resources")
            }
            StorageClass::Output => {
                let is_mask =
                    self.decorations.built_in(variable.id(2)) == Some(BuiltIn::SampleMask);
                is_mask.then_some("`gl_SampleMask` in SPIR-V")
            }
            StorageClass::PushConstant => {
                let mut seen = FxHashSet::default();
                let mut pending = vec![held];
                while let Some(id) = pending.pop() {
                    if is_array(self.ty(id))
                        || self.decorations.has_anywhere(id, Decoration::RowMajor)
                    {
                        return Some("arrays and row-major matrices in push constants");
                    }
                    let members = self.ty(id).members().iter().map(|&member| Id(member));
                    pending.extend(members.filter(|&member| seen.insert(member)));
                }
                None
            }
            _ => None,
        }
    }

    /// Each resource needs a binding of its own, and so does the sampler of a combined one.
    fn check_bindings(&mut self) {
        let mut taken = FxHashSet::default();
        for variable in self.module.declarations().filter(|own| own.op() == Op::Variable) {
            let id = variable.id(2);
            let Some(binding) = self.decorations.value(id, Decoration::Binding) else { continue };
            let set = self.decorations.value(id, Decoration::DescriptorSet).unwrap_or(0);
            let held = self.type_of(id).pointee().unwrap_or_default();
            let is_combined = matches!(self.ty(held), Type::SampledImage { .. });

            let sampler = is_combined.then(|| binding.saturating_add(WEBGPU_SAMPLER_OFFSET));
            for binding in [binding].into_iter().chain(sampler) {
                if !taken.insert((set, binding)) && self.findings.is_empty() {
                    let feature =
                        format!("resources that share a binding (set {set}, binding {binding})");
                    self.lacks(feature, id, None);
                }
            }
        }
    }

    fn of_code(&self, instruction: Instruction<'_>) -> Option<Feature> {
        let op = instruction.op();
        let name = op.name().unwrap_or_default();
        if let Some((_, feature)) =
            features::INSTRUCTIONS.iter().find(|row| name.starts_with(row.0))
        {
            return Some((*feature).into());
        }
        if op == Op::Store && self.built_in_at(instruction.id(1)) == Some(BuiltIn::PointSize) {
            let is_one = self.constant(instruction.id(2)) == Some(1.0_f32.to_bits());
            return features::of_built_in(BuiltIn::PointSize).filter(|_| !is_one);
        }

        let own = match op {
            _ if self.reads_layer_count(instruction) => {
                Some("the number of layers in SPIR-V".into())
            }
            Op::AccessChain => {
                let built_in = self.built_in_at(instruction.id(2));
                built_in.filter(|&own| own != BuiltIn::PointSize).and_then(features::of_built_in)
            }
            Op::ExtInst => self.of_extended(instruction).map(Into::into),
            _ if name.starts_with("OpImage") => self.of_lookup(instruction, name).map(Into::into),
            _ if name.starts_with("OpAtomic") => self.of_atomic(instruction).map(Into::into),
            _ => None,
        };
        own.or_else(|| self.inherited(instruction)).or_else(|| {
            let grammar = self.module.grammar().instruction(op.0)?;
            let choices: Vec<Capability> =
                grammar.availability().capabilities().iter().map(|&own| Capability(own)).collect();
            let is_lacking =
                !choices.is_empty() && !choices.iter().copied().any(features::has_capability);
            is_lacking.then(|| format!("the instruction {name}"))
        })
    }

    pub fn constant(&self, id: Id) -> Option<u32> {
        self.module.def(id).filter(|own| own.op() == Op::Constant).map(|own| own.word(3))
    }

    /// The built-in that a variable is, or that an access chain picks from a block of them.
    fn built_in_at(&self, pointer: Id) -> Option<BuiltIn> {
        let chain = self.module.def(pointer).filter(|own| own.op() == Op::AccessChain);
        let Some(chain) = chain else { return self.decorations.built_in(pointer) };
        let block = self.type_of(chain.id(3)).pointee()?;
        let member = self.constant(chain.id(4))?;
        self.decorations.member_value(block, member, Decoration::BuiltIn).map(BuiltIn)
    }

    fn of_extended(&self, instruction: Instruction<'_>) -> Option<&'static str> {
        match self.module.def(instruction.id(3))?.string(2).as_str() {
            "GLSL.std.450" => matches!(
                Glsl(instruction.word(4)),
                Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset
            )
            .then_some("the `interpolateAt` functions"),
            "NonSemantic.DebugPrintf" => Some("`debugPrintfEXT`"),
            set if set.starts_with("NonSemantic.") => None,
            _ => Some("the instructions of vendors"),
        }
    }

    fn of_atomic(&self, instruction: Instruction<'_>) -> Option<&'static str> {
        let pointer = instruction.id(if instruction.op() == Op::AtomicStore { 1 } else { 3 });
        if is_float(self.ty(self.type_of(pointer).pointee()?)) {
            return Some("atomic operations on floats");
        }

        // The type that holds the number is the one before the last index.
        let chain = self.module.def(pointer).filter(|own| own.op() == Op::AccessChain)?;
        let (_, leading) = chain.words().get(4..)?.split_last()?;
        let mut holder = self.type_of(chain.id(3)).pointee()?;
        for &index in leading {
            holder = self.ty(holder).part(self.constant(Id(index)).unwrap_or(0))?;
        }
        matches!(self.ty(holder), Type::Vector { .. }).then_some("atomic operations on vectors")
    }

    /// naga reads no array or workgroup whose size can be specialized.
    fn check_sizes(&mut self) {
        let declarations: Vec<_> = self.module.declarations().collect();
        let mut fixed = FxHashSet::default();
        let mut constants = Vec::new();
        // A declaration follows its operands, so going backwards meets each use first.
        for declaration in declarations.into_iter().rev() {
            let Some(id) = declaration.result_id() else { continue };
            if declaration.op() == Op::TypeArray
                || self.decorations.built_in(id) == Some(BuiltIn::WorkgroupSize)
                || fixed.contains(&id)
            {
                fixed.extend(self.ids(declaration));
                constants
                    .extend(self.decorations.value(id, Decoration::SpecId).map(|own| (own, id)));
            }
        }
        for (number, id) in constants.into_iter().rev() {
            let feature =
                format!("sizes that are specialized, as by the constant with id {number}");
            self.lacks(feature, id, None).layout = Some((&Key::LOCAL_SIZE_ID, number));
        }
    }

    fn check_coherence(&mut self) {
        for variable in self.module.declarations().filter(|own| own.op() == Op::Variable) {
            let id = variable.id(2);
            let held = self.type_of(id).pointee().unwrap_or_default();
            let has =
                |kind| self.decorations.has(id, kind) || self.decorations.has_anywhere(held, kind);
            if has(Decoration::Coherent) || has(Decoration::Volatile) {
                self.lacks("`coherent` and `volatile`".into(), id, None);
            }
        }
    }
}
