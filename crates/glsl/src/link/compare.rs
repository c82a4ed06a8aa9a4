//! Whether two declarations, in two files or two stages, are alike (GLSL §4.2 and §4.3.9).

use spirant_syntax::{Interner, Symbol};

use crate::ir::*;

/// A stage, with the table of its names. Stages that were checked apart each have their own.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub program: &'a Program,
    pub names: &'a Interner,
}

impl<'a> Side<'a> {
    fn text(self, name: Option<Symbol>) -> Option<&'a str> {
        name.map(|name| self.names.text(name))
    }

    /// The name that other stages know a global by, and whether that is the name of a block.
    pub fn interface_name(self, variable: &Variable) -> Option<(&'a str, bool)> {
        let Some(block) = self.program.block_of(variable) else {
            return Some((
                self.text(variable.name.filter(|_| variable.built_in.is_none()))?,
                false,
            ));
        };
        let block = &self.program.types[block];
        let is_built_in = block.members.first().is_some_and(|member| member.built_in.is_some());
        Some((self.text(block.name.filter(|_| !is_built_in))?, true))
    }
}

/// Whether two types are declared alike. An array of no size matches any.
pub fn same_type(
    (a_side, a): (Side<'_>, Type),
    (b_side, b): (Side<'_>, Type),
    with_layouts: bool,
) -> bool {
    let a_types = &a_side.program.types;
    let b_types = &b_side.program.types;
    let is_one_stage = std::ptr::eq(a_types, b_types);
    if is_one_stage && a == b {
        return true;
    }

    // In one module two sizes must also stay the same when they are specialized.
    let same_size = |a: Size, b: Size| {
        if is_one_stage { a == b } else { a.default_value() == b.default_value() }
    };
    let same_name = |a, b| a_side.text(a) == b_side.text(b);
    let same_member = |(a, b): (&Member, &Member)| {
        let same_keys = |keys: &[Key]| {
            keys.iter().all(|&key| a.qualifiers.layout.get(key) == b.qualifiers.layout.get(key))
        };
        let placement = [Key::RowMajor, Key::Offset, Key::Align, Key::Location, Key::Component];
        let is_qualified_alike = a.qualifiers.flags == b.qualifiers.flags
            && same_keys(&[Key::XfbOffset, Key::DescriptorSize]);
        same_name(Some(a.name), Some(b.name))
            && (!is_one_stage || is_qualified_alike)
            && same_type((a_side, a.ty), (b_side, b.ty), with_layouts)
            && (!with_layouts || same_keys(&placement))
    };

    if let (Some((a, a_size)), Some((b, b_size))) = (a_types.as_array(a), b_types.as_array(b)) {
        let sizes_match =
            a_size == Size::Unsized || b_size == Size::Unsized || same_size(a_size, b_size);
        return sizes_match && same_type((a_side, a), (b_side, b), with_layouts);
    }
    if let (Some(first), Some(second)) = (a_types.as_parametric(a), b_types.as_parametric(b)) {
        return a.scalar() == b.scalar()
            && first.class == second.class
            && first.arguments.len() == second.arguments.len()
            && first.arguments.iter().zip(&second.arguments).all(|(&a, &b)| same_size(a, b));
    }
    match (a.kind(), b.kind()) {
        (Kind::Struct(a), Kind::Struct(b)) => {
            same_name(a_types[a].name, b_types[b].name)
                && a_types[a].members.len() == b_types[b].members.len()
                && a_types[a].members.iter().zip(&b_types[b].members).all(same_member)
        }
        // The blocks may refer to each other, and are compared where they are defined.
        (Kind::Reference(a), Kind::Reference(b)) => same_name(a_types[a].name, b_types[b].name),
        _ => a == b || a.is_error() || b.is_error(),
    }
}

/// The keys that must be equal where both declarations have them.
const IF_BOTH_HAVE: [Key; 13] = [
    Key::Location,
    Key::Component,
    Key::Index,
    Key::Binding,
    Key::Set,
    Key::Offset,
    Key::Packing,
    Key::RowMajor,
    Key::ConstantId,
    Key::InputAttachmentIndex,
    Key::XfbBuffer,
    Key::XfbOffset,
    Key::Stream,
];

/// The keys whose absence says something too.
const OF_ITS_KIND: [Key; 13] = [
    Key::TileAttachment,
    Key::PushConstant,
    Key::Bank,
    Key::MemberOffset,
    Key::ShaderRecord,
    Key::HitObjectRecord,
    Key::ConstantId,
    Key::BufferReference,
    Key::ReferenceAlign,
    Key::DescriptorHeap,
    Key::DescriptorSize,
    Key::DescriptorStride,
    Key::BufferType,
];

fn layouts_differ(a: &Layout, b: &Layout, in_one_stage: bool) -> bool {
    let contradicts = |&key: &Key| a.has(key) && b.has(key) && a.get(key) != b.get(key);
    let differs = |&key: &Key| a.get(key) != b.get(key);
    let is_row_major = |layout: &Layout| layout.get(Key::RowMajor) == Some(1);
    // A location by itself has the component 0 and the index 0.
    let place =
        |layout: &Layout| [Key::Component, Key::Index].map(|key| layout.get(key).unwrap_or(0));
    let is_moved = a.has(Key::Location) && b.has(Key::Location) && place(a) != place(b);
    IF_BOTH_HAVE.iter().any(contradicts)
        || in_one_stage
            && (OF_ITS_KIND.iter().any(differs) || is_row_major(a) != is_row_major(b) || is_moved)
}

fn heap_offsets_differ(program: &Program, a: &Variable, b: &Variable) -> bool {
    let offset = |variable: &Variable| {
        Some(program.heap_values[variable.qualifiers.layout.get(Key::HeapOffset)? as usize])
    };
    match (offset(a), offset(b)) {
        (Some(a), Some(b)) => match (program.fixed_integer(a), program.fixed_integer(b)) {
            (None, None) => !program.are_alike(a, b),
            (a, b) => a != b,
        },
        (a, b) => a != b,
    }
}

/// GLSL §4.2: several initializers of one global must all be constant, and have one value. That
/// must hold under any specialization.
fn initializers_conflict(program: &Program, a: &Variable, b: &Variable) -> bool {
    // The initializer of a constant that has an id is only its default.
    !a.qualifiers.layout.has(Key::ConstantId)
        && a.initializer.zip(b.initializer).is_some_and(|(a, b)| {
            program.is_computed(a) || program.is_computed(b) || !program.are_alike(a, b)
        })
}

/// What sets two declarations of one global apart.
pub fn difference(
    (a_side, a): (Side<'_>, &Variable),
    (b_side, b): (Side<'_>, &Variable),
    in_one_stage: bool,
) -> Option<&'static str> {
    let is_es = a_side.program.version.is_es();
    let storage = a.qualifiers.storage;
    let a_value = a.value.and_then(|value| a_side.program.value(value));
    let b_value = b.value.and_then(|value| b_side.program.value(value));

    if storage != b.qualifiers.storage {
        Some("storage qualifier")
    } else if !same_type((a_side, a.ty), (b_side, b.ty), true) {
        Some("type")
    } else if a.name.is_some() != b.name.is_some()
        || in_one_stage && a.name != b.name && !storage.is_resource()
    {
        Some("instance name")
    } else if layouts_differ(&a.qualifiers.layout, &b.qualifiers.layout, in_one_stage) {
        Some("layout")
    } else if in_one_stage && heap_offsets_differ(a_side.program, a, b) {
        Some("`heap_offset`")
    } else if a.qualifiers.flags != b.qualifiers.flags && (in_one_stage || is_es) {
        Some("set of qualifiers")
    } else if a.qualifiers.precision != b.qualifiers.precision
        && is_es
        && (in_one_stage || a.is_used && b.is_used)
    {
        Some("precision")
    } else if a_value.is_some() && b_value.is_some() && a_value != b_value
        || in_one_stage && initializers_conflict(a_side.program, a, b)
    {
        Some("initializer")
    } else {
        None
    }
}
