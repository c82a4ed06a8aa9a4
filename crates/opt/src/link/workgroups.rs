//! Gives each entry point its own workgroup size.
//!
//! A constant that is the built-in `WorkgroupSize` overrides the modes of every entry point in its
//! module. It stays only if all entry points have the same one, and otherwise becomes a mode.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_analysis::Constant;
use spirant_spirv::file_facts::{LOCAL_SIZE_IDS, LOCAL_SIZES};
use spirant_spirv::{BuiltIn, Decoration, ExecutionMode, Op, Version};

use super::files::Files;
use super::modes;
use super::shaders::Shader;
use super::unify::{Rules, unify};
use crate::error::Result;
use crate::ir::operands::{AnyExecutionMode, OpEntryPoint};
use crate::ir::{Arg, Id, NONE, Program, id_args};

/// One side of a workgroup.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    value: u32,
    /// Its `SpecId`, if it can be specialized.
    constant_id: Option<u32>,
}

type Size = [Side; 3];

fn is_fixed(size: &Size) -> bool {
    size.iter().all(|side| side.constant_id.is_none())
}

/// Merges the sizes that the files of each shader declare, and keeps the shaders from overriding
/// one another's.
pub fn settle(program: &mut Program, files: &Files, shaders: &mut [Shader]) -> Result<()> {
    // A kernel has this built-in as a variable, which overrides nothing.
    let is_built_in = |&inst: &Id| {
        program.storage(inst).is_none() && program.built_in(inst) == Some(BuiltIn::WorkgroupSize)
    };
    let constants: Vec<Id> = program.globals.iter().copied().filter(is_built_in).collect();
    let built_ins: FxHashMap<usize, Id> =
        constants.iter().map(|&inst| (files.index_of(inst), inst)).collect();
    let existing = modes::existing(program);
    let mut settler =
        Settler { program, files, built_ins, existing, replaced: FxHashSet::default() };

    // Each entry point, with the constant that is to override its modes or `NONE`.
    let mut overrides = Vec::new();
    for shader in shaders {
        if shader.entry_point != NONE && shader.stage.has_workgroups() {
            overrides.push((shader.entry_point, settler.merge(shader)?));
        }
    }

    let Some(&(_, first)) = overrides.first() else { return Ok(()) };
    for constant in constants {
        settler.program.remove_decoration(constant, Decoration::BuiltIn);
    }

    if first != NONE
        && overrides.iter().all(|&(_, size)| unify(settler.program, first, size, Rules::Spirv))
    {
        let size = settler.program.resolve(first);
        settler.program.set_decoration(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.0]);
    } else {
        for (entry_point, size) in overrides.into_iter().filter(|&(_, size)| size != NONE) {
            settler.turn_into_mode(entry_point, size)?;
        }
    }

    let Settler { program, replaced, .. } = settler;
    program.preamble.retain(|inst| !replaced.contains(inst));
    Ok(())
}

struct Settler<'a> {
    program: &'a mut Program,
    files: &'a Files,
    /// The built-in of each module that has one.
    built_ins: FxHashMap<usize, Id>,
    /// The instructions that give each function its modes.
    existing: FxHashMap<Id, Vec<Id>>,
    /// The modes that go.
    replaced: FxHashSet<Id>,
}

impl Settler<'_> {
    /// Applies what the libraries of a shader declare. Gives the constant that overrides its modes
    /// then, or `NONE`.
    fn merge(&mut self, shader: &mut Shader) -> Result<Id> {
        let files = self.files;
        let own_file = files.index_of(shader.entry_point);
        let own_built_in = self.built_ins.get(&own_file).copied();
        let own_size = match own_built_in {
            Some(constant) => self.size_of(constant),
            None => self.size_in_modes(shader),
        };

        // What a module of another compiler declares shows only in its instructions.
        let mut foreign = Vec::new();
        for &index in shader.files.iter().filter(|&&index| !files.list[index].has_facts()) {
            if index == own_file {
                foreign.push((shader.entry_point, own_size));
            } else if let Some(&constant) = self.built_ins.get(&index) {
                foreign.push((constant, self.size_of(constant)));
            }
        }

        // Such a module stays as it is, unless a library has something to say.
        let names = LOCAL_SIZES.iter().chain(&LOCAL_SIZE_IDS);
        let sources = names.filter_map(|name| shader.modes.number(name)).map(|(source, _)| source);
        let is_from_library = |source: Id| files.index_of(source) != own_file;
        if !files.list[own_file].has_facts()
            && !sources.chain(foreign.iter().map(|&(source, _)| source)).any(is_from_library)
        {
            return Ok(own_built_in.unwrap_or(NONE));
        }

        for (source, size) in foreign {
            let size = size.ok_or_else(|| {
                files.error(source, "its workgroup size cannot be compared with another".into())
            })?;
            add_layouts(files, shader, source, size)?;
        }

        let number = |name: &str| shader.modes.number(name).map(|(_, number)| number);
        let size = [0, 1, 2].map(|axis| Side {
            value: number(LOCAL_SIZES[axis]).unwrap_or(1),
            constant_id: number(LOCAL_SIZE_IDS[axis]),
        });
        let is_alone = shader.files.len() == 1;
        if is_alone
            || own_size == Some(size)
            || shader.modes.like(ExecutionMode::TileShadingRateQCOM).is_some()
        {
            return Ok(own_built_in.unwrap_or(NONE));
        }
        Ok(self.declare(shader.entry_point, size))
    }

    /// Writes a size as the compiler does. Gives the constant that is to be the built-in, or
    /// `NONE`.
    fn declare(&mut self, entry_point: Id, size: Size) -> Id {
        let is_specialized = !is_fixed(&size);
        if is_specialized && self.program.header.version >= Version::V1_6 {
            let sides = id_args(size.map(|side| self.constant(side)));
            self.set_mode(entry_point, ExecutionMode::LocalSizeId, &sides);
            return NONE;
        }
        self.set_literal_mode(entry_point, size);
        if !is_specialized {
            return NONE;
        }

        let sides = id_args(size.map(|side| self.constant(side)));
        let uint = self.program.unsigned_type(32);
        let ty = self.program.vector_type(uint, 3);
        self.program.add_global(Op::SpecConstantComposite, ty, &sides)
    }

    /// The constant of one side. An equal one that a module has already is merged with it later.
    fn constant(&mut self, side: Side) -> Id {
        let Some(id) = side.constant_id else { return self.program.uint_constant(side.value) };
        let uint = self.program.unsigned_type(32);
        let constant = self.program.add_global(Op::SpecConstant, uint, &[Arg::Word(side.value)]);
        self.program.set_decoration(constant, Decoration::SpecId, &[id]);
        constant
    }

    /// Gives an entry point a mode that says what the constant of its size says.
    fn turn_into_mode(&mut self, entry_point: Id, constant: Id) -> Result<()> {
        let is_listed =
            matches!(self.program.decode_constant(constant), Some(Constant::Composite(_)));
        if let Some(size) = self.size_of(constant).filter(is_fixed) {
            self.set_literal_mode(entry_point, size);
        } else if is_listed && self.program.header.version >= Version::V1_6 {
            // Before Vulkan 1.3, which brings SPIR-V 1.6, a device need not have this mode.
            let sides = id_args(self.program.ids(constant));
            self.set_mode(entry_point, ExecutionMode::LocalSizeId, &sides);
        } else {
            let name = self.program.text(entry_point, OpEntryPoint::NAME);
            let message = format!(
                "the specialized workgroup size of `{name}` would override that of every other \
                 entry point; SPIR-V 1.6 can keep them apart"
            );
            return Err(self.files.error(entry_point, message));
        }
        Ok(())
    }

    /// The instruction that gives a function its size.
    fn size_mode(&self, function: Id) -> Option<Id> {
        let is_size = |&inst: &Id| {
            let mode = self.program.get(inst, AnyExecutionMode::MODE);
            matches!(mode, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)
        };
        self.existing.get(&function)?.iter().copied().rfind(is_size)
    }

    fn set_literal_mode(&mut self, entry_point: Id, size: Size) {
        let sides = size.map(|side| Arg::Word(side.value));
        self.set_mode(entry_point, ExecutionMode::LocalSize, &sides);
    }

    fn set_mode(&mut self, entry_point: Id, mode: ExecutionMode, sides: &[Arg]) {
        let function = self.program.get(entry_point, OpEntryPoint::ENTRY_POINT);
        self.replaced.extend(self.size_mode(function));
        let inst = modes::add(self.program, function, mode, sides);
        self.existing.entry(function).or_default().push(inst);
    }

    fn size_in_modes(&self, shader: &Shader) -> Option<Size> {
        match self.size_mode(shader.function(self.program)) {
            Some(mode) => self.sides(self.program.list_args(mode, AnyExecutionMode::PARAMETERS)),
            None => Some([Side { value: 1, constant_id: None }; 3]),
        }
    }

    fn size_of(&self, constant: Id) -> Option<Size> {
        match self.program.decode_constant(constant)? {
            Constant::Composite(sides) => self.sides(sides),
            Constant::Replicated(side) => self.sides(&[side.into(); 3]),
            _ => None,
        }
    }

    /// `None` if a side is an expression.
    fn sides(&self, operands: &[Arg]) -> Option<Size> {
        let program = &*self.program;
        let side = |operand: &Arg| match *operand {
            Arg::Word(value) => Some(Side { value, constant_id: None }),
            Arg::Id(id) => {
                let constant_id = program.decoration(id, Decoration::SpecId);
                Some(Side { value: program.default_word(id)?, constant_id })
            }
        };
        operands.iter().map(side).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

/// Notes the size of a module of another compiler as the layouts that GLSL would
/// declare for it. A side of 1 is taken not to be declared.
fn add_layouts(files: &Files, shader: &mut Shader, source: Id, size: Size) -> Result<()> {
    for (axis, Side { value, constant_id }) in size.into_iter().enumerate() {
        if value != 1 {
            shader.modes.add_layout(files, source, LOCAL_SIZES[axis], &value.to_string())?;
        }
        if let Some(id) = constant_id {
            shader.modes.add_layout(files, source, LOCAL_SIZE_IDS[axis], &id.to_string())?;
        }
    }
    Ok(())
}
