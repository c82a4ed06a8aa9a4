//! Checks that the outputs which the files of a shader capture fit their buffers (GLSL 4.4.2.1).

use std::collections::BTreeMap;

use spirant_spirv::Decoration;
use spirant_spirv::file_facts::stride_name;

use super::files::Files;
use super::shaders::Shader;
use super::sizes::{Size, Sizes, round_up};
use crate::error::Result;
use crate::ir::{Id, Program};

/// A variable, or a member of one, that is captured.
struct Part {
    offset: u32,
    size: Size,
    variable: Id,
}

#[derive(Default)]
struct Buffer {
    variables: Vec<Id>,
    parts: Vec<Part>,
}

/// Checks the buffers, and gives each one stride: the declared one, or else what all files need
/// together.
pub fn settle(
    program: &mut Program,
    files: &Files,
    shader: &Shader,
    sizes: &Sizes,
    variables: &[Id],
) -> Result<()> {
    for (number, Buffer { variables, mut parts }) in buffers(program, sizes, variables) {
        // A buffer that only one file knows of has been settled by its compiler.
        let declared = shader.modes.number(&stride_name(number));
        let is_shared = |&other: &Id| files.index_of(other) != files.index_of(variables[0]);
        if declared.is_none() && !variables.iter().any(is_shared) {
            continue;
        }

        parts.sort_by_key(|part| (part.offset, part.variable));
        let end = end_of(program, files, number, &parts)?;
        let alignment = parts.iter().map(|part| part.size.alignment).max().unwrap_or(4).max(1);
        let needed = round_up(end, alignment);
        let stride = match declared {
            Some((source, stride)) if stride < needed || stride % alignment != 0 => {
                let message = format!(
                    "the stride of transform feedback buffer {number} must be a multiple of \
                     {alignment} from {needed} on"
                );
                return Err(files.error(source, message));
            }
            Some((_, stride)) => stride,
            // A module without facts does not say whether its stride was declared.
            None => variables
                .iter()
                .filter(|&&variable| !files.of(variable).has_facts())
                .filter_map(|&variable| program.decoration(variable, Decoration::XfbStride))
                .fold(needed, u32::max),
        };

        for variable in variables {
            program.set_decoration(variable, Decoration::XfbStride, &[stride]);
        }
    }
    Ok(())
}

/// What is captured in each buffer, by its number.
fn buffers(program: &Program, sizes: &Sizes, variables: &[Id]) -> BTreeMap<u32, Buffer> {
    let mut buffers: BTreeMap<u32, Buffer> = BTreeMap::new();
    for &variable in variables {
        let Some(number) = program.decoration(variable, Decoration::XfbBuffer) else { continue };
        let buffer = buffers.entry(number).or_default();
        buffer.variables.push(variable);

        // Only what has an offset is captured.
        let mut capture =
            |offset, ty| buffer.parts.push(Part { offset, size: sizes.of(ty), variable });
        let ty = program.pointee(variable);
        let block = program.without_arrays(ty);
        let members = program.member_decorations(block);
        for index in 0..program.member_count(block) {
            if let Some(&offset) = members.get(&(index, Decoration::Offset)) {
                capture(offset, program.part_type(block, index));
            }
        }
        if let Some(offset) = program.decoration(variable, Decoration::Offset) {
            capture(offset, ty);
        }
    }
    buffers
}

/// Where the last of the parts ends, which are in order. Two variables must not overlap.
fn end_of(program: &Program, files: &Files, number: u32, parts: &[Part]) -> Result<u32> {
    let end = |part: &Part| part.offset.saturating_add(part.size.bytes);
    for (earlier, part) in parts.iter().zip(parts.iter().skip(1)) {
        if part.offset < end(earlier) && part.variable != earlier.variable {
            let mut pair = [earlier.variable, part.variable];
            pair.sort();
            let claim =
                format!("take offset {} of transform feedback buffer {number}", part.offset);
            return Err(files.clash(program, pair, &claim));
        }
    }
    Ok(parts.last().map_or(0, end))
}
