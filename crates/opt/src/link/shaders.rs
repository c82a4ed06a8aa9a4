//! Which modules make up each entry point's shader, and what is left to do once their symbols are
//! resolved.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spirant_spirv::file_facts::{Declaration, Fact, stage_of};
use spirant_spirv::{
    BuiltIn, Decoration, ExecutionMode, ExecutionModel, FunctionControl, LinkageType, Op, Reach,
    StorageClass,
};

use super::files::Files;
use super::{LinkOptions, merge, modes, symbols};
use crate::error::Result;
use crate::ir::{Arg, Function, Id, NONE, Program};
use crate::options::Preserve;
use crate::passes::dead_globals;
use crate::passes::functions::callees;
use crate::passes::interfaces::{self, Uses};

const INCOMING_RAY_DATA: [StorageClass; 3] = [
    StorageClass::IncomingRayPayloadKHR,
    StorageClass::IncomingCallableDataKHR,
    StorageClass::HitAttributeKHR,
];

/// An entry point and the libraries of its stage: what one command would compile together.
#[derive(Default)]
pub struct Shader {
    /// `NONE` for the libraries of a stage that has none.
    pub entry_point: Id,
    pub stage: ExecutionModel,
    /// Their positions, in order.
    pub files: Vec<usize>,
    /// The execution modes and the layouts that its files declare.
    pub modes: modes::Declared,
    /// Each variable that its files declare, with what they say of it together.
    pub variables: Vec<(Id, Declaration)>,
}

impl Shader {
    /// Each with its export.
    pub fn facts<'f>(&self, files: &'f Files) -> impl Iterator<Item = (Id, &'f Fact)> {
        let stated = self.files.iter().flat_map(|&index| &files.list[index].facts);
        stated
            .filter(|(_, stated)| stated.stage == self.stage)
            .map(|(id, stated)| (*id, &stated.fact))
    }

    pub fn function(&self, program: &Program) -> Id {
        program.id(self.entry_point, 1)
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

pub fn find(program: &Program, files: &Files) -> Result<Vec<Shader>> {
    let libraries =
        (0..files.list.len()).filter(|&index| files.list[index].entry_points.is_empty());
    let stage = |entry_point: Id| stage_of(ExecutionModel(program.word(entry_point, 0)));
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
    let (imports, exports): (Vec<_>, Vec<_>) =
        symbols::all(program).into_iter().partition(|symbol| symbol.linkage == LinkageType::Import);
    let exporters: FxHashMap<&str, usize> =
        exports.iter().map(|symbol| (&*symbol.name, files.index_of(symbol.id))).collect();
    let mut sources = vec![Vec::new(); files.list.len()];
    for import in &imports {
        sources[files.index_of(import.id)].extend(exporters.get(&*import.name));
    }
    let libraries =
        (0..files.list.len()).filter(|&index| files.list[index].entry_points.is_empty());
    Reach::new(sources.len(), libraries.map(|index| (index, Id(index as u32))), |index| {
        sources[index].iter().copied()
    })
}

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
        return Err(files.error(
            export,
            format!("it cannot be linked with {}: they are {languages}", files.of(other).name),
        ));
    }
    Ok(())
}

/// Gives each entry point what follows from the code that it now reaches.
pub fn complete(
    program: &mut Program,
    files: &Files,
    shaders: &[Shader],
    options: &LinkOptions,
) -> Result<()> {
    if files.has_facts() {
        refuse_recursion(program, files)?;
    }
    if !options.create_library {
        let positions: FxHashMap<Id, usize> =
            program.functions.iter().map(|function| function.id).zip(0..).collect();
        for shader in shaders {
            if let Some(&position) = positions.get(&shader.function(program)) {
                call_initializers(program, files, shader, position);
            }
        }
    }

    let uses = Uses::new(program, |id| interfaces::must_be_listed(program, id));
    let mut declared = modes::existing(program);
    for shader in shaders.iter().filter(|shader| shader.is_open(files)) {
        let function = shader.function(program);
        let mut listed = uses.of(function);
        for (built_in, mode) in [
            (BuiltIn::FragDepth, ExecutionMode::DepthReplacing),
            (BuiltIn::FragStencilRefEXT, ExecutionMode::StencilRefReplacingEXT),
        ] {
            let is_used = listed
                .iter()
                .any(|&id| program.decoration(id, Decoration::BuiltIn) == Some(built_in.0));
            let own = declared.entry(function).or_default();
            if is_used && !own.iter().any(|&inst| program.word(inst, 1) == mode.0) {
                own.push(modes::add(program, function, mode, &[]));
            }
        }

        // A file lists what any of its functions uses, and the entry point may reach only some.
        if !files.of(shader.entry_point).facts.is_empty() {
            interfaces::retain(program, shader.entry_point, |_, _| false);
        }
        let mut kept = shader.kept_variables(program);

        // An interface lists one variable of each of these, so of several only the one that is
        // used.
        for storage in INCOMING_RAY_DATA.map(Some) {
            if kept.iter().filter(|&&id| program.storage(id) == storage).count() > 1 {
                kept.retain(|&id| program.storage(id) != storage);
            }
        }
        listed.extend(kept);
        listed.sort_unstable();
        interfaces::extend(program, shader.entry_point, &listed);
    }
    Ok(())
}

/// GLSL 4.60 §6.1.1 allows no recursion, and no single file could see a cycle through several.
fn refuse_recursion(program: &Program, files: &Files) -> Result<()> {
    let functions: Vec<&Function> = program
        .functions
        .iter()
        .filter(|function| !files.of(function.id).facts.is_empty())
        .collect();
    let positions: FxHashMap<Id, usize> =
        functions.iter().map(|function| function.id).zip(0..).collect();
    let calls = |position: usize| {
        callees(program, functions[position].code()).filter_map(|id| positions.get(&id).copied())
    };
    let Some(position) = Reach::new(functions.len(), std::iter::empty(), calls).recursive_node()
    else {
        return Ok(());
    };
    let function = functions[position].id;
    let name = symbols::symbol_of(program, function)
        .map_or("a function".into(), |symbol| format!("`{}`", symbol.name));
    Err(files.error(
        function,
        format!("{name} calls itself through another module, which a shader cannot do"),
    ))
}

/// Makes the entry point, which is at `position`, start by initializing the globals of each file in
/// turn.
fn call_initializers(program: &mut Program, files: &Files, shader: &Shader, position: usize) {
    let Some(mut insts) =
        program.functions[position].blocks.first().map(|entry| entry.insts.clone())
    else {
        return;
    };
    let is_variable =
        |inst: &Id| matches!(program[*inst].op, Op::Variable | Op::UntypedVariableKHR);
    let mut place = insts.iter().rposition(is_variable).map_or(0, |last| last + 1);

    for (function, fact) in shader.facts(files) {
        let (&Fact::Initializer { is_called }, Op::Function) = (fact, program[function].op) else {
            continue;
        };
        // It was not to be inlined so that its call could be found here.
        program.args_mut(function)[0] = Arg::Word(FunctionControl::None.0);
        if is_called {
            let is_its_call = |&inst: &Id| {
                program[inst].op == Op::FunctionCall && program.id(inst, 0) == function
            };
            place = insts.iter().position(is_its_call).map_or(place, |call| call + 1);
        } else {
            insts.insert(
                place,
                program.add(Op::FunctionCall, program[function].ty, &[function.into()]),
            );
            place += 1;
        }
    }
    program.functions[position].blocks[0].insts = insts;
}

/// Leaves the interface and what the entry points reach, as the compiler does.
pub fn drop_unused(program: &mut Program, shaders: &[Shader]) {
    merge::reindex(program);
    let kept: Vec<Id> = shaders.iter().flat_map(|shader| shader.kept_variables(program)).collect();
    dead_globals::run_keeping(
        program,
        Preserve { bindings: true, interface: true, spec_constants: true },
        &kept,
    );
}
