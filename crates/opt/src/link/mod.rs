//! Merges modules into one, and resolves each import to the export of its name.

mod merge;
mod symbols;

use rustc_hash::FxHashSet;
use spirant_spirv::{Header, Module, Op};

use crate::error::{Error, Result};
use crate::ir::{Id, Numbering, Program};
use crate::passes::interfaces;

/// The default is spirv-link's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    /// Keeps the exports, so that the result can be linked again.
    pub create_library: bool,
    /// Leaves an import that nothing exports as it is.
    pub allow_partial_linkage: bool,
    /// Lets a pointer parameter of an import point to another type than its export's, and casts the arguments.
    pub allow_pointer_mismatch: bool,
    /// Takes modules of different SPIR-V versions, and gives the result the highest.
    pub use_highest_version: bool,
}

/// Links valid modules, which were parsed with the same grammar.
pub fn link(modules: &[Module<'_>], options: &LinkOptions) -> Result<Vec<u32>> {
    let first = modules.first().ok_or_else(|| Error::Link("there are no modules to link".into()))?;
    let mut program = Program::new(Header { generator: 0, schema: 0, ..first.header() });
    // The first id of each module.
    let mut starts = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let (version, first_version) = (module.header().version, first.header().version);
        let in_module = |error| Error::Input(index, Box::new(error));
        if version != first_version && !options.use_highest_version {
            return Err(in_module(Error::Link(format!(
                "it is SPIR-V {version}, but the first module is {first_version}"
            ))));
        }
        program.header.version = program.header.version.max(version);
        starts.push(program.next_id());
        program.read(module).map_err(in_module)?;
    }
    let origins = Origins(starts);
    check_preambles(&program, &origins)?;
    merge::preambles(&mut program);
    symbols::resolve(&mut program, &origins, options)?;
    merge::globals(&mut program, &origins);
    interfaces::complete(&mut program);
    program.write(first.grammar(), Numbering::Compact, u32::MAX)
}

/// Merges within one module what linking merges across several.
pub fn remove_duplicates(program: &mut Program) {
    merge::preambles(program);
    merge::globals(program, &Origins(Vec::new()));
    for inst in program.all().collect::<Vec<_>>() {
        program[inst].ty = program.resolve(program[inst].ty);
    }
    program.reindex_globals(|_, _| {});
}

/// Tells which module an instruction came from.
struct Origins(Vec<Id>);

impl Origins {
    fn module_of(&self, inst: Id) -> usize {
        self.0.partition_point(|&start| start <= inst).saturating_sub(1)
    }

    fn error(&self, inst: Id, message: String) -> Error {
        Error::Input(self.module_of(inst), Box::new(Error::Link(message)))
    }
}

fn check_preambles(program: &Program, origins: &Origins) -> Result<()> {
    let mut models = program.declared(Op::MemoryModel);
    let first = models.next().ok_or_else(|| Error::Invalid("there is no OpMemoryModel".into()))?;
    if let Some(other) = models.find(|&other| program.args(other) != program.args(first)) {
        let describe = |inst| {
            let addressing = spirant_spirv::AddressingModel(program.word(inst, 0));
            format!("{addressing} {}", spirant_spirv::MemoryModel(program.word(inst, 1)))
        };
        let message =
            format!("its memory model is {}, but that of the first module is {}", describe(other), describe(first));
        return Err(origins.error(other, message));
    }
    let mut seen = FxHashSet::default();
    for entry_point in program.declared(Op::EntryPoint) {
        let (model, name) =
            (spirant_spirv::ExecutionModel(program.word(entry_point, 0)), program.string(entry_point, 2));
        if !seen.insert((model, name.clone())) {
            return Err(
                origins.error(entry_point, format!("the {model} entry point `{name}` is defined a second time"))
            );
        }
    }
    Ok(())
}
