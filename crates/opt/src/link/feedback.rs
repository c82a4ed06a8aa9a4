//! Checks that the outputs which the files of a shader capture fit their buffers (GLSL 4.60
//! §4.4.2.1).

use std::collections::BTreeMap;

use spirant_spirv::Decoration;
use spirant_spirv::file_facts::stride_name;

use super::files::Files;
use super::shaders::Shader;
use super::sizes::{Size, Sizes, round_up};
use super::slots::clash;
use crate::error::Result;
use crate::ir::{Id, Program};

#[derive(Default)]
struct Buffer {
    variables: Vec<Id>,
    /// Each captured variable or member, with its offset.
    parts: Vec<(u32, Size, Id)>,
}

/// Also gives each buffer one stride: the declared one, or else what all files need together.
pub fn settle(
    program: &mut Program,
    files: &Files,
    shader: &Shader,
    sizes: &Sizes,
    variables: &[Id],
) -> Result<()> {
    let mut buffers: BTreeMap<u32, Buffer> = BTreeMap::new();
    for &variable in variables {
        let Some(number) = program.decoration(variable, Decoration::XfbBuffer) else { continue };
        let buffer = buffers.entry(number).or_default();
        let ty = program.pointee(variable);
        let block = program.without_arrays(ty);
        let members = program.member_decorations(block);
        let offset_of = |index: u32| {
            Some((*members.get(&(index, Decoration::Offset))?, program.part_type(block, index)))
        };
        let own = program.decoration(variable, Decoration::Offset).map(|offset| (offset, ty));
        for (offset, ty) in (0..program.arg_count(block) as u32).filter_map(offset_of).chain(own) {
            buffer.parts.push((offset, sizes.of(ty), variable));
        }
        buffer.variables.push(variable);
    }

    for (number, Buffer { variables, mut parts }) in buffers {
        let declared = shader.modes.number(&stride_name(number));
        let is_shared = |&other: &Id| files.index_of(other) != files.index_of(variables[0]);
        if declared.is_none() && !variables.iter().any(is_shared) {
            continue;
        }
        parts.sort_by_key(|&(offset, _, variable)| (offset, variable));
        let mut end = 0;
        let mut last: Option<Id> = None;
        for &(offset, size, variable) in &parts {
            if let Some(other) = last.filter(|&other| offset < end && other != variable) {
                let claim = format!("take offset {offset} of transform feedback buffer {number}");
                return Err(clash(
                    program,
                    files,
                    [other.min(variable), other.max(variable)],
                    &claim,
                ));
            }
            end = offset.saturating_add(size.bytes);
            last = Some(variable);
        }

        let alignment = parts.iter().map(|(_, size, _)| size.alignment).max().unwrap_or(4).max(1);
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
            None => {
                let foreign =
                    variables.iter().filter(|&&variable| files.of(variable).facts.is_empty());
                foreign
                    .filter_map(|&variable| program.decoration(variable, Decoration::XfbStride))
                    .fold(needed, u32::max)
            }
        };
        for variable in variables {
            program.set_decoration(variable, Decoration::XfbStride, &[stride]);
        }
    }
    Ok(())
}
