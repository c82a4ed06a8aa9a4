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
use super::{arrays, built_in_blocks, retype, symbols};
use crate::error::Result;
use crate::ir::{Id, NONE, Program};

pub fn merge(program: &mut Program, files: &Files, shaders: &mut [Shader]) -> Result<()> {
    let mut merger = Merger { program, files, globals: Vec::new(), merged_into: Vec::new() };
    let declared: Vec<Vec<Declared>> = files.list.iter().map(|file| merger.read(file)).collect();
    let mut members = Vec::new();
    for shader in shaders.iter() {
        let of_stage =
            |declared: &&Declared| declared.stage.is_none_or(|stage| stage == shader.stage);
        members.push(merger.merge(
            shader,
            shader.files.iter().flat_map(|&index| &declared[index]).filter(of_stage),
        )?);
    }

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
    fn read(&mut self, file: &File) -> Vec<Declared> {
        let program = &*self.program;
        let by_name: FxHashMap<String, Id> = file
            .variables
            .iter()
            .filter_map(|&id| symbols::symbol_of(program, id))
            .map(|symbol| (symbol.name, symbol.id))
            .collect();
        let mut found = Vec::new();
        for (export, FileFact { stage, fact }) in &file.facts {
            if let (Fact::Global(declaration), Op::Variable) = (fact, program[*export].op) {
                let variable = if declaration.is_plain {
                    by_name.get(&declaration.name).copied().unwrap_or(NONE)
                } else {
                    *export
                };
                found.push((Some(*stage), *export, variable, declaration.clone()));
            }
        }

        // A library without facts does not say which sizes of its built-ins are declared, so any
        // may grow.
        for &variable in file.variables.iter().filter(|_| file.is_library && file.facts.is_empty())
        {
            if built_in_key(program, variable).is_some()
                && symbols::symbol_of(program, variable).is_none()
            {
                let members =
                    program.arg_count(program.without_arrays(program.pointee(variable))) as u32;
                let is_block = program.decoration(variable, Decoration::BuiltIn).is_none();
                let unsized_members = (0..members).filter(|_| is_block).collect();
                let name = program
                    .name_of(variable)
                    .filter(|name| !name.is_empty())
                    .unwrap_or_else(|| "a built-in".into());
                found.push((
                    None,
                    variable,
                    variable,
                    Declaration {
                        name,
                        is_unsized: true,
                        unsized_members,
                        ..Declaration::default()
                    },
                ));
            }
        }

        let mut declared = Vec::new();
        for (stage, source, variable, declaration) in found {
            let built_in = built_in_key(program, variable);
            let is_built_in = built_in.is_some();
            let index = self.globals.len();
            declared.push(Declared {
                stage,
                key: built_in.unwrap_or_else(|| declaration.name.clone()),
                variable,
                index,
            });
            self.globals.push(Global {
                source,
                variable,
                pointee: program.pointee(variable),
                is_built_in,
                declaration,
            });
            self.merged_into.push(index);
        }
        declared
    }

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
            arrays::fit_to_stage(self.program, shader, global).map_err(|wanted| {
                self.files.error(
                    global.source,
                    format!("`{name}` must have {wanted} elements by the layout of its stage"),
                )
            })?;
            if let Some(id) = global.declaration.constant_id
                && let Some((other, source)) =
                    constant_ids.insert(id, (name.clone(), global.source))
            {
                let message = format!(
                    "`{name}` has `constant_id = {id}`, as `{other}` of {} has",
                    self.files.of(source).name
                );
                return Err(self.files.error(global.source, message));
            }
        }
        Ok(members)
    }

    /// Gives whether the two have become one.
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
                let other = &self.files.of(earlier.source).name;
                self.files.error(
                    later.source,
                    format!("`{}` has another {difference} in {other}", later.declaration.name),
                )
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
        for &Declared { variable, index, .. } in
            declared.filter(|declared| declared.variable != NONE)
        {
            let Global { variable: kept, pointee, .. } = self.globals[self.first_of(index)];
            let program = &mut *self.program;
            if let Some(storage) = program
                .storage(variable)
                .filter(|_| program.pointee(variable) != program.resolve(pointee))
            {
                earlier_types.insert(variable, program.pointee(variable));
                program[variable].ty = program.pointer_type(storage, program.resolve(pointee));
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

/// What a built-in variable or block is shared by. No name of GLSL looks like it.
fn built_in_key(program: &Program, variable: Id) -> Option<String> {
    let storage = program
        .storage(variable)
        .filter(|storage| matches!(*storage, StorageClass::Input | StorageClass::Output))?;
    match program.decoration(variable, Decoration::BuiltIn) {
        Some(built_in) => Some(format!("{storage}:{built_in}")),
        None => built_in_blocks::is_one(program, program.without_arrays(program.pointee(variable)))
            .then(|| {
                format!(
                    "{storage}:{}",
                    arrays::is_qualified(program, variable, Decoration::PerPrimitiveEXT)
                )
            }),
    }
}

/// Unlike the merging of equal globals, this sees through buffer references, whose types may form a
/// cycle.
fn merge_by_slot(program: &mut Program, files: &Files) {
    let name_in_source =
        |program: &Program, variable: Id| match symbols::fact_of(program, variable)?.fact {
            Fact::Global(declaration) => Some(declaration.name),
            _ => None,
        };

    let mut firsts = FxHashMap::default();
    for &variable in
        files.list.iter().filter(|file| file.is_library).flat_map(|file| &file.variables)
    {
        let has = |decoration| program.decoration(variable, decoration).is_some();
        let storage = program.storage(variable);
        let has_slot = has(Decoration::Binding)
            || has(Decoration::Location)
            || storage == Some(StorageClass::PushConstant)
            || built_in_key(program, variable).is_some();
        if !has_slot
            || program.is_replaced(variable)
            || symbols::symbol_of(program, variable).is_some()
        {
            continue;
        }

        let counts = |note: Id| program.decoration_of(note).1 != Decoration::LinkageAttributes;
        let first = *firsts
            .entry((storage, statements(program, program[variable].decorations, counts)))
            .or_insert(variable);
        let [a, b] = [first, variable].map(|side| program.without_arrays(program.pointee(side)));
        let names = name_in_source(program, first).zip(name_in_source(program, variable));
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
            if symbols::fact_of(program, *variable).is_some() {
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
