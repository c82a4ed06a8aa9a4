//! What is left to do for each entry point once the symbols are resolved.

use rustc_hash::FxHashMap;
use spirant_spirv::file_facts::Fact;
use spirant_spirv::{BuiltIn, ExecutionMode, FunctionControl, Op, Reach, StorageClass};

use super::files::Files;
use super::options::LinkOptions;
use super::shaders::Shader;
use super::{linkage, merge, modes};
use crate::error::Result;
use crate::ir::operands::{AnyExecutionMode, OpFunction, OpFunctionCall};
use crate::ir::{Function, Id, Program};
use crate::passes::calls::callees;
use crate::passes::dead_globals;
use crate::passes::interfaces::{self, Uses};
use crate::settings::Preserve;

/// An interface may list only one variable of each of these.
const INCOMING_RAY_DATA: [StorageClass; 3] = [
    StorageClass::IncomingRayPayloadKHR,
    StorageClass::IncomingCallableDataKHR,
    StorageClass::HitAttributeKHR,
];

/// The built-ins that a shader may write only if it has a mode.
const REPLACING: [(BuiltIn, ExecutionMode); 2] = [
    (BuiltIn::FragDepth, ExecutionMode::DepthReplacing),
    (BuiltIn::FragStencilRefEXT, ExecutionMode::StencilRefReplacingEXT),
];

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
    // A library that is linked again may get further initializers, which have to keep their order.
    if !options.create_library {
        let positions: FxHashMap<Id, usize> =
            program.functions.iter().map(|function| function.id).zip(0..).collect();
        for shader in shaders {
            if let Some(&position) = positions.get(&shader.function(program)) {
                call_initializers(program, files, shader, position);
            }
        }
    }

    if !shaders.iter().any(|shader| shader.is_open(files)) {
        return Ok(());
    }
    let uses = Uses::new(program, |id| interfaces::must_be_listed(program, id));
    let mut existing = modes::existing(program);
    for shader in shaders.iter().filter(|shader| shader.is_open(files)) {
        let function = shader.function(program);
        let used = uses.of(function);
        add_replacing_modes(program, function, &used, existing.entry(function).or_default());
        list_interface(program, files, shader, used);
    }
    Ok(())
}

/// `own` are the instructions that give the function its modes.
fn add_replacing_modes(program: &mut Program, function: Id, used: &[Id], own: &mut Vec<Id>) {
    for (built_in, mode) in REPLACING {
        let is_used = used.iter().any(|&id| program.built_in(id) == Some(built_in));
        let is_there = own.iter().any(|&inst| program.get(inst, AnyExecutionMode::MODE) == mode);
        if is_used && !is_there {
            own.push(modes::add(program, function, mode, &[]));
        }
    }
}

/// Lists in an entry point the variables that it uses, and those that its files keep.
fn list_interface(program: &mut Program, files: &Files, shader: &Shader, mut listed: Vec<Id>) {
    // A file lists what any of its functions uses, and the entry point may reach only some.
    if files.of(shader.entry_point).has_facts() {
        interfaces::retain(program, shader.entry_point, |_| false);
    }

    // Of several variables of incoming data, only the one that is used is listed.
    let mut kept = shader.kept_variables(program);
    for storage in INCOMING_RAY_DATA {
        let is_such = |&id: &Id| program.storage(id) == Some(storage);
        if kept.iter().filter(|id| is_such(id)).count() > 1 {
            kept.retain(|id| !is_such(id));
        }
    }

    listed.extend(kept);
    listed.sort_unstable();
    interfaces::extend(program, shader.entry_point, &listed);
}

/// GLSL 6.1.1 allows no recursion, and no single file could see a cycle through several.
fn refuse_recursion(program: &Program, files: &Files) -> Result<()> {
    let is_glsl = |function: &&Function| files.of(function.id).has_facts();
    let functions: Vec<&Function> = program.functions.iter().filter(is_glsl).collect();
    let positions: FxHashMap<Id, usize> =
        functions.iter().map(|function| function.id).zip(0..).collect();
    let calls = |position: usize| {
        callees(program, functions[position].code()).filter_map(|id| positions.get(&id).copied())
    };
    let reach = Reach::new(functions.len(), std::iter::empty(), calls);
    let Some(position) = reach.recursive_node() else { return Ok(()) };

    let function = functions[position].id;
    let name = match linkage::symbol_of(program, function) {
        Some(symbol) => format!("`{}`", symbol.name),
        None => "a function".into(),
    };
    let message = format!("{name} calls itself through another module, which a shader cannot do");
    Err(files.error(function, message))
}

/// Makes the entry point, which is at `position`, start by initializing the globals of each file in
/// turn.
fn call_initializers(program: &mut Program, files: &Files, shader: &Shader, position: usize) {
    let Some(entry) = program.functions[position].blocks.first() else { return };
    let mut insts = entry.insts.clone();
    // SPIR-V 2.4: the variables of a function come first.
    let last_variable = insts.iter().rposition(|&inst| program.is_variable(inst));
    let mut place = last_variable.map_or(0, |last| last + 1);

    for (function, fact) in shader.facts(files) {
        let (&Fact::Initializer { is_called }, Op::Function) = (fact, program[function].op) else {
            continue;
        };
        // It was not to be inlined so that its call could be found here.
        program.set(function, OpFunction::FUNCTION_CONTROL, FunctionControl::None);

        // The file of `main` calls its own, and those of later files go after that call.
        if is_called {
            let is_its_call =
                |&inst: &Id| program.find(inst, OpFunctionCall::FUNCTION) == Some(function);
            place = insts.iter().position(is_its_call).map_or(place, |call| call + 1);
        } else {
            let call = program.add(Op::FunctionCall, program[function].ty, &[function.into()]);
            insts.insert(place, call);
            place += 1;
        }
    }
    program.functions[position].blocks[0].insts = insts;
}

/// Leaves the interface and what the entry points reach, as the compiler does.
pub fn drop_unused(program: &mut Program, shaders: &[Shader]) {
    merge::reindex(program);
    let kept: Vec<Id> = shaders.iter().flat_map(|shader| shader.kept_variables(program)).collect();
    let preserve = Preserve { bindings: true, interface: true, spec_constants: true };
    dead_globals::run_keeping(program, preserve, &kept);
}
