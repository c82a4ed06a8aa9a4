//! What can only be checked once all files of a stage, or all stages of a program, are known.

mod arrange;
mod feedback;
mod locations;
mod mapping;
mod offsets;
mod opaque_members;
mod relaxed;
mod sizes;
mod stage;
mod stages;
mod unread;

pub use arrange::arrange;
pub use feedback::check_feedback;
pub use locations::{Locations, overlap};
pub use mapping::{map_bindings, takes_binding};
pub use offsets::offset_faults;
use spirant_syntax::{Diagnostic, Session, Span};
pub use stage::{derivative_group_fault, link_stage, reachable};
pub use stages::link_stages;

use crate::ir::*;

#[cold]
fn report(session: &mut Session, span: Span, message: String) {
    session.diagnostics.push(Diagnostic::error(span, message));
}

/// Whether two types, perhaps of different stages, are declared alike. An array of no size matches
/// any.
fn same_type(a: (&Types, Type), b: (&Types, Type), with_qualifiers: bool) -> bool {
    let is_one_stage = std::ptr::eq(a.0, b.0);
    if is_one_stage && a.1 == b.1 {
        return true;
    }

    // In one module two sizes must also stay the same when they are specialized.
    let same_size = |m: Size, n: Size| {
        if is_one_stage { m == n } else { m.default_value() == n.default_value() }
    };
    match (a.0.as_array(a.1), b.0.as_array(b.1), a.1.kind(), b.1.kind()) {
        (Some((x, m)), Some((y, n)), ..) => {
            (m == Size::Unsized || n == Size::Unsized || same_size(m, n))
                && same_type((a.0, x), (b.0, y), with_qualifiers)
        }
        (.., Kind::Struct(x), Kind::Struct(y)) => {
            let x = &a.0[x];
            let y = &b.0[y];
            let same_member = |(m, n): (&Member, &Member)| {
                let keys = [Key::RowMajor, Key::Offset, Key::Align, Key::Location, Key::Component];
                let is_laid_out_alike = keys
                    .iter()
                    .all(|&key| m.qualifiers.layout.get(key) == n.qualifiers.layout.get(key));
                let is_qualified_alike = m.qualifiers.flags == n.qualifiers.flags
                    && m.qualifiers.layout.get(Key::XfbOffset)
                        == n.qualifiers.layout.get(Key::XfbOffset);
                m.name == n.name
                    && (!is_one_stage || is_qualified_alike)
                    && same_type((a.0, m.ty), (b.0, n.ty), with_qualifiers)
                    && (!with_qualifiers || is_laid_out_alike)
            };
            x.name == y.name
                && x.members.len() == y.members.len()
                && x.members.iter().zip(&y.members).all(same_member)
        }
        (.., Kind::Reference(x), Kind::Reference(y)) => a.0[x].name == b.0[y].name,
        (.., Kind::Parametric(_), Kind::Parametric(_)) => {
            a.0.as_parametric(a.1).zip(b.0.as_parametric(b.1)).is_some_and(|(x, y)| {
                (a.1.scalar(), x.class, x.arguments.len())
                    == (b.1.scalar(), y.class, y.arguments.len())
                    && x.arguments.iter().zip(&y.arguments).all(|(&m, &n)| same_size(m, n))
            })
        }
        _ => a.1 == b.1 || a.1.is_error() || b.1.is_error(),
    }
}

/// The keys whose absence says something too.
const OF_ITS_KIND: [Key; 7] = [
    Key::TileAttachment,
    Key::PushConstant,
    Key::ShaderRecord,
    Key::ConstantId,
    Key::BufferReference,
    Key::ReferenceAlign,
    Key::DescriptorHeap,
];

/// What sets two declarations of one global apart.
pub fn difference(
    a: (&Program, &Variable),
    b: (&Program, &Variable),
    in_one_stage: bool,
) -> Option<&'static str> {
    let x = &a.1.qualifiers;
    let y = &b.1.qualifiers;
    let differs = |keys: &[Key]| {
        keys.iter()
            .any(|&key| x.layout.get(key).zip(y.layout.get(key)).is_some_and(|(m, n)| m != n))
    };
    let is_row_major = |qualifiers: &Qualifiers| qualifiers.layout.get(Key::RowMajor) == Some(1);
    let values =
        a.1.value
            .and_then(|value| a.0.value(value))
            .zip(b.1.value.and_then(|value| b.0.value(value)));

    if x.storage != y.storage {
        Some("storage qualifier")
    } else if !same_type((&a.0.types, a.1.ty), (&b.0.types, b.1.ty), true) {
        Some("type")
    } else if a.1.name.is_some() != b.1.name.is_some()
        || in_one_stage && a.1.name != b.1.name && !x.storage.is_resource()
    {
        Some("instance name")
    } else if differs(&[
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
    ]) || in_one_stage
        && OF_ITS_KIND.iter().any(|&key| x.layout.get(key) != y.layout.get(key))
        || in_one_stage && is_row_major(x) != is_row_major(y)
    {
        Some("layout")
    } else if x.flags != y.flags && (in_one_stage || a.0.version.is_es()) {
        Some("set of qualifiers")
    } else if x.precision != y.precision
        && a.0.version.is_es()
        && (in_one_stage || a.1.is_used && b.1.is_used)
    {
        Some("precision")
    } else {
        values.filter(|(m, n)| m != n).map(|_| "initializer")
    }
}
