//! What can only be checked once all files of a stage, or all stages of a program, are known.

mod arrange;
mod mapping;
mod opaque_members;
mod relaxed;
mod stage;
mod stages;
mod unread;

pub use arrange::arrange;
pub use mapping::{map_bindings, takes_binding};
use spirant_syntax::{Diagnostic, Session, Span};
pub use stage::{check_feedback, link_stage, reachable};
pub use stages::link_stages;

use crate::ir::*;

#[cold]
fn report(session: &mut Session, span: Span, message: String) {
    session.diagnostics.push(Diagnostic::error(span, message));
}

/// Whether two types, perhaps of different stages, are declared alike. An array of no size matches any.
fn same_type(a: (&Types, Type), b: (&Types, Type), with_qualifiers: bool) -> bool {
    match (a.0.as_array(a.1), b.0.as_array(b.1), a.1.kind(), b.1.kind()) {
        (Some((x, m)), Some((y, n)), ..) => {
            (m == Size::Unsized || n == Size::Unsized || m.default_value() == n.default_value())
                && same_type((a.0, x), (b.0, y), with_qualifiers)
        }
        (.., Kind::Struct(x), Kind::Struct(y)) => {
            let (x, y) = (&a.0[x], &b.0[y]);
            let same_member = |(m, n): (&Member, &Member)| {
                let keys = [Key::RowMajor, Key::Offset, Key::Align, Key::Location, Key::Component];
                let is_laid_out_alike =
                    keys.iter().all(|&key| m.qualifiers.layout.get(key) == n.qualifiers.layout.get(key));
                m.name == n.name
                    && same_type((a.0, m.ty), (b.0, n.ty), with_qualifiers)
                    && (!with_qualifiers || is_laid_out_alike)
            };
            std::ptr::eq(x, y)
                || x.name == y.name
                    && x.members.len() == y.members.len()
                    && x.members.iter().zip(&y.members).all(same_member)
        }
        (.., Kind::Reference(x), Kind::Reference(y)) => a.0[x].name == b.0[y].name,
        (.., Kind::Parametric(_), Kind::Parametric(_)) => {
            a.1.scalar() == b.1.scalar() && a.0.class(a.1) == b.0.class(b.1) && a.0.parts(a.1) == b.0.parts(b.1)
        }
        _ => a.1 == b.1 || a.1.is_error() || b.1.is_error(),
    }
}

/// What sets two declarations of one global apart.
pub fn difference(a: (&Program, &Variable), b: (&Program, &Variable), in_one_stage: bool) -> Option<&'static str> {
    let (x, y) = (&a.1.qualifiers, &b.1.qualifiers);
    let differs =
        |keys: &[Key]| keys.iter().any(|&key| x.layout.get(key).zip(y.layout.get(key)).is_some_and(|(m, n)| m != n));
    let values = a.1.value.and_then(|value| a.0.value(value)).zip(b.1.value.and_then(|value| b.0.value(value)));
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
    ]) {
        Some("layout")
    } else if x.flags != y.flags && (in_one_stage || a.0.version.is_es()) {
        Some("set of qualifiers")
    } else if x.precision != y.precision && a.0.version.is_es() && (in_one_stage || a.1.is_used && b.1.is_used) {
        Some("precision")
    } else {
        values.filter(|(m, n)| m != n).map(|_| "initializer")
    }
}
