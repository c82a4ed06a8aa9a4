//! What the stages of a Vulkan pipeline need together.

mod blocks;
mod error;
mod layout;
mod locations;
mod report;
mod vulkan;

pub use error::{MAX_STAGES, PipelineError};
pub use vulkan::{StageFlags, VertexFormat};

use crate::interface::{EntryPoint, Reflection, SpecializationConstant, Variable, VariableKind};

/// The merged interface of several stages. `Display` prints it as tables.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Pipeline {
    /// In the order in which they were given.
    pub modules: Vec<PipelineModule>,
    /// Each entry point of each module.
    pub stages: Vec<PipelineStage>,
    /// The sets that have a binding, in order.
    pub sets: Vec<SetLayout>,
    /// In order of offset. No stage is in two of them.
    pub push_constant_ranges: Vec<PushConstantRange>,
    /// In order of location.
    pub vertex_attributes: Vec<VertexAttribute>,
    /// In order of the number by which the client sets them.
    pub specialization_constants: Vec<PipelineConstant>,
}

/// A module of a pipeline.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PipelineModule {
    /// What errors and reports call it, such as the name of its file.
    pub name: String,
    /// Its own interface.
    pub reflection: Reflection,
}

/// An entry point of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PipelineStage {
    /// A position in [`Pipeline::modules`].
    pub module: usize,
    /// Its name, stage and workgroup size.
    pub entry_point: EntryPoint,
}

/// A variable of one of the modules, which [`Pipeline::variable`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Declaration {
    /// A position in [`Pipeline::modules`].
    pub module: usize,
    /// A position in that module's [`Reflection::variables`].
    pub variable: usize,
}

/// What a `VkDescriptorSetLayout` is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SetLayout {
    /// Its number.
    pub set: u32,
    /// In order of their numbers.
    pub bindings: Vec<LayoutBinding>,
}

/// A `VkDescriptorSetLayoutBinding`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LayoutBinding {
    /// Its number.
    pub binding: u32,
    /// The type of its descriptors.
    pub kind: VariableKind,
    /// The most descriptors that a stage declares. `None` for a runtime array, whose length the
    /// client chooses.
    pub count: Option<u32>,
    /// The stages that declare it.
    pub stages: StageFlags,
    /// The variables that are bound to it. There is at least one, and the first has the count.
    pub declarations: Vec<Declaration>,
}

/// A `VkPushConstantRange`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PushConstantRange {
    /// The stages whose members span exactly this range.
    pub stages: StageFlags,
    /// In bytes, a multiple of 4.
    pub offset: u32,
    /// In bytes, a multiple of 4.
    pub size: u32,
    /// The blocks of those stages.
    pub declarations: Vec<Declaration>,
}

/// An input of the vertex stage. A matrix or an array gives one for each column or element.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct VertexAttribute {
    /// Its location.
    pub location: u32,
    /// The format that holds the shader's type without conversion.
    pub format: VertexFormat,
    /// The variable that it is, or is a part of.
    pub declaration: Declaration,
}

/// A specialization constant, once for all stages that declare it with one name, type and default.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PipelineConstant {
    /// As the first of those stages declares it.
    pub constant: SpecializationConstant,
    /// The stages that declare it.
    pub stages: StageFlags,
}

/// A variable, with the stages that see it.
#[derive(Clone, Copy)]
struct Seen<'a> {
    declaration: Declaration,
    module: &'a PipelineModule,
    variable: &'a Variable,
    stages: StageFlags,
}

impl Pipeline {
    /// Merges modules, each with the name that errors give it. Their order does not matter.
    ///
    /// # Errors
    ///
    /// Two stages disagree on a binding, a block or a location, or are the same graphics stage.
    pub fn new<N: Into<String>>(
        modules: impl IntoIterator<Item = (N, Reflection)>,
    ) -> Result<Pipeline, PipelineError> {
        let mut pipeline = Pipeline::default();
        for (module, (name, reflection)) in modules.into_iter().enumerate() {
            for entry_point in reflection.entry_points.iter().cloned() {
                pipeline.stages.push(PipelineStage { module, entry_point });
            }
            pipeline.modules.push(PipelineModule { name: name.into(), reflection });
        }
        pipeline.check_stages()?;

        let variables = pipeline.variables();
        let sets = layout::sets(&variables)?;
        let push_constant_ranges = layout::push_constant_ranges(&variables)?;
        locations::check(&pipeline, &variables)?;
        let vertex_attributes = locations::vertex_attributes(&variables)?;
        let specialization_constants = layout::constants(&pipeline.modules);
        Ok(Pipeline {
            sets,
            push_constant_ranges,
            vertex_attributes,
            specialization_constants,
            ..pipeline
        })
    }

    /// The variable that a declaration of this pipeline stands for.
    pub fn variable(&self, declaration: Declaration) -> &Variable {
        &self.modules[declaration.module].reflection.variables[declaration.variable]
    }

    /// The name of a variable, or else of its block. It is empty if the module gives neither.
    pub fn name(&self, declaration: Declaration) -> &str {
        self.modules[declaration.module].name_of(self.variable(declaration))
    }

    fn check_stages(&self) -> Result<(), PipelineError> {
        if let Some(extra) = self.stages.get(MAX_STAGES) {
            let message = format!("a pipeline has more stages than the limit of {MAX_STAGES}");
            return Err(PipelineError::alone(&self.modules[extra.module], &message));
        }
        if let Some(empty) = self.modules.iter().find(|module| module.stages().is_empty()) {
            return Err(PipelineError::alone(empty, "it has no entry point of a Vulkan stage"));
        }

        // Compute and ray tracing stages pass nothing on, so any number can share a layout.
        for model in locations::GRAPHICS_STAGES {
            let flag = StageFlags::of(model);
            let mut same = self.stages.iter().filter(|stage| stage.flag() == flag);
            if let (Some(first), Some(second)) = (same.next(), same.next()) {
                let modules = [first, second].map(|stage| &self.modules[stage.module]);
                return Err(PipelineError::same_stage(modules, flag));
            }
        }
        Ok(())
    }

    /// Every variable. It belongs to the stages that use it, or if none does, to all of its module.
    fn variables(&self) -> Vec<Seen<'_>> {
        let mut all = Vec::new();
        for (position, module) in self.modules.iter().enumerate() {
            let own_stages = module.stages();
            let entry_points = &module.reflection.entry_points;
            for (index, variable) in module.reflection.variables.iter().enumerate() {
                let users = variable.used_by.iter().filter_map(|&entry| entry_points.get(entry));
                let users: StageFlags = users.map(|entry| StageFlags::of(entry.model)).collect();
                all.push(Seen {
                    declaration: Declaration { module: position, variable: index },
                    module,
                    variable,
                    stages: if users.is_empty() { own_stages } else { users },
                });
            }
        }
        all
    }
}

impl PipelineModule {
    fn stages(&self) -> StageFlags {
        self.reflection.entry_points.iter().map(|entry| StageFlags::of(entry.model)).collect()
    }

    fn name_of<'a>(&'a self, variable: &'a Variable) -> &'a str {
        match self.reflection.structure(&variable.ty) {
            Some(block) if variable.name.is_empty() => &block.name,
            _ => &variable.name,
        }
    }
}

impl PipelineStage {
    /// Its bit of `VkShaderStageFlags`.
    pub fn flag(&self) -> StageFlags {
        StageFlags::of(self.entry_point.model)
    }
}

impl Seen<'_> {
    fn is_used(&self) -> bool {
        !self.variable.used_by.is_empty()
    }
}
