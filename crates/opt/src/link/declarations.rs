//! Checks that two declarations of one global agree (GLSL 4.2), and makes one of them.

use spirant_spirv::file_facts::Declaration;
use spirant_spirv::{Decoration, Op};

use super::arrays::{self, Array};
use super::built_in_blocks;
use super::unify::{Difference, Rules, unify};
use crate::ir::operands::{OpTypeImage, OpVariable};
use crate::ir::{Id, NONE, Program};

/// Each declaration of a variable has these, or none has.
const QUALIFIERS: [Decoration; 17] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::ExplicitInterpAMD,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::Patch,
    Decoration::Invariant,
    Decoration::PerVertexKHR,
    Decoration::PerPrimitiveEXT,
    Decoration::PerViewNV,
    Decoration::PerTaskNV,
    Decoration::Coherent,
    Decoration::Volatile,
    Decoration::Restrict,
    Decoration::RestrictPointer,
    Decoration::NonWritable,
    Decoration::NonReadable,
];

/// One declaration may leave these to another, but two must agree.
const LAYOUTS: [Decoration; 6] = [
    Decoration::Component,
    Decoration::Index,
    Decoration::Offset,
    Decoration::XfbBuffer,
    Decoration::Stream,
    Decoration::InputAttachmentIndex,
];

/// A global of one file, or of several once they are merged.
#[derive(Clone)]
pub struct Global {
    /// An instruction of the file that declares it first.
    pub source: Id,
    /// `NONE` for a constant, and for a variable that the file does not use.
    pub variable: Id,
    /// The type that the variable is to hold.
    pub pointee: Id,
    pub is_built_in: bool,
    pub declaration: Declaration,
}

/// Adds to `first` what `second` says. Gives whether the two variables can become one.
pub fn merge(
    program: &mut Program,
    first: &mut Global,
    second: &Global,
) -> Result<bool, Difference> {
    if !first.is_built_in {
        compare(&first.declaration, &second.declaration)?;
    }
    first.declaration.value = first.declaration.value.or(second.declaration.value);
    first.declaration.is_computed |= second.declaration.is_computed;

    // If only one of the files uses the variable, that file's is the one.
    if second.variable == NONE {
        return Ok(true);
    }
    if first.variable == NONE {
        let Declaration { value, is_computed, .. } = first.declaration;
        let declaration = Declaration { value, is_computed, ..second.declaration.clone() };
        *first = Global { source: first.source, declaration, ..second.clone() };
        return Ok(true);
    }

    if differ_in_depth(program, first.pointee, second.pointee) {
        return Ok(false);
    }
    if program.storage(first.variable) != program.storage(second.variable) {
        return Err("storage class");
    }

    merge_types(program, first, second)?;
    if first.is_built_in {
        program.add_missing_decorations(first.variable, second.variable);
    } else {
        merge_decorations(program, first, second)?;
    }

    // GLSL 4.2: one declaration may leave the initializer to another.
    let has_initializer = |variable| program.find(variable, OpVariable::INITIALIZER).is_some();
    if !has_initializer(first.variable) && has_initializer(second.variable) {
        let initialized = program.args(second.variable).to_vec();
        program.rewrite(first.variable, Op::Variable, &initialized);
    }
    first.declaration.is_kept |= second.declaration.is_kept;
    Ok(true)
}

/// Compares what the modules do not show.
fn compare(a: &Declaration, b: &Declaration) -> Result<(), Difference> {
    // An array of no size matches any, so then the outermost size is left out of both types.
    let type_of = |declaration: &'_ Declaration| match declaration.ty.split_once('[') {
        Some((base, rest)) if a.is_unsized || b.is_unsized => {
            format!("{base}[{}", rest.trim_start_matches(|c| c != ']'))
        }
        _ => declaration.ty.clone(),
    };

    // GLSL 4.2: only a constant initializer can be repeated.
    let is_constant = !a.is_computed && !b.is_computed;
    let checks = [
        (a.storage == b.storage, "storage qualifier"),
        (type_of(a) == type_of(b), "type"),
        (a.instance == b.instance, "instance name"),
        (a.constant_id == b.constant_id, "`constant_id`"),
        (a.value.zip(b.value).is_none_or(|(a, b)| is_constant && a == b), "initializer"),
    ];
    match checks.into_iter().find(|&(agrees, _)| !agrees) {
        Some((_, difference)) => Err(difference),
        None => Ok(()),
    }
}

/// A texture holds depths in a file that first uses it for a comparison. Two variables may share a
/// binding, so both stay.
fn differ_in_depth(program: &Program, a: Id, b: Id) -> bool {
    let depth = |ty: Id| program.find(program.without_arrays(ty), OpTypeImage::DEPTH);
    depth(a).zip(depth(b)).is_some_and(|(a, b)| a != b)
}

/// Gives `first` the type that serves both files.
fn merge_types(
    program: &mut Program,
    first: &mut Global,
    second: &Global,
) -> Result<(), Difference> {
    let [a, b] = [first.pointee, second.pointee].map(|ty| program.resolve(ty));
    let Some(elements) = program.element_type(a).zip(program.element_type(b)) else {
        first.pointee = merge_elements(program, first, second, (a, b))?;
        return Ok(());
    };

    let element = merge_elements(program, first, second, elements)?;
    let a = Array { ty: a, is_unsized: first.declaration.is_unsized };
    let b = Array { ty: b, is_unsized: second.declaration.is_unsized };
    let chosen = arrays::choose(program, a, b)?;
    first.pointee = arrays::with_element(program, chosen.ty, element);
    first.declaration.is_unsized = chosen.is_unsized;
    Ok(())
}

/// The type that serves for two that are not both arrays, or for the elements of two arrays.
fn merge_elements(
    program: &mut Program,
    first: &mut Global,
    second: &Global,
    (a, b): (Id, Id),
) -> Result<Id, Difference> {
    let has_unsized_members =
        [&*first, second].iter().any(|global| !global.declaration.unsized_members.is_empty());
    if built_in_blocks::is_one(program, a) && built_in_blocks::is_one(program, b) {
        built_in_blocks::merge(program, (a, &mut first.declaration), (b, &second.declaration))
    } else if has_unsized_members {
        arrays::merge_blocks(program, (a, &mut first.declaration), (b, &second.declaration))
    } else if unify(program, a, b, Rules::Glsl) {
        Ok(program.resolve(a))
    } else {
        Err("type or layout")
    }
}

fn merge_decorations(
    program: &mut Program,
    first: &mut Global,
    second: &Global,
) -> Result<(), Difference> {
    let Declaration { has_location, has_binding, has_set, .. } = &mut first.declaration;
    // One file may leave these to another. What it has then was chosen automatically, and gives
    // way.
    let places = [
        (Decoration::Location, "location", has_location, second.declaration.has_location),
        (Decoration::Binding, "binding", has_binding, second.declaration.has_binding),
        (Decoration::DescriptorSet, "set", has_set, second.declaration.has_set),
    ];
    for (decoration, name, is_declared, is_declared_again) in places {
        let (true, Some(value)) =
            (is_declared_again, program.decoration(second.variable, decoration))
        else {
            continue;
        };
        // A module need not show the location of a ray's data, so there may be none to compare.
        let earlier = program.decoration(first.variable, decoration);
        if *is_declared && earlier.is_some_and(|earlier| earlier != value) {
            return Err(name);
        }
        program.set_decoration(first.variable, decoration, &[value]);
        *is_declared = true;
    }

    let value = |variable: Id, decoration| program.decoration(variable, decoration);
    let [a, b] = [first.variable, second.variable];
    if QUALIFIERS.iter().any(|&decoration| value(a, decoration) != value(b, decoration)) {
        return Err("set of qualifiers");
    }
    if LAYOUTS.iter().any(|&decoration| {
        value(a, decoration).zip(value(b, decoration)).is_some_and(|(a, b)| a != b)
    }) {
        return Err("layout");
    }

    // The precision is that of the first declaration.
    program.remove_decoration(b, Decoration::RelaxedPrecision);
    program.add_missing_decorations(a, b);
    Ok(())
}
