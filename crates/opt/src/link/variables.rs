//! Makes one variable of the globals that several modules share.
//!
//! The files of a shader share globals by name, and built-ins by what they are. Other libraries
//! share a variable that has the same type in the same binding, location or built-in.

use rustc_hash::FxHashMap;
use spirant_spirv::file_facts::{Declaration, Fact, FileFact};
use spirant_spirv::{Decoration, ExecutionModel, LinkageType, Op, StorageClass, encode_string};

use super::declarations::{self, Global};
use super::files::{File, Files};
use super::merge::statements;
use super::shaders::Shader;
use super::unify::{Rules, have_same_names, unify};
use super::{built_in_blocks, linkage, retype, stage_arrays};
use crate::error::Result;
use crate::ir::{Id, NONE, Program};

/// Merges the globals, and tells each shader which variables it has.
pub fn merge(program: &mut Program, files: &Files, shaders: &mut [Shader]) -> Result<()> {
    let mut merger = Merger { program, files, globals: Vec::new(), merged_into: Vec::new() };
    let declared: Vec<Vec<Declared>> = files.list.iter().map(|file| merger.read(file)).collect();

    // For each shader, the positions of its globals.
    let mut members = Vec::new();
    for shader in shaders.iter() {
        let of_stage =
            |declared: &&Declared| declared.stage.is_none_or(|stage| stage == shader.stage);
        let of_files = shader.files.iter().flat_map(|&index| &declared[index]);
        members.push(merger.merge(shader, of_files.filter(of_stage))?);
    }

    // A library may belong to several shaders, so its globals are final only now.
    for (shader, members) in shaders.iter_mut().zip(members) {
        let globals = members.into_iter().map(|index| &merger.globals[merger.first_of(index)]);
        shader.variables = globals
            .filter(|global| global.variable != NONE)
            .map(|global| (global.variable, global.declaration.clone()))
            .collect();
    }

    merger.apply(declared.iter().flatten())?;
    merge_by_slot(program, files);
    Ok(())
}

/// A global as one file has it.
struct Declared {
    /// `None` if the file does not say.
    stage: Option<ExecutionModel>,
    /// What it is shared by.
    key: String,
    variable: Id,
    /// Its position in [`Merger::globals`].
    index: usize,
}

struct Merger<'a> {
    program: &'a mut Program,
    files: &'a Files,
    globals: Vec<Global>,
    /// For each of those, an earlier one that now stands for it, or itself.
    merged_into: Vec<usize>,
}

impl Merger<'_> {
    /// The globals of one file.
    fn read(&mut self, file: &File) -> Vec<Declared> {
        let program = &*self.program;
        let symbols = file.variables.iter().filter_map(|&id| linkage::symbol_of(program, id));
        let by_name: FxHashMap<String, Id> =
            symbols.map(|symbol| (symbol.name, symbol.id)).collect();

        let mut declared = Vec::new();
        for &(export, FileFact { stage, ref fact }) in &file.facts {
            if let (Fact::Global(declaration), Op::Variable) = (fact, self.program[export].op) {
                // A plain global is exported by its own name, so another variable states its fact.
                let variable = if declaration.is_plain {
                    by_name.get(&declaration.name).copied().unwrap_or(NONE)
                } else {
                    export
                };
                declared.push(self.add(Some(stage), export, variable, declaration.clone()));
            }
        }

        if file.is_library && !file.has_facts() {
            for &variable in &file.variables {
                if let Some(declaration) = foreign_built_in(self.program, variable) {
                    declared.push(self.add(None, variable, variable, declaration));
                }
            }
        }
        declared
    }

    fn add(
        &mut self,
        stage: Option<ExecutionModel>,
        source: Id,
        variable: Id,
        declaration: Declaration,
    ) -> Declared {
        let built_in = built_in_key(self.program, variable);
        let is_built_in = built_in.is_some();
        let key = built_in.unwrap_or_else(|| declaration.name.clone());

        let index = self.globals.len();
        let pointee = self.program.pointee(variable);
        self.globals.push(Global { source, variable, pointee, is_built_in, declaration });
        self.merged_into.push(index);
        Declared { stage, key, variable, index }
    }

    /// The position of the global that stands for one now.
    fn first_of(&self, mut index: usize) -> usize {
        while self.merged_into[index] != index {
            index = self.merged_into[index];
        }
        index
    }

    /// Merges the globals of one shader, and gives the positions of those that are left.
    fn merge<'d>(
        &mut self,
        shader: &Shader,
        declared: impl Iterator<Item = &'d Declared>,
    ) -> Result<Vec<usize>> {
        let mut by_key = FxHashMap::default();
        let mut members = Vec::new();
        for Declared { key, index, .. } in declared {
            let earlier = *by_key.entry(key).or_insert(*index);
            if earlier == *index || !self.join(self.first_of(earlier), self.first_of(*index))? {
                members.push(*index);
            }
        }

        let mut constant_ids = FxHashMap::default();
        for &index in &members {
            let first = self.first_of(index);
            let global = &mut self.globals[first];
            let name = global.declaration.name.clone();
            if let Err(wanted) = stage_arrays::fit(self.program, shader, global) {
                let message =
                    format!("`{name}` must have {wanted} elements by the layout of its stage");
                return Err(self.files.error(global.source, message));
            }

            // As in one command, no two specialization constants may have the same id.
            if let Some(id) = global.declaration.constant_id
                && let Some((other, source)) =
                    constant_ids.insert(id, (name.clone(), global.source))
            {
                let file = &self.files.of(source).name;
                let message =
                    format!("`{name}` has `constant_id = {id}`, as `{other}` of {file} has");
                return Err(self.files.error(global.source, message));
            }
        }
        Ok(members)
    }

    /// Merges the later of two globals into the earlier. Gives whether the two have become one.
    fn join(&mut self, a: usize, b: usize) -> Result<bool> {
        if a == b {
            return Ok(true);
        }
        let first = a.min(b);
        let second = a.max(b);
        let later = self.globals[second].clone();
        let earlier = &mut self.globals[first];
        let is_joined =
            declarations::merge(self.program, earlier, &later).map_err(|difference| {
                let name = &later.declaration.name;
                let other = &self.files.of(earlier.source).name;
                self.files
                    .error(later.source, format!("`{name}` has another {difference} in {other}"))
            })?;

        if is_joined {
            self.merged_into[second] = first;
        }
        Ok(is_joined)
    }

    /// Gives each variable its final type, mends the pointers into it, and replaces it by the one
    /// that stays.
    fn apply<'d>(&mut self, declared: impl Iterator<Item = &'d Declared>) -> Result<()> {
        let mut earlier_types = FxHashMap::default();
        let mut replacements = Vec::new();
        for &Declared { variable, index, .. } in declared {
            if variable == NONE {
                continue;
            }
            let Global { variable: kept, pointee, .. } = self.globals[self.first_of(index)];
            let program = &mut *self.program;
            let pointee = program.resolve(pointee);
            if program.pointee(variable) != pointee
                && let Some(storage) = program.storage(variable)
            {
                earlier_types.insert(variable, program.pointee(variable));
                program[variable].ty = program.pointer_type(storage, pointee);
            }
            replacements.push((variable, kept));
        }

        if let Some((pointer, built_in)) = retype::follow(self.program, earlier_types) {
            let message = format!(
                "it uses the built-in {built_in}, which an earlier module left out when it \
                 redeclared the block"
            );
            return Err(self.files.error(pointer, message));
        }
        for (variable, kept) in replacements {
            self.program.replace(variable, kept);
        }
        Ok(())
    }
}

/// What a built-in of a library without facts is taken to be declared as. Such a library does not
/// say which sizes are declared, so any may grow.
fn foreign_built_in(program: &Program, variable: Id) -> Option<Declaration> {
    if built_in_key(program, variable).is_none() || linkage::symbol_of(program, variable).is_some()
    {
        return None;
    }
    let members = match program.built_in(variable) {
        Some(_) => 0,
        None => program.member_count(program.without_arrays(program.pointee(variable))),
    };

    let name = program.name_of(variable).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| "a built-in".into());
    let unsized_members = (0..members).collect();
    Some(Declaration { name, is_unsized: true, unsized_members, ..Declaration::default() })
}

/// What a built-in variable or block is shared by. No name of GLSL looks like it.
fn built_in_key(program: &Program, variable: Id) -> Option<String> {
    let storage @ (StorageClass::Input | StorageClass::Output) = program.storage(variable)? else {
        return None;
    };
    if let Some(built_in) = program.decoration(variable, Decoration::BuiltIn) {
        return Some(format!("{storage}:{built_in}"));
    }
    if !built_in_blocks::is_one(program, program.without_arrays(program.pointee(variable))) {
        return None;
    }

    // A mesh shader has one block of outputs for its vertices, and one for its primitives.
    let is_per_primitive =
        stage_arrays::is_qualified(program, variable, Decoration::PerPrimitiveEXT);
    Some(format!("{storage}:{is_per_primitive}"))
}

/// Makes one of the variables of libraries that are alike and in the same slot. Unlike the merging
/// of equal globals, this sees through buffer references, whose types may form a cycle.
fn merge_by_slot(program: &mut Program, files: &Files) {
    let mut firsts = FxHashMap::default();
    let libraries = files.list.iter().filter(|file| file.is_library);
    for &variable in libraries.flat_map(|file| &file.variables) {
        let has = |decoration| program.is_decorated(variable, decoration);
        let storage = program.storage(variable);
        let has_slot = has(Decoration::Binding)
            || has(Decoration::Location)
            || storage == Some(StorageClass::PushConstant)
            || built_in_key(program, variable).is_some();
        if !has_slot
            || program.is_replaced(variable)
            || linkage::symbol_of(program, variable).is_some()
        {
            continue;
        }

        // The export that states a variable's fact is no part of its slot.
        let counts =
            |note: Id| program.decoration_of(note) != (None, Decoration::LinkageAttributes);
        let slot = (storage, statements(program, program[variable].decorations, counts));
        let first = *firsts.entry(slot).or_insert(variable);

        // Two resources may share a binding, and then their names tell them apart.
        let [a, b] = [first, variable].map(|side| program.without_arrays(program.pointee(side)));
        let names =
            linkage::name_in_source(program, first).zip(linkage::name_in_source(program, variable));
        if files.index_of(first) != files.index_of(variable)
            && names.is_none_or(|(a, b)| a == b)
            && have_same_names(program, a, b)
            && unify(program, program[first].ty, program[variable].ty, Rules::Spirv)
        {
            program.replace(variable, first);
        }
    }
}

/// Makes the fact of each variable say what its files say together, for a library that will be
/// linked again.
pub fn restate(program: &mut Program, shaders: &[Shader]) {
    for shader in shaders {
        for (variable, declaration) in &shader.variables {
            if linkage::fact_of(program, *variable).is_some() {
                let fact =
                    FileFact { stage: shader.stage, fact: Fact::Global(declaration.clone()) };
                let mut words = Vec::new();
                encode_string(fact.to_string().as_bytes(), &mut words);
                words.push(LinkageType::LinkOnceODR.0);
                program.set_decoration(*variable, Decoration::LinkageAttributes, &words);
            }
        }
    }
}
