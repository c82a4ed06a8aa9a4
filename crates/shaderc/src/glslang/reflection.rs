//! The answers of `TProgram::buildReflection`, in a form that C++ can copy.

use std::ffi::{c_char, c_int, c_uint};

use spirant::Diagnostics;
use spirant::glsl::{ActiveResource, LinkedProgram, ReflectionOptions, ResourceList};

use super::log::Text;
use super::settings::resource_type;

/// `spirant_glslang_resource`. A number that is absent is -1.
#[repr(C)]
pub struct Resource {
    name: *const c_char,
    /// Its line in the listing.
    line: *const c_char,
    /// Its place in [`ResourceList::ALL`].
    list: c_int,
    offset: c_int,
    gl_type: c_int,
    size: c_int,
    block: c_int,
    members: c_int,
    stride: c_int,
    top_stride: c_int,
    top_size: c_int,
    stages: c_uint,
    binding: c_int,
    set: c_int,
    location: c_int,
    resource_type: c_int,
    is_read_only: bool,
    is_write_only: bool,
    is_push_constant: bool,
}

/// `spirant_glslang_reflection`
#[repr(C)]
pub struct View {
    resources: *const Resource,
    count: usize,
    listing: *const c_char,
    local_size: [c_uint; 3],
    tile_shading_rate: [c_uint; 3],
}

pub struct Reflection {
    pub view: View,
    /// What the view points to.
    _resources: Vec<Resource>,
    _texts: Vec<Text>,
}

/// From `EShReflectionOptions`.
fn options(flags: c_uint) -> ReflectionOptions {
    let has = |bit: u32| flags & 1 << bit != 0;
    ReflectionOptions::default()
        .drop_indices(!has(0))
        .first_elements_of_buffers(has(0))
        .array_suffix(has(1))
        .any_stages(has(2))
        .separate_buffers(has(3))
        .all_members(has(4))
        .unwrap_blocks(has(5))
        .all_inputs_and_outputs(has(6))
        .fixed_storage_blocks(has(7))
        .fixed_uniform_blocks(has(8))
}

fn number(value: impl TryInto<c_int>) -> c_int {
    value.try_into().unwrap_or(c_int::MAX)
}

impl Reflection {
    pub fn new(program: &mut LinkedProgram, flags: c_uint) -> Result<Self, Diagnostics> {
        let active = program.reflect(options(flags))?;
        let mut texts = Vec::new();
        let mut keep = |text: String| texts.push_mut(Text::new(text)).as_ptr();

        let mut resources = Vec::new();
        for list in ResourceList::ALL {
            for entry in active.list(list) {
                let name = keep(entry.name.clone());
                resources.push(Resource::new(entry, list, name, keep(entry.to_string())));
            }
        }

        let view = View {
            resources: resources.as_ptr(),
            count: resources.len(),
            listing: keep(active.to_string()),
            local_size: active.local_size.unwrap_or_default(),
            tile_shading_rate: active.tile_shading_rate,
        };
        Ok(Self { view, _resources: resources, _texts: texts })
    }
}

impl Resource {
    fn new(
        entry: &ActiveResource,
        list: ResourceList,
        name: *const c_char,
        line: *const c_char,
    ) -> Self {
        Self {
            name,
            line,
            list: list as c_int,
            offset: entry.offset.map_or(-1, number),
            gl_type: entry.gl_type as c_int,
            size: number(entry.size),
            block: entry.block.map_or(-1, number),
            members: if entry.members == 0 { -1 } else { number(entry.members) },
            stride: number(entry.stride),
            top_stride: number(entry.top_stride),
            top_size: entry.top_size.map_or(-1, number),
            stages: entry.stages,
            binding: entry.binding.map_or(-1, number),
            set: entry.set.map_or(-1, number),
            location: entry.location.map_or(-1, number),
            resource_type: entry.kind.and_then(resource_type).map_or(-1, number),
            is_read_only: entry.is_read_only,
            is_write_only: entry.is_write_only,
            is_push_constant: entry.is_push_constant,
        }
    }
}
