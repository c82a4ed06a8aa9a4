//! The offsets of a block's members (GLSL §4.4.5): each is aligned, and no two members overlap.

use spirant_syntax::{Client, Code, Diagnostic, Interner, Span};

use crate::Options;
use crate::ir::*;
use crate::sort::sort_by_number;

/// What is wrong with the layout of a block. What concerns the whole block is reported at `span`.
pub fn offset_faults(
    program: &Program,
    names: &Interner,
    options: &Options,
    id: StructId,
    span: Span,
) -> Vec<Diagnostic> {
    let types = &program.types;
    let block = &types[id];
    let mut faults = Vec::new();
    let Some(arrangement) = block.block.as_ref().and_then(Arrangement::of_block) else {
        return faults;
    };
    if block.summary.contents.has(Contents::ERROR | Contents::OPAQUE)
        || block.members.iter().any(|member| types.holds(member.ty, Contents::BUFFER))
    {
        return faults;
    }

    let is_vulkan = options.client == Client::Vulkan;
    let mut placed: Vec<_> =
        program.measures.members(types, id, arrangement).zip(&block.members).collect();
    for &((_, extent), member) in &placed {
        let Some(offset) = member.qualifiers.layout.get(Key::Offset).map(u64::from) else {
            continue;
        };
        // Vulkan lets a vector lie anywhere that it does not straddle 16 bytes.
        let is_relaxed = is_vulkan
            && member.ty.is_vector()
            && offset % extent.stride == 0
            && offset % 16 + extent.size <= 16;
        if offset % extent.align != 0 && !is_relaxed {
            let ty = types.name(member.ty, names);
            let message = format!("the offset of `{ty}` must be a multiple of {}", extent.align);
            faults.push(Diagnostic::error(Code::Layout, member.span, message));
        }
    }

    // An array whose size the application decides has no end.
    if let Some(((_, extent), _)) = placed.last_mut().filter(|_| program.has_runtime_array(id)) {
        extent.size = u64::MAX;
    }
    // Only Vulkan lets members be out of order.
    if is_vulkan {
        sort_by_number(&mut placed, |&((offset, _), _)| offset);
    }
    for &[((offset, extent), before), ((next, _), member)] in placed.array_windows() {
        if offset.saturating_add(extent.size) > next {
            let message = format!(
                "`{}` lies before the end of `{}`",
                names.text(member.name),
                names.text(before.name)
            );
            faults.push(Diagnostic::error(Code::Overlap, member.span, message));
        }
    }

    if program.measures.extent(types, Type::structure(id), arrangement).size > u32::MAX.into() {
        let message = "the block is larger than the limit of 4 GiB";
        faults.push(Diagnostic::error(Code::Limit, span, message));
    }
    faults
}
