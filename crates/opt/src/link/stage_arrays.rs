//! The inputs and outputs that have an element for each vertex or primitive, and whose size follows
//! from the layout of their stage (GLSL 4.4.1 and 4.4.2, and GL_EXT_mesh_shader).

use spirant_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::arrays;
use super::declarations::Global;
use super::shaders::Shader;
use crate::ir::{Id, NONE, Program, id_args};

/// Gives such an array the size that the stage's layout says. The error is that size.
pub fn fit(program: &mut Program, shader: &Shader, global: &mut Global) -> Result<(), u32> {
    let array = program.resolve(global.pointee);
    let Some(wanted) = size_from_stage(program, shader, global.variable) else { return Ok(()) };
    let Some(found) = arrays::length(program, array) else { return Ok(()) };
    if found == wanted {
        return Ok(());
    }
    if found > wanted || !global.declaration.is_unsized {
        return Err(wanted);
    }

    let operands = id_args([program.part_type(array, 0), program.uint_constant(wanted)]);
    global.pointee = program.add_global(Op::TypeArray, NONE, &operands);
    Ok(())
}

fn size_from_stage(program: &Program, shader: &Shader, variable: Id) -> Option<u32> {
    let number = |mode| {
        let number = *shader.modes.like(mode)?.literals.first()?;
        (number > 0).then_some(number)
    };
    // The vertices of the primitive that is declared in the group of this mode.
    let corners = |mode| {
        Some(match shader.modes.like(mode)?.mode {
            ExecutionMode::InputPoints | ExecutionMode::OutputPoints => 1,
            ExecutionMode::InputLines | ExecutionMode::OutputLinesEXT => 2,
            ExecutionMode::InputLinesAdjacency => 4,
            ExecutionMode::InputTrianglesAdjacency => 6,
            _ => 3,
        })
    };

    let storage = program.storage(variable)?;
    let primitives = number(ExecutionMode::OutputPrimitivesEXT);
    match program.built_in(variable) {
        // GL_NV_mesh_shader has one index for each corner, and not a vector for each primitive.
        Some(BuiltIn::PrimitiveIndicesNV) => {
            primitives?.checked_mul(corners(ExecutionMode::OutputPoints)?)
        }
        Some(
            BuiltIn::PrimitivePointIndicesEXT
            | BuiltIn::PrimitiveLineIndicesEXT
            | BuiltIn::PrimitiveTriangleIndicesEXT,
        ) => primitives,
        _ if !is_per_vertex(program, shader.stage, variable) => None,
        // Of the inputs, only those of a geometry shader have a size that a layout gives.
        _ if storage == StorageClass::Input => match shader.stage {
            ExecutionModel::Geometry => corners(ExecutionMode::Triangles),
            _ => None,
        },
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

    // A built-in outside a block, such as `gl_PrimitiveID`, is one for the whole primitive.
    by_stage
        && program.built_in(variable).is_none()
        && !has(Decoration::Patch)
        && !has(Decoration::PerTaskNV)
}

/// Whether a variable has a decoration, which a block has on all its members.
pub fn is_qualified(program: &Program, variable: Id, decoration: Decoration) -> bool {
    let block = program.without_arrays(program.pointee(variable));
    let is_on_member =
        |&&note: &&Id| matches!(program.decoration_of(note), (Some(_), kind) if kind == decoration);
    let members = program.decorations(block).iter().filter(is_on_member).count() as u32;
    program.is_decorated(variable, decoration)
        || members > 0 && members == program.member_count(block)
}
