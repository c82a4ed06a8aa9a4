//! Which modules make up each entry point's shader.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spirant_spirv::file_facts::{Declaration, Fact, stage_of};
use spirant_spirv::{ExecutionModel, LinkageType, Op, Reach};

use super::declared_modes::DeclaredModes;
use super::files::Files;
use super::linkage;
use crate::error::Result;
use crate::ir::operands::OpEntryPoint;
use crate::ir::{Id, NONE, Program};

/// An entry point and the libraries of its stage: what one command would compile together.
#[derive(Default)]
pub struct Shader {
    /// `NONE` for the libraries of a stage that has none.
    pub entry_point: Id,
    pub stage: ExecutionModel,
    /// The positions of its modules, in order.
    pub files: Vec<usize>,
    /// The execution modes and the layouts that its files declare.
    pub modes: DeclaredModes,
    /// Each variable that its files declare, with what they say of it together.
    pub variables: Vec<(Id, Declaration)>,
}

impl Shader {
    /// What its files state about its stage, each with its export.
    pub fn facts<'f>(&self, files: &'f Files) -> impl Iterator<Item = (Id, &'f Fact)> {
        let stated = self.files.iter().flat_map(|&index| &files.list[index].facts);
        stated
            .filter(|(_, stated)| stated.stage == self.stage)
            .map(|(id, stated)| (*id, &stated.fact))
    }

    /// The function of its entry point, or `NONE`.
    pub fn function(&self, program: &Program) -> Id {
        program.find(self.entry_point, OpEntryPoint::ENTRY_POINT).unwrap_or(NONE)
    }

    /// Whether its entry point was compiled to be linked.
    pub fn is_open(&self, files: &Files) -> bool {
        self.entry_point != NONE && files.of(self.entry_point).is_library
    }

    /// The variables that are part of its interface even if nothing uses them.
    pub fn kept_variables(&self, program: &Program) -> Vec<Id> {
        self.variables
            .iter()
            .filter(|(_, declaration)| declaration.is_kept)
            .map(|&(id, _)| program.resolve(id))
            .collect()
    }
}

/// A shader for each entry point, and one for each stage that has only libraries.
pub fn find(program: &Program, files: &Files) -> Result<Vec<Shader>> {
    let libraries = files.without_entry_points();
    let stage = |entry_point: Id| stage_of(program.get(entry_point, OpEntryPoint::EXECUTION_MODEL));

    // How many entry points each stage has that any module is about.
    let mut counts: BTreeMap<ExecutionModel, usize> = BTreeMap::new();
    for (_, stated) in files.list.iter().flat_map(|file| &file.facts) {
        counts.entry(stated.stage).or_default();
    }
    for entry_point in program.declared(Op::EntryPoint) {
        *counts.entry(stage(entry_point)).or_default() += 1;
    }

    let imported = imported_libraries(program, files);
    let mut shaders = Vec::new();
    for entry_point in program.declared(Op::EntryPoint) {
        let own = files.index_of(entry_point);
        // Of several entry points of a stage, each gets only the libraries that it imports from.
        let mut members: BTreeSet<usize> = match counts[&stage(entry_point)] {
            1 => libraries.clone().collect(),
            _ => imported.ids(own).into_iter().map(|index| index.0 as usize).collect(),
        };
        members.insert(own);
        let files = members.into_iter().collect();
        shaders.push(Shader { entry_point, stage: stage(entry_point), files, ..Shader::default() });
    }

    for (&stage, _) in counts.iter().filter(|&(_, &count)| count == 0) {
        shaders.push(Shader { stage, files: libraries.clone().collect(), ..Shader::default() });
    }
    for shader in &shaders {
        check_dialects(files, shader)?;
    }
    Ok(shaders)
}

/// For each module, the positions of the modules without an entry point that its imports lead to.
fn imported_libraries(program: &Program, files: &Files) -> Reach {
    let (imports, exports): (Vec<_>, Vec<_>) = linkage::symbols(program)
        .into_iter()
        .partition(|symbol| symbol.linkage == LinkageType::Import);
    let exporters: FxHashMap<&str, usize> =
        exports.iter().map(|symbol| (&*symbol.name, files.index_of(symbol.id))).collect();
    let mut sources = vec![Vec::new(); files.list.len()];
    for import in &imports {
        sources[files.index_of(import.id)].extend(exporters.get(&*import.name));
    }

    // `Reach` collects ids, so the position of a library stands in for one.
    let libraries = files.without_entry_points().map(|index| (index, Id(index as u32)));
    Reach::new(sources.len(), libraries, |index| sources[index].iter().copied())
}

/// Refuses files that one command could not compile together.
fn check_dialects(files: &Files, shader: &Shader) -> Result<()> {
    let mut first = None;
    for (export, fact) in shader.facts(files) {
        let Fact::File(dialect) = fact else { continue };
        let (other, other_dialect) = *first.get_or_insert((export, dialect));
        let languages = if dialect.is_es != other_dialect.is_es {
            "GLSL and ESSL files"
        } else if dialect.is_opengl != other_dialect.is_opengl {
            "files for OpenGL and for Vulkan"
        } else {
            continue;
        };
        let name = &files.of(other).name;
        return Err(
            files.error(export, format!("it cannot be linked with {name}: they are {languages}"))
        );
    }
    Ok(())
}
