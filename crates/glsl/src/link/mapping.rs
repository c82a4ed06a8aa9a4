//! Bindings and locations for the declarations that have none.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Client, Stage};

use crate::ir::*;
use crate::{Options, ResourceKind};

/// Whether a global is bound through a descriptor.
pub fn takes_binding(program: &Program, variable: &Variable) -> bool {
    let layout = &variable.qualifiers.layout;
    let is_elsewhere = layout.has_any(&Key::RECORDS) || layout.has(Key::DescriptorHeap);
    let is_resource = program.block_of(variable).is_some()
        || program.types.contents(variable.ty).has(Contents::OPAQUE)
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

/// Gives each resource that reachable code uses the first free binding of its set, in the order of
/// declaration.
pub fn map_bindings(
    program: &Program,
    options: &Options,
    is_live: impl Fn(VarId) -> bool,
) -> FxHashMap<VarId, u32> {
    let resources: Vec<VarId> = program
        .globals
        .iter()
        .copied()
        .filter(|&id| takes_binding(program, &program[id]))
        .collect();

    // In OpenGL each element of an array takes a binding.
    let slots = |variable: &Variable| {
        if options.client == Client::OpenGl {
            program.types.elements(variable.ty).min(4096)
        } else {
            1
        }
    };

    // A set, and the kind of resource if each counts apart.
    let set = |variable: &Variable| {
        let kind = kind_of(program, variable).filter(|_| options.placement.per_kind);
        (variable.qualifiers.layout.get(Key::Set).unwrap_or(0), kind)
    };
    let mut taken = FxHashSet::default();
    for variable in resources.iter().map(|&id| &program[id]) {
        let bindings = variable
            .qualifiers
            .layout
            .get(Key::Binding)
            .map_or(0..0, |first| first..first.saturating_add(slots(variable)));
        taken.extend(bindings.map(|binding| (set(variable), binding)));
    }

    let mut open: Vec<VarId> = resources
        .into_iter()
        .filter(|&id| is_live(id) && !program[id].qualifiers.layout.has(Key::Binding))
        .collect();
    // As in glslang, those that name a set come first.
    open.sort_by_key(|&id| !program[id].qualifiers.layout.has(Key::Set));
    // For each set and base, a binding below which none is free.
    let mut lowest = FxHashMap::default();
    let mut assigned = FxHashMap::default();

    for id in open {
        let variable = &program[id];
        let set @ (number, _) = set(variable);
        let count = slots(variable);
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

/// Gives the inputs, the outputs and the plain uniforms that have no location the first free ones.
pub(super) fn map_locations(program: &mut Program, options: &Options) {
    for storage in [Storage::In, Storage::Out, Storage::Uniform] {
        let mut taken: Vec<(u32, u32)> = Vec::new();
        let mut open = Vec::new();
        for (id, variable) in program.globals_in(storage) {
            let members = program.members_of(variable);
            let ty = program.type_per_vertex(variable);
            let count = |ty| count_locations(program, options, storage, ty);

            let before = taken.len();
            let parts = members.iter().map(|member| (&member.qualifiers, member.ty));
            for (qualifiers, ty) in parts.chain([(&variable.qualifiers, ty)]) {
                if let Some(first) = qualifiers.layout.get(Key::Location) {
                    taken.push((first, first.saturating_add(count(ty))));
                }
            }
            if taken.len() == before && takes_location(program, options, variable) {
                open.push((id, count(ty)));
            }
        }

        taken.sort_unstable();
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
            || program.types.contents(variable.ty).has(Contents::COUNTER)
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
