//! Bindings and locations for the declarations that have none.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Client, Stage};

use crate::ir::*;
use crate::sort::sort_by_number;
use crate::{Options, ResourceKind};

/// Whether a global is bound through a descriptor.
pub fn takes_binding(program: &Program, variable: &Variable) -> bool {
    let layout = &variable.qualifiers.layout;
    let is_elsewhere = layout.has_any(&Key::RECORDS) || layout.has(Key::DescriptorHeap);
    let is_resource = program.block_of(variable).is_some()
        || program.types.holds(variable.ty, Contents::OPAQUE)
        || variable.qualifiers.layout.has(Key::Binding);
    variable.qualifiers.storage.is_resource() && is_resource && !is_elsewhere
}

/// Whether a global is an array of arrays of descriptors, which Vulkan takes laid end to end.
#[inline]
pub fn is_flattened(program: &Program, options: &Options, variable: &Variable) -> bool {
    variable.ty.is_array()
        && program.types.element(variable.ty).is_array()
        && options.client == Client::Vulkan
        && takes_binding(program, variable)
}

pub fn kind_of(program: &Program, variable: &Variable) -> Option<ResourceKind> {
    Some(match program.types.base(variable.ty).kind() {
        _ if variable.qualifiers.storage == Storage::Buffer => ResourceKind::StorageBlock,
        _ if program.block_of(variable).is_some() => ResourceKind::UniformBlock,
        Kind::Image(Image { kind: ImageKind::Combined, .. }) => ResourceKind::CombinedSampler,
        Kind::Image(Image { kind: ImageKind::Storage, .. }) => ResourceKind::Image,
        Kind::Image(_) => ResourceKind::Texture,
        Kind::Simple(Simple::Sampler | Simple::ShadowSampler) => ResourceKind::Sampler,
        Kind::Simple(Simple::AccelerationStructure) => ResourceKind::AccelerationStructure,
        _ => return None,
    })
}

/// The globals that have a binding in the module.
fn resources(program: &Program, options: &Options) -> impl Iterator<Item = VarId> {
    let is_removed = |variable| {
        options.combine_samplers && kind_of(program, variable) == Some(ResourceKind::Sampler)
    };
    let is_bound = move |variable| takes_binding(program, variable) && !is_removed(variable);
    program.globals.iter().copied().filter(move |&id| is_bound(&program[id]))
}

/// Gives each resource that reachable code uses the first free binding of its set, in the order of
/// declaration. The bindings of the `others` are not free.
pub fn map_bindings(
    program: &Program,
    others: &[&Program],
    options: &Options,
    is_live: impl Fn(VarId) -> bool,
) -> FxHashMap<VarId, u32> {
    // In OpenGL each element of an array takes a binding.
    let slots = |program: &Program, variable: &Variable| {
        if options.client == Client::OpenGl {
            program.types.elements(variable.ty).min(4096)
        } else {
            1
        }
    };

    // A set, and the kind of resource if each counts apart.
    let set = |program: &Program, variable: &Variable| {
        let kind = kind_of(program, variable).filter(|_| options.placement.per_kind);
        (variable.qualifiers.layout.get(Key::Set).unwrap_or(0), kind)
    };
    let mut taken = FxHashSet::default();
    for &owner in others.iter().chain([&program]) {
        for variable in resources(owner, options).map(|id| &owner[id]) {
            let Some(first) = variable.qualifiers.layout.get(Key::Binding) else { continue };
            let bindings = first..first.saturating_add(slots(owner, variable));
            taken.extend(bindings.map(|binding| (set(owner, variable), binding)));
        }
    }

    let mut open: Vec<VarId> = resources(program, options)
        .filter(|&id| is_live(id) && !program[id].qualifiers.layout.has(Key::Binding))
        .collect();
    // As in glslang, those that name a set come first.
    sort_by_number(&mut open, |&id| (!program[id].qualifiers.layout.has(Key::Set)).into());
    // For each set and base, a binding below which none is free.
    let mut lowest = FxHashMap::default();
    let mut assigned = FxHashMap::default();

    for id in open {
        let variable = &program[id];
        let set @ (number, _) = set(program, variable);
        let count = slots(program, variable);
        let base = options.placement.base(kind_of(program, variable), program.stage, number);
        let base = base.min(i32::MAX as u32);

        let lowest = lowest.entry((set, base)).or_insert(base);
        *lowest = (*lowest..).find(|&binding| !taken.contains(&(set, binding))).unwrap_or(0);
        let first = (*lowest..)
            .find(|&first| (first..first + count).all(|binding| !taken.contains(&(set, binding))))
            .unwrap_or(0);
        taken.extend((first..first + count).map(|binding| (set, binding)));
        assigned.insert(id, first);
    }
    assigned
}

/// The first location and the one after the last, for a variable and each member that has one.
fn given_locations(program: &Program, options: &Options, variable: &Variable) -> Vec<(u32, u32)> {
    let members = program.members_of(variable).iter().map(|member| (&member.qualifiers, member.ty));
    let parts = members.chain([(&variable.qualifiers, program.type_per_vertex(variable))]);
    let range = |(qualifiers, ty): (&Qualifiers, Type)| {
        let first = qualifiers.layout.get(Key::Location)?;
        let count = count_locations(program, options, variable.qualifiers.storage, ty);
        Some((first, first.saturating_add(count)))
    };
    parts.filter_map(range).collect()
}

/// Gives the inputs, the outputs and the plain uniforms that have no location the first free ones.
/// The locations of the uniforms of the `others` are not free.
pub(super) fn map_locations(program: &mut Program, others: &[&Program], options: &Options) {
    for storage in [Storage::In, Storage::Out, Storage::Uniform] {
        let mut taken = Vec::new();
        for other in others.iter().filter(|_| storage == Storage::Uniform) {
            for (_, variable) in other.globals_in(storage) {
                taken.extend(given_locations(other, options, variable));
            }
        }

        let mut open = Vec::new();
        for (id, variable) in program.globals_in(storage) {
            let given = given_locations(program, options, variable);
            if given.is_empty() && takes_location(program, options, variable) {
                let ty = program.type_per_vertex(variable);
                open.push((id, count_locations(program, options, storage, ty)));
            }
            taken.extend(given);
        }

        sort_by_number(&mut taken, |&(first, end)| u64::from(first) << 32 | u64::from(end));
        let mut next = if storage == Storage::Uniform { options.placement.uniform_base } else { 0 };
        for (id, count) in open {
            for &(first, end) in &taken {
                if first < next.saturating_add(count) && next < end {
                    next = end;
                }
            }
            program[id].qualifiers.layout.set(Key::Location, next);
            next = next.saturating_add(count);
        }
    }
}

fn takes_location(program: &Program, options: &Options, variable: &Variable) -> bool {
    let members = program.members_of(variable);
    let is_built_in = variable.built_in.is_some()
        || members.first().is_some_and(|member| member.built_in.is_some())
        || variable.qualifiers.has_intrinsics();
    let is_bound = variable.qualifiers.storage == Storage::Uniform
        && (!members.is_empty()
            || program.types.holds(variable.ty, Contents::COUNTER)
            || options.client == Client::Vulkan);
    !is_built_in && !is_bound && !variable.qualifiers.flags.has(Flags::PER_TASK)
}

fn count_locations(program: &Program, options: &Options, storage: Storage, ty: Type) -> u32 {
    if storage == Storage::Uniform {
        return uniform_locations(&program.types, ty);
    }
    let is_opengl_attribute = storage == Storage::In
        && program.stage == Stage::Vertex
        && options.client != Client::Vulkan;
    program.measures.locations(&program.types, ty, is_opengl_attribute)
}

/// GLSL §4.4.3: each innermost member or element of a uniform takes one location.
fn uniform_locations(types: &Types, ty: Type) -> u32 {
    let each = types.base(ty).as_struct().map_or(1, |id| {
        types[id]
            .members
            .iter()
            .map(|member| uniform_locations(types, member.ty))
            .fold(0, u32::saturating_add)
    });
    each.saturating_mul(types.elements(ty))
}
