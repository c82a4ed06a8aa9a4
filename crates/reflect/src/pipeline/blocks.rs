//! Whether two stages read one buffer in the same way.
//!
//! Each may leave out members, and give them other names. They disagree if they have different
//! types in the same bytes, or one name at two offsets.

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::quoted;
use super::{PipelineError, Seen};
use crate::interface::Reflection;
use crate::types::{Base, Length, Member, Structure};

pub(super) fn check(one: &Seen<'_>, other: &Seen<'_>, subject: &str) -> Result<(), PipelineError> {
    let modules = [one.module, other.module];
    let mut pending = vec![(one.variable.ty.base, other.variable.ty.base)];
    let mut compared = FxHashSet::default();

    while let Some(pair) = pending.pop() {
        let (Base::Structure(left), Base::Structure(right)) = pair else { continue };
        let left = one.module.reflection.structures.get(&left);
        let right = other.module.reflection.structures.get(&right);
        let Some(structures) = left.zip(right).filter(|_| compared.insert(pair)) else { continue };

        for members in related_members(structures.0, structures.1) {
            if !agree(members[0], members[1]) {
                let sides = [(0, structures.0), (1, structures.1)].map(|(side, holder)| {
                    (modules[side], describe(&modules[side].reflection, holder, members[side]))
                });
                return Err(PipelineError::disagreement(subject, sides));
            }
            // What a reference points to is another buffer.
            if !members[0].ty.is_pointer {
                pending.push((members[0].ty.base, members[1].ty.base));
            }
        }
    }
    Ok(())
}

/// The pairs of members that share bytes or a name.
fn related_members<'a>(left: &'a Structure, right: &'a Structure) -> Vec<[&'a Member; 2]> {
    let in_order = |structure: &'a Structure| {
        let mut members: Vec<&Member> = structure.members.iter().collect();
        members.sort_by_key(|member| member.offset);
        members.into_iter().peekable()
    };
    let mut related = Vec::new();
    let mut lefts = in_order(left);
    let mut rights = in_order(right);
    while let (Some(&one), Some(&other)) = (lefts.peek(), rights.peek()) {
        if start(one) < end(other) && start(other) < end(one) {
            related.push([one, other]);
        }
        // The one that ends first can meet no later member of the other side.
        if end(one) <= end(other) {
            lefts.next();
        } else {
            rights.next();
        }
    }

    let named = right.members.iter().filter(|member| !member.name.is_empty());
    let by_name: FxHashMap<&str, &Member> = named.map(|member| (&*member.name, member)).collect();
    related.extend(left.members.iter().filter_map(|one| Some([one, by_name.get(&*one.name)?])));
    related
}

fn start(member: &Member) -> u64 {
    member.offset.unwrap_or(0).into()
}

fn end(member: &Member) -> u64 {
    if member.ty.array.first() == Some(&Length::Unbounded) {
        return u64::MAX;
    }
    start(member).saturating_add(member.size.unwrap_or(0))
}

/// Apart from the members of structures within them. The outermost arrays may differ in length.
fn agree(one: &Member, other: &Member) -> bool {
    let inner_lengths = |member: &Member| -> Vec<Option<u32>> {
        member.ty.array.iter().skip(1).map(|length| length.value()).collect()
    };
    let is_address = |member: &Member| {
        member.ty.is_pointer || member.ty.base == Base::Scalar(crate::Scalar::U64)
    };
    let is_same_element = match (one.ty.base, other.ty.base) {
        _ if one.ty.is_pointer || other.ty.is_pointer => is_address(one) && is_address(other),
        (Base::Structure(_), Base::Structure(_)) => true,
        (left @ Base::Matrix { .. }, right) => {
            left == right
                && one.matrix_stride == other.matrix_stride
                && one.is_row_major == other.is_row_major
        }
        (left, right) => left == right,
    };
    is_same_element
        && one.offset == other.offset
        && one.array_strides == other.array_strides
        && inner_lengths(one) == inner_lengths(other)
}

/// Such as `` `float[2] weights` at offset 16 of `Blur` with a stride of 16 ``.
fn describe(reflection: &Reflection, holder: &Structure, member: &Member) -> String {
    let declaration = quoted(&reflection.type_name(&member.ty), &member.name);
    let mut text = format!("{declaration} at offset {}", start(member));
    if !holder.name.is_empty() {
        text += &format!(" of {}", quoted(&crate::table::plain(&holder.name), ""));
    }
    if let Some(stride) = member.array_stride.or(member.matrix_stride) {
        text += &format!(" with a stride of {stride}");
    }
    if member.is_row_major {
        text += " by rows";
    }
    text
}
