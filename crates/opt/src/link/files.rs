//! The modules that are linked, and which of them an instruction came from.

use spirant_spirv::file_facts::{Dialect, Fact, FileFact};
use spirant_spirv::{Capability, Module, Op, Version};

use super::symbols;
use crate::error::{Error, Result};
use crate::ir::{Id, Program};

pub struct File {
    pub name: String,
    pub version: Version,
    /// Its first instruction.
    start: Id,
    /// Whether it has the capability `Linkage`.
    pub is_library: bool,
    pub entry_points: Vec<Id>,
    pub variables: Vec<Id>,
    /// Each with its export. Only spirant's own GLSL compiler states any.
    pub facts: Vec<(Id, FileFact)>,
}

impl File {
    pub fn dialect(&self) -> Option<Dialect> {
        self.facts.iter().find_map(|(_, stated)| {
            if let Fact::File(dialect) = stated.fact { Some(dialect) } else { None }
        })
    }
}

pub struct Files {
    pub list: Vec<File>,
}

impl Files {
    /// Reads each module into the program.
    pub fn read(program: &mut Program, modules: &[Module<'_>], names: &[String]) -> Result<Files> {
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

        program.learn_traits();

        let functions = program.functions.iter().map(|function| &function.id);
        for &inst in program.preamble.iter().chain(&program.globals).chain(functions) {
            let index = files.index_of(inst);
            let file = &mut files.list[index];
            match program[inst].op {
                Op::Capability => file.is_library |= program.word(inst, 0) == Capability::Linkage.0,
                Op::EntryPoint => file.entry_points.push(inst),
                Op::Variable => file.variables.push(inst),
                _ => {}
            }
            file.facts.extend(symbols::fact_of(program, inst).map(|fact| (inst, fact)));
        }
        Ok(files)
    }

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

    pub fn has_facts(&self) -> bool {
        self.list.iter().any(|file| !file.facts.is_empty())
    }

    pub fn are_all_for_vulkan(&self) -> bool {
        self.list.iter().all(|file| file.dialect().is_some_and(|dialect| !dialect.is_opengl))
    }
}
