//! Gives each entry point the execution modes that the files of its shader declare.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::file_facts::{Fact, Mode};
use spirant_spirv::{ExecutionMode as M, ExecutionModel, Op};

use super::declared_modes::{DeclaredModes, group_in_glsl, group_of, operand_ids};
use super::files::Files;
use super::options::LinkOptions;
use super::shaders::Shader;
use crate::error::Result;
use crate::ir::operands::AnyExecutionMode;
use crate::ir::{Arg, Id, NONE, Program, id_args};

/// One mode of each group that some file of the stage must declare (GLSL 4.4.1 and 4.4.2, and
/// GL_EXT_mesh_shader).
fn required(stage: ExecutionModel) -> &'static [M] {
    match stage {
        ExecutionModel::TessellationControl => &[M::OutputVertices],
        ExecutionModel::TessellationEvaluation => &[M::Triangles],
        ExecutionModel::Geometry => &[M::Triangles, M::OutputPoints, M::OutputVertices],
        ExecutionModel::MeshEXT => &[M::OutputPoints, M::OutputVertices, M::OutputPrimitivesEXT],
        _ => &[],
    }
}

/// The instructions that give each function its modes.
pub fn existing(program: &Program) -> FxHashMap<Id, Vec<Id>> {
    let mut modes: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for inst in program.execution_modes() {
        modes.entry(program.get(inst, AnyExecutionMode::ENTRY_POINT)).or_default().push(inst);
    }
    modes
}

/// Gives a function a mode, and gives the instruction that says so.
pub fn add(program: &mut Program, function: Id, mode: M, operands: &[Arg]) -> Id {
    let op =
        if matches!(operands, [Arg::Id(_), ..]) { Op::ExecutionModeId } else { Op::ExecutionMode };
    let inst = program.add(op, NONE, &[&[function.into(), Arg::Word(mode.0)], operands].concat());
    program.preamble.push(inst);
    inst
}

/// Gathers the modes of each shader, and puts them in the place of its entry point's own.
pub fn merge(
    program: &mut Program,
    files: &Files,
    shaders: &mut [Shader],
    options: &LinkOptions,
) -> Result<()> {
    let existing = existing(program);
    let mut replaced = FxHashSet::default();
    for shader in shaders {
        let function = shader.function(program);
        let own = existing.get(&function).map_or(&[][..], Vec::as_slice);
        shader.modes = gather(program, files, shader, own)?;
        if shader.entry_point == NONE || shader.facts(files).next().is_none() {
            continue;
        }
        if !options.create_library && !options.allow_partial_linkage {
            check_complete(files, shader)?;
        }

        // An own mode goes if another file decides its group. A shading rate for tiles stands in
        // the place of a workgroup size.
        for &inst in own {
            let Mode { mode, literals, .. } = read(program, inst);
            let has_tiles =
                mode == M::LocalSize && shader.modes.like(M::TileShadingRateQCOM).is_some();
            let stated = shader.modes.by_group.get(&group_of(mode, &literals));
            if has_tiles || stated.is_some_and(|&(source, _)| source != inst) {
                replaced.insert(inst);
            }
        }

        let stated = shader.modes.by_group.values();
        for (source, Mode { mode, literals, .. }) in
            stated.filter(|(source, _)| !own.contains(source))
        {
            let mut operands = id_args(program.ids(operand_ids(program, *source)));
            operands.extend(literals.iter().copied().map(Arg::Word));
            add(program, function, *mode, &operands);
        }
    }
    program.preamble.retain(|inst| !replaced.contains(inst));
    Ok(())
}

/// A mode of a module that states no facts. One that says what GLSL assumes is taken to be no
/// declaration.
fn read(program: &Program, inst: Id) -> Mode {
    let mode = program.get(inst, AnyExecutionMode::MODE);
    let literals: Vec<u32> = program.literals(inst, AnyExecutionMode::PARAMETERS).collect();
    let is_default = matches!(
        (mode, &literals[..]),
        (M::SpacingEqual | M::VertexOrderCcw | M::OriginLowerLeft | M::PixelInterlockOrderedEXT, _)
            | (M::Invocations, [1])
    );
    Mode { mode, literals, is_default }
}

/// What the files of a shader declare. `own` are the modes that its entry point has now.
fn gather(
    program: &mut Program,
    files: &Files,
    shader: &Shader,
    own: &[Id],
) -> Result<DeclaredModes> {
    let mut declared = DeclaredModes::default();
    // What a module of another compiler declares shows only in its instructions.
    if shader.is_open(files) && !files.of(shader.entry_point).has_facts() {
        for &inst in own {
            let mode = read(program, inst);
            if group_in_glsl(mode.mode).is_some() {
                declared.add_mode(program, files, inst, &mode)?;
            }
        }
    }

    for (export, fact) in shader.facts(files) {
        match fact {
            Fact::Mode(mode) => declared.add_mode(program, files, export, mode)?,
            Fact::Layout { name, value } => declared.add_layout(files, export, name, value)?,
            _ => {}
        }
    }
    Ok(declared)
}

/// Refuses a GLSL shader that lacks a layout which it needs.
fn check_complete(files: &Files, shader: &Shader) -> Result<()> {
    if !files.of(shader.entry_point).has_facts() {
        return Ok(());
    }

    let lacks = |mode: M| shader.modes.like(mode).is_none();
    let message = if let Some(&mode) = required(shader.stage).iter().find(|&&mode| lacks(mode)) {
        let group = group_of(mode, &[]);
        format!("a {} shader must declare its {group}, and no module does", shader.stage)
    } else if !lacks(M::PostDepthCoverage) && lacks(M::EarlyFragmentTests) {
        "`post_depth_coverage` needs `early_fragment_tests`, which no module declares".into()
    } else {
        return Ok(());
    };
    Err(files.error(shader.entry_point, message))
}
