//! The modules that are linked, and which of them an instruction came from.

use spirant_spirv::file_facts::{Dialect, Fact, FileFact};
use spirant_spirv::{Capability, Module, Op, Version};

use super::linkage;
use crate::error::{Error, Result};
use crate::ir::operands::OpCapability;
use crate::ir::{Id, Program};

/// One of the modules.
pub struct File {
    /// What messages call it.
    pub name: String,
    pub version: Version,
    /// Its first instruction.
    start: Id,
    /// Whether it has the capability `Linkage`.
    pub is_library: bool,
    pub entry_points: Vec<Id>,
    /// Its global variables.
    pub variables: Vec<Id>,
    /// Each with its export. Only spirant's own GLSL compiler states any.
    pub facts: Vec<(Id, FileFact)>,
}

impl File {
    pub fn has_facts(&self) -> bool {
        !self.facts.is_empty()
    }

    /// Whether its compiler chose the bindings that its source does not declare.
    pub fn maps_bindings(&self) -> bool {
        self.dialect().is_some_and(|dialect| dialect.maps_bindings)
    }

    /// The kind of GLSL that it was compiled from, if it says.
    pub fn dialect(&self) -> Option<Dialect> {
        self.facts.iter().find_map(|(_, stated)| match stated.fact {
            Fact::File(dialect) => Some(dialect),
            _ => None,
        })
    }
}

pub struct Files {
    pub list: Vec<File>,
}

impl Files {
    /// Reads each module into the program.
    pub fn read(program: &mut Program, modules: &[Module<'_>], names: &[String]) -> Result<Files> {
        // Each instruction has a word that is no operand. Linking itself adds little.
        let instructions: usize = modules.iter().map(Module::instruction_count).sum();
        let words: usize = modules.iter().map(|module| module.words().len()).sum();
        program.reserve(instructions + instructions / 16, words - instructions);

        let mut files = Files { list: Vec::new() };
        for (index, module) in modules.iter().enumerate() {
            files.list.push(File {
                name: names.get(index).cloned().unwrap_or_else(|| format!("module {}", index + 1)),
                version: module.header().version,
                start: program.next_id(),
                is_library: false,
                entry_points: Vec::new(),
                variables: Vec::new(),
                facts: Vec::new(),
            });
            program.read(module).map_err(|error| Error::Input(index, Box::new(error)))?;
        }
        program.finish_reading();

        let functions = program.functions.iter().map(|function| &function.id);
        for &inst in program.preamble.iter().chain(&program.globals).chain(functions) {
            let index = files.index_of(inst);
            let file = &mut files.list[index];
            match program[inst].op {
                Op::Capability => {
                    file.is_library |=
                        program.get(inst, OpCapability::CAPABILITY) == Capability::Linkage
                }
                Op::EntryPoint => file.entry_points.push(inst),
                Op::Variable => file.variables.push(inst),
                _ => {}
            }
            if let Some(fact) = linkage::fact_of(program, inst) {
                file.facts.push((inst, fact));
            }
        }
        Ok(files)
    }

    /// The position of the module that an instruction came from. What the linker has added counts
    /// as the last one's.
    pub fn index_of(&self, inst: Id) -> usize {
        self.list.partition_point(|file| file.start <= inst).saturating_sub(1)
    }

    pub fn of(&self, inst: Id) -> &File {
        &self.list[self.index_of(inst)]
    }

    /// An error in the module that an instruction came from.
    pub fn error(&self, inst: Id, message: String) -> Error {
        Error::Input(self.index_of(inst), Box::new(Error::Link(message)))
    }

    /// An error about two variables. `claim` says what both take.
    pub fn clash(&self, program: &Program, [first, second]: [Id; 2], claim: &str) -> Error {
        let [a, b] = [first, second].map(|variable| linkage::describe(program, variable));
        self.error(second, format!("{b} and {a} of {} cannot both {claim}", self.of(first).name))
    }

    pub fn has_facts(&self) -> bool {
        self.list.iter().any(File::has_facts)
    }

    /// The positions of the modules that have no entry point.
    pub fn without_entry_points(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.list.len()).filter(|&index| self.list[index].entry_points.is_empty())
    }

    pub fn are_all_for_vulkan(&self) -> bool {
        self.list.iter().all(|file| file.dialect().is_some_and(|dialect| !dialect.is_opengl))
    }
}
