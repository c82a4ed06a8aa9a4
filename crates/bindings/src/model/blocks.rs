//! Finds the blocks of a pipeline, and gives each a structure.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use spirant_reflect::{Base, Declaration, Pipeline, Variable, VariableKind as Kind};
use spirant_spirv::Id;

use super::shape::{Cause, is_runtime_array};
use super::structures::{Builder, InModule};
use super::{Name, Structure};
use crate::BindingsError;

/// One structure of the host, and the blocks of one or more stages that it serves.
struct Block {
    name: Name,
    /// `None` for what a buffer reference points to.
    kind: Option<Kind>,
    parts: Vec<InModule<Id>>,
}

pub fn structures(pipeline: &Pipeline) -> Result<Vec<Structure>, BindingsError> {
    let mut builder = Builder::new(pipeline);
    for block in variable_blocks(pipeline) {
        add(&mut builder, pipeline, &block)?;
    }

    // A shader may also make a reference from a number, and then no member leads to its block.
    for (position, module) in pipeline.modules.iter().enumerate() {
        let structures = module.reflection.structures.iter();
        let referenced = structures.filter(|(_, own)| own.is_block && own.is_referenced);
        builder.referenced.extend(referenced.map(|(&id, _)| (position, id)));
    }
    let mut done = FxHashSet::default();
    let mut next = 0;
    while let Some(&key) = builder.referenced.get(next) {
        next += 1;
        if let (true, Ok(name)) = (done.insert(key), builder.structure_name(key)) {
            add(&mut builder, pipeline, &Block { name, kind: None, parts: vec![key] })?;
        }
    }
    Ok(builder.structures)
}

fn add(builder: &mut Builder<'_>, pipeline: &Pipeline, block: &Block) -> Result<(), BindingsError> {
    let mut module = block.parts[0].0;
    lay_out(builder, block, &mut module).map_err(|cause| {
        let path = [&block.name.text].into_iter().chain(&builder.path);
        let path: Vec<String> = path.map(|name| name.escape_debug().to_string()).collect();
        BindingsError {
            module: pipeline.modules[module].name.clone(),
            message: format!("`{}` {cause}", path.join(".")),
        }
    })
}

/// `module` is left at the one that an error is about.
fn lay_out(builder: &mut Builder<'_>, block: &Block, module: &mut usize) -> Result<(), Cause> {
    let mut members = Vec::new();
    let mut size = 0;
    for &key in &block.parts {
        *module = key.0;
        let extent = builder.extent(key, 0)?;
        let own_size = match block.kind {
            // std140 rounds a block up to a `vec4`, and WebGPU wants a buffer of that size.
            Some(Kind::UniformBuffer) => extent.full.next_multiple_of(16),
            // A byte more would lie outside the range of the pipeline's layout.
            Some(Kind::PushConstant) => {
                builder.declared(key)?.size.unwrap_or(0).next_multiple_of(4)
            }
            _ => extent.full,
        };
        size = own_size.max(size);
        members.extend(builder.members(key)?);
    }

    // The stages agree, so members that overlap have one offset. The longest stands for them all.
    if block.parts.len() > 1 {
        members.sort_by_key(|(_, (_, member))| {
            (member.offset, Reverse((is_runtime_array(member), member.size)))
        });
        members.dedup_by_key(|(_, (_, member))| member.offset);
    }
    builder.structure(block.name.clone(), &members, size, 0).map(drop)
}

/// The blocks that variables hold. Stages that give one buffer's block one name share a structure.
fn variable_blocks(pipeline: &Pipeline) -> Vec<Block> {
    let bindings = pipeline.sets.iter().flat_map(|set| &set.bindings);
    let mut buffers: Vec<Vec<Declaration>> = bindings.map(|own| own.declarations.clone()).collect();
    let ranges = pipeline.push_constant_ranges.iter();
    buffers.push(ranges.flat_map(|range| range.declarations.clone()).collect());

    let mut blocks: Vec<Block> = Vec::new();
    let mut done = FxHashSet::default();
    for mut declarations in buffers {
        declarations.sort();
        declarations.dedup();
        done.extend(declarations.iter().map(|own| (own.module, own.variable)));

        // Two blocks of one module may read the same bytes differently.
        let may_merge = declarations.is_sorted_by(|one, next| one.module < next.module);
        let first = if may_merge { blocks.len() } else { usize::MAX };
        for declaration in declarations {
            let variable = pipeline.variable(declaration);
            let Some(block) = block(pipeline, declaration.module, variable) else { continue };
            match blocks.iter_mut().skip(first).find(|other| other.name == block.name) {
                Some(other) => other.parts.extend(block.parts),
                None => blocks.push(block),
            }
        }
    }

    // Shader records, and blocks that have no place in the layout.
    for (position, module) in pipeline.modules.iter().enumerate() {
        for (index, variable) in module.reflection.variables.iter().enumerate() {
            if !done.contains(&(position, index)) {
                blocks.extend(block(pipeline, position, variable));
            }
        }
    }
    blocks
}

fn block(pipeline: &Pipeline, module: usize, variable: &Variable) -> Option<Block> {
    let invented = match variable.kind {
        Kind::UniformBuffer | Kind::StorageBuffer => {
            format!("Set{}Binding{}", variable.set.unwrap_or(0), variable.binding.unwrap_or(0))
        }
        Kind::PushConstant => "PushConstants".into(),
        Kind::ShaderRecord => "ShaderRecord".into(),
        _ => return None,
    };
    let Base::Structure(id) = variable.ty.base else { return None };
    let declared = pipeline.modules[module].reflection.structures.get(&id)?;
    let name = Name::or_else(&declared.name, || invented);
    Some(Block { name, kind: Some(variable.kind), parts: vec![(module, id)] })
}
