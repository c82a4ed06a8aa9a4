//! The sizes of arrays that a file declares without one (GLSL 4.60 §4.1.9).

use spirant_spirv::file_facts::Declaration;
use spirant_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::declarations::{Difference, Global};
use super::merge::statements;
use super::shaders::Shader;
use super::unify::{Rules, have_same_names, unify};
use crate::ir::{Id, NONE, Program};

#[derive(Clone, Copy)]
pub struct Array {
    pub ty: Id,
    /// Whether its length is only the least that a file needs.
    pub is_unsized: bool,
}

/// The length, with a specialization constant at its default. `None` for a runtime array or an
/// expression.
pub fn length(program: &Program, array: Id) -> Option<u32> {
    let constant = program.id(array, 1);
    matches!(program[constant].op, Op::Constant | Op::SpecConstant)
        .then(|| program.word(constant, 0))
}

/// The one whose length serves both files.
pub fn choose(program: &mut Program, a: Array, b: Array) -> Result<Array, Difference> {
    let exceeds = |a: Array, b: Array| {
        length(program, a.ty).zip(length(program, b.ty)).is_some_and(|(a, b)| a > b)
    };
    match (a.is_unsized, b.is_unsized) {
        (true, true) if program[b.ty].op == Op::TypeRuntimeArray || exceeds(b, a) => Ok(b),
        (true, true) => Ok(a),
        (true, false) if !exceeds(a, b) => Ok(b),
        (false, true) if !exceeds(b, a) => Ok(a),
        (false, false)
            if unify(program, program.id(a.ty, 1), program.id(b.ty, 1), Rules::Spirv) =>
        {
            Ok(a)
        }
        _ => Err("array size"),
    }
}

/// Like [`choose`], for a member of two blocks, whose types must be alike in all else.
pub fn merge_members(program: &mut Program, a: Array, b: Array) -> Result<Array, Difference> {
    let are_arrays = program.is_array(a.ty) && program.is_array(b.ty);
    let [x, y] = [a.ty, b.ty].map(|ty| if are_arrays { program.id(ty, 0) } else { ty });
    let has_one_stride = program.decoration(a.ty, Decoration::ArrayStride)
        == program.decoration(b.ty, Decoration::ArrayStride);
    if !has_one_stride || !unify(program, x, y, Rules::Glsl) {
        return Err("type or layout");
    }
    if !are_arrays || unify(program, a.ty, b.ty, Rules::Glsl) {
        return Ok(Array { ty: program.resolve(a.ty), is_unsized: a.is_unsized && b.is_unsized });
    }
    choose(program, a, b)
}

pub fn member(program: &Program, block: Id, declaration: &Declaration, index: u32) -> Array {
    Array {
        ty: program.part_type(block, index),
        is_unsized: declaration.unsized_members.contains(&index),
    }
}

/// Of two blocks with members of no size, the one that is large enough for both files.
pub fn merge_blocks(
    program: &mut Program,
    (a, first): (Id, &mut Declaration),
    (b, second): (Id, &Declaration),
) -> Result<Id, Difference> {
    let count = program.arg_count(a);
    if program[a].op != Op::TypeStruct
        || program[b].op != Op::TypeStruct
        || count != program.arg_count(b)
        || !have_same_names(program, a, b)
    {
        return Err("type");
    }

    let mut members = Vec::new();
    for index in 0..count as u32 {
        members.push(merge_members(
            program,
            member(program, a, first, index),
            member(program, b, second, index),
        )?);
    }

    first.unsized_members =
        (0..count as u32).filter(|&index| members[index as usize].is_unsized).collect();

    // The places of the members after such an array follow from its size.
    let resized =
        (0..count).find(|&index| program.id(a, index) != program.id(b, index)).unwrap_or(count);
    let counts = |note: Id| match program.decoration_of(note) {
        (_, Decoration::RelaxedPrecision) => false,
        (Some(index), Decoration::Offset | Decoration::Location) => index as usize <= resized,
        _ => true,
    };
    if statements(program, program[a].decorations, counts)
        != statements(program, program[b].decorations, counts)
    {
        return Err("type or layout");
    }
    if resized == count && unify(program, a, b, Rules::Glsl) {
        return Ok(program.resolve(a));
    }

    let fits = |&block: &Id| {
        program.ids(block).eq(members.iter().map(|member| program.resolve(member.ty)))
    };
    [a, b]
        .into_iter()
        .find(fits)
        .ok_or("layout, as each file needs more of one of its unsized arrays,")
}

/// An array of the same length.
pub fn with_element(program: &mut Program, array: Id, element: Id) -> Id {
    if program.id(array, 0) == program.resolve(element) {
        return array;
    }
    let mut operands = program.args(array).to_vec();
    operands[0] = element.into();
    program.add_global(program[array].op, NONE, &operands)
}

/// Gives an array of vertices or primitives the size that the stage's layout says. The error is
/// that size.
pub fn fit_to_stage(
    program: &mut Program,
    shader: &Shader,
    global: &mut Global,
) -> Result<(), u32> {
    let array = program.resolve(global.pointee);
    let (Some(wanted), Some(found)) =
        (size_from_stage(program, shader, global.variable), length(program, array))
    else {
        return Ok(());
    };
    if program[array].op != Op::TypeArray || found == wanted {
        return Ok(());
    }
    if found > wanted || !global.declaration.is_unsized {
        return Err(wanted);
    }

    let constant = program.uint_constant(wanted);
    global.pointee =
        program.add_global(Op::TypeArray, NONE, &[program.id(array, 0).into(), constant.into()]);
    Ok(())
}

fn size_from_stage(program: &Program, shader: &Shader, variable: Id) -> Option<u32> {
    let number =
        |mode| shader.modes.like(mode)?.literals.first().copied().filter(|&number| number > 0);
    let corners = |mode| {
        Some(match shader.modes.like(mode)?.mode {
            ExecutionMode::InputPoints | ExecutionMode::OutputPoints => 1,
            ExecutionMode::InputLines | ExecutionMode::OutputLinesEXT => 2,
            ExecutionMode::InputLinesAdjacency => 4,
            ExecutionMode::InputTrianglesAdjacency => 6,
            _ => 3,
        })
    };

    let primitives = number(ExecutionMode::OutputPrimitivesEXT);
    match (
        program.decoration(variable, Decoration::BuiltIn).map(BuiltIn),
        program.storage(variable)?,
    ) {
        (Some(BuiltIn::PrimitiveIndicesNV), _) => {
            primitives?.checked_mul(corners(ExecutionMode::OutputPoints)?)
        }
        (
            Some(
                BuiltIn::PrimitivePointIndicesEXT
                | BuiltIn::PrimitiveLineIndicesEXT
                | BuiltIn::PrimitiveTriangleIndicesEXT,
            ),
            _,
        ) => primitives,
        _ if !is_per_vertex(program, shader.stage, variable) => None,
        (_, StorageClass::Input) if shader.stage == ExecutionModel::Geometry => {
            corners(ExecutionMode::Triangles)
        }
        (_, StorageClass::Input) => None,
        _ if is_qualified(program, variable, Decoration::PerPrimitiveEXT) => primitives,
        _ => number(ExecutionMode::OutputVertices),
    }
}

/// Whether the outermost array of a variable has an element for each vertex or primitive.
pub fn is_per_vertex(program: &Program, stage: ExecutionModel, variable: Id) -> bool {
    use ExecutionModel as Model;
    let has = |decoration| is_qualified(program, variable, decoration);
    let by_stage = match (stage, program.storage(variable)) {
        (
            Model::Geometry | Model::TessellationControl | Model::TessellationEvaluation,
            Some(StorageClass::Input),
        ) => true,
        (Model::TessellationControl | Model::MeshEXT, Some(StorageClass::Output)) => true,
        _ => has(Decoration::PerVertexKHR),
    };
    by_stage
        && program.decoration(variable, Decoration::BuiltIn).is_none()
        && !has(Decoration::Patch)
        && !has(Decoration::PerTaskNV)
}

/// Whether a variable has a decoration, which a block has on all its members.
pub fn is_qualified(program: &Program, variable: Id, decoration: Decoration) -> bool {
    let block = program.without_arrays(program.pointee(variable));
    let is_it =
        |&&note: &&Id| matches!(program.decoration_of(note), (Some(_), kind) if kind == decoration);
    let members = program.notes(program[block].decorations).iter().filter(is_it).count();
    program.decoration(variable, decoration).is_some()
        || members > 0 && members == program.arg_count(block)
}
