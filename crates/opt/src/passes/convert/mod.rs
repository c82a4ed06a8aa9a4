//! The passes that adapt a module to a device or an API, and their flags on the command line.
//!
//! A new one is a file beside this one, and here a variant of [`Conversion`], an arm of
//! `Conversion::run` and a row of [`FLAGS`].

mod amd;
mod bindings;
mod code;
mod combine_samplers;
mod descriptors;
mod dynamic_indices;
mod flatten;
mod interface;
mod masks;
mod members;
mod memory_model;
mod packing;
mod paths;
mod precision;
mod robust;
mod sharing;
mod split_samplers;
mod stages;
mod untyped;
mod variables;
mod webgpu;

use super::{Job, Pass, PassAction, PassFlag};
use crate::error::Result;
use crate::ir::Program;
use crate::settings::Preserve;
pub use descriptors::Aggregates;
pub use interface::{Components, LiveInputs, live_inputs};
pub use packing::Packing;
pub use webgpu::WebGpuStep;

/// A pass that adapts a module, as opposed to optimizing it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conversion {
    /// Makes an image and a sampler of each combined image sampler. Both keep its binding.
    SplitSamplers,
    /// Makes combined image samplers of the images that have one of these sets and bindings.
    CombineSamplers(Vec<(u32, u32)>),
    /// Raises bindings until no entry point uses one twice.
    ResolveBindingConflicts,
    /// Moves the resources of one descriptor set to another.
    SwitchDescriptorSet {
        /// The set that they are in.
        from: u32,
        /// The set that they move to.
        to: u32,
    },
    /// Gives each resource in an array or a structure a variable and a binding of its own.
    SplitDescriptors(Aggregates),
    /// Gives each array of arrays of resources one dimension.
    FlattenDescriptorArrays,
    /// Replaces each variable index into an array of resources with a switch.
    SwitchOverDescriptors,
    /// Marks each operation on 32-bit floats as `RelaxedPrecision`.
    RelaxFloats,
    /// Computes in 16-bit floats what is `RelaxedPrecision`, and removes that decoration.
    RelaxedToHalf,
    /// Clamps each index of each access chain.
    RobustAccess,
    /// Changes the memory model from GLSL450 to Vulkan's.
    UpgradeMemoryModel,
    /// Makes the built-ins volatile whose value can change while a shader runs.
    SpreadVolatile,
    /// Replaces three extensions of AMD with instructions that other vendors have too.
    AmdToKhronos,
    /// Replaces the instructions that the stage of a module does not have with constants.
    ReplaceInvalidOpcodes,
    /// Gives every entry point maximal reconvergence, or takes it from all.
    MaximalReconvergence(bool),
    /// Removes the members of structures that nothing uses.
    DeadMembers,
    /// Cuts the unused end off the arrays and structures among some inputs or outputs.
    DeadComponents(Components),
    /// Removes the stores to the outputs that the next stage does not read.
    DeadOutputStores(LiveInputs),
    /// Gives each scalar or vector in an array or a matrix among the inputs and outputs a variable
    /// of its own.
    SplitInterface,
    /// Makes the pointers into buffers and push constants untyped.
    UntypedPointers,
    /// Gives the members of the structure with this name the lowest offsets that a rule allows.
    PackStructure(String, Packing),
    /// One step of the compiler's target `webgpu`, for the modules that the compiler writes.
    WebGpu(WebGpuStep),
}

impl Conversion {
    pub(crate) fn run(&self, job: &mut Job) -> Result<()> {
        use Conversion::*;
        // In such a module, what an instruction means depends on its neighbours. So no member may
        // go, and only notes and modes may be added.
        if !job.is_positional {
            return self.convert(&mut job.program, job.preserve);
        }
        if matches!(self, DeadMembers | DeadComponents(_)) {
            return Ok(());
        }
        let size = |program: &Program| program.all().count() - program.preamble.len();
        let before = size(&job.program);
        self.convert(&mut job.program, job.preserve)?;
        if size(&job.program) != before {
            let module = "a module with LongCompositesINTEL or SpecConditionalINTEL";
            return code::refuse(format!("instructions cannot be added to {module}"));
        }
        Ok(())
    }

    fn convert(&self, program: &mut Program, preserve: Preserve) -> Result<()> {
        use Conversion::*;
        match *self {
            ResolveBindingConflicts => bindings::resolve_conflicts(program)?,
            SwitchDescriptorSet { from, to } => bindings::switch_set(program, from, to),
            MaximalReconvergence(is_wanted) => {
                stages::set_maximal_reconvergence(program, is_wanted)
            }
            RelaxFloats => precision::relax(program),
            SpreadVolatile => stages::spread_volatile(program),
            SplitSamplers => split_samplers::run(program)?,
            CombineSamplers(ref places) => combine_samplers::run(program, places)?,
            SplitDescriptors(which) => descriptors::run(program, which, preserve.bindings)?,
            FlattenDescriptorArrays => flatten::run(program)?,
            SwitchOverDescriptors => dynamic_indices::run(program)?,
            RelaxedToHalf => precision::convert_to_half(program)?,
            RobustAccess => robust::run(program)?,
            UpgradeMemoryModel => memory_model::run(program)?,
            AmdToKhronos => amd::run(program)?,
            ReplaceInvalidOpcodes => stages::replace_invalid_opcodes(program)?,
            DeadMembers => members::run(program),
            DeadComponents(which) => interface::shorten(program, which),
            DeadOutputStores(ref live) => interface::remove_stores(program, live)?,
            SplitInterface => interface::split(program)?,
            WebGpu(step) => webgpu::run(program, step)?,
            UntypedPointers => untyped::run(program),
            PackStructure(ref name, rule) => packing::run(program, name, rule)?,
        }
        Ok(())
    }

    /// Why a valid module may be invalid after this conversion, through no fault of the optimizer.
    pub(crate) fn risk(&self) -> Option<&'static str> {
        Some(match self {
            Conversion::UpgradeMemoryModel | Conversion::AmdToKhronos => {
                "the input is valid, but the target may lack what the conversion needs"
            }
            Conversion::MaximalReconvergence(true) => {
                "the input is valid, but not with maximal reconvergence"
            }
            Conversion::PackStructure(..) => "the input is valid, but not with this packing",
            _ => return None,
        })
    }
}

/// Two numbers with a colon between them.
fn parse_pair(text: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(':')?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

fn parse_places(text: &str) -> Option<Pass> {
    let places: Vec<_> = text.split_whitespace().map(parse_pair).collect::<Option<_>>()?;
    (!places.is_empty()).then_some(Pass::Convert(Conversion::CombineSamplers(places)))
}

fn parse_switch(text: &str) -> Option<Pass> {
    let (from, to) = parse_pair(text)?;
    Some(Pass::Convert(Conversion::SwitchDescriptorSet { from, to }))
}

fn parse_reconvergence(text: &str) -> Option<Pass> {
    let is_known = matches!(text, "add" | "remove");
    is_known.then(|| Pass::Convert(Conversion::MaximalReconvergence(text == "add")))
}

fn parse_packing(text: &str) -> Option<Pass> {
    let (name, rule) = text.rsplit_once(':')?;
    Some(Pass::Convert(Conversion::PackStructure(name.into(), Packing::named(rule)?)))
}

/// The row of a flag that takes no value.
macro_rules! plain {
    ($usage:literal, $help:literal, $($conversion:tt)+) => {
        PassFlag {
            usage: $usage,
            help: $help,
            action: PassAction::Add(&[Pass::Convert(Conversion::$($conversion)+)]),
        }
    };
}

const fn valued(
    usage: &'static str,
    help: &'static str,
    parse: fn(&str) -> Option<Pass>,
    expected: &'static str,
) -> PassFlag {
    PassFlag { usage, help, action: PassAction::Parse(parse, expected) }
}

/// The flags that name a conversion, in the order of the help.
#[rustfmt::skip]
pub const FLAGS: &[PassFlag] = &[
    plain!("--split-combined-image-sampler", "Make an image and a sampler of each", SplitSamplers),
    valued("--convert-to-sampled-image LIST", "Combine the images at \"SET:BINDING ...\"",
        parse_places, "sets and bindings such as `0:1 2:3`"),
    plain!("--resolve-binding-conflicts", "Raise bindings until none is used twice",
        ResolveBindingConflicts),
    valued("--switch-descriptorset FROM:TO", "Move the resources of one set to another",
        parse_switch, "two sets such as `0:3`"),
    plain!("--descriptor-scalar-replacement", "Give each resource a binding of its own",
        SplitDescriptors(Aggregates::All)),
    plain!("--descriptor-array-scalar-replacement", "The same, for arrays only",
        SplitDescriptors(Aggregates::Arrays)),
    plain!("--descriptor-composite-scalar-replacement", "The same, for structures only",
        SplitDescriptors(Aggregates::Structures)),
    plain!("--legalize-multidim-array", "Give arrays of resources one dimension",
        FlattenDescriptorArrays),
    plain!("--replace-desc-array-access-using-var-index", "Index resources only with constants",
        SwitchOverDescriptors),
    plain!("--relax-float-ops", "Mark operations on floats RelaxedPrecision", RelaxFloats),
    plain!("--convert-relaxed-to-half", "Compute RelaxedPrecision in 16 bits", RelaxedToHalf),
    plain!("--graphics-robust-access", "Clamp every index", RobustAccess),
    plain!("--upgrade-memory-model", "Change to the Vulkan memory model", UpgradeMemoryModel),
    plain!("--spread-volatile-semantics", "Make changing built-ins volatile", SpreadVolatile),
    plain!("--convert-to-untyped", "Make the pointers into buffers untyped", UntypedPointers),
    plain!("--amd-ext-to-khr", "Replace AMD's extensions", AmdToKhronos),
    plain!("--replace-invalid-opcode", "Replace what the stage does not have",
        ReplaceInvalidOpcodes),
    valued("--modify-maximal-reconvergence add|remove", "Change that mode of each entry point",
        parse_reconvergence, "`add` or `remove`"),
    plain!("--eliminate-dead-members", "Remove unused members of structures", DeadMembers),
    plain!("--eliminate-dead-input-components", "Shorten a vertex shader's input arrays",
        DeadComponents(Components::VertexInputs)),
    valued("--struct-packing NAME:RULE", "Assign a structure's offsets anew",
        parse_packing, "a name and a rule such as `Lights:std430`"),
];
