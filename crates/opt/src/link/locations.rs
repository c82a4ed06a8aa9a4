//! Checks that variables of different files do not share a location (GLSL 4.4.1 and 4.4.2, and
//! Vulkan, Location and Component Assignment).

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, ExecutionModel, Op, StorageClass};

use super::files::Files;
use super::shaders::Shader;
use super::sizes::Sizes;
use super::stage_arrays::is_per_vertex;
use crate::error::Result;
use crate::ir::{Id, Program};

/// Locations from here on are beyond every device, and are not compared.
const LOCATIONS: u32 = 4096;

const INTERPOLATION: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];

/// What the variables that share a location must agree on (GLSL 4.4.1).
#[derive(Clone, Copy, PartialEq, Eq)]
struct Kind {
    /// The opcode of its scalar type.
    scalar: Op,
    width: Option<u32>,
    /// Which of [`INTERPOLATION`] it has.
    interpolation: [bool; 4],
}

/// The same components of a run of locations.
struct Claim {
    first: u32,
    count: u32,
    /// A bit for each.
    components: u32,
    /// Those of the second location, for one vector of three or four doubles. Otherwise 0.
    spill: u32,
    kind: Kind,
}

impl Claim {
    fn locations(&self) -> Range<u32> {
        self.first..self.first.saturating_add(self.count).min(LOCATIONS)
    }

    fn components_at(&self, location: u32) -> u32 {
        if location > self.first && self.spill != 0 { self.spill } else { self.components }
    }
}

/// Locations are counted apart for each storage class, and for each `Index` of a fragment output.
type Space = (StorageClass, u32);

/// A variable that has some components of a location.
struct Holder {
    variable: Id,
    components: u32,
    kind: Kind,
}

/// Refuses two variables in one location. One that was given its location automatically moves to a
/// free one.
pub fn check(
    program: &mut Program,
    files: &Files,
    shader: &Shader,
    sizes: &Sizes,
    variables: &[Id],
) -> Result<()> {
    let undeclared = shader.variables.iter().filter(|(_, declaration)| !declaration.has_location);
    let undeclared: FxHashSet<Id> = undeclared.map(|&(id, _)| program.resolve(id)).collect();
    let is_automatic =
        |id: Id| undeclared.contains(&id) && program.is_decorated(id, Decoration::Location);
    // The declared locations are taken first.
    let mut ordered: Vec<(bool, Id)> = variables.iter().map(|&id| (is_automatic(id), id)).collect();
    ordered.sort_unstable();

    // GLSL 4.4.1: OpenGL lets the inputs of a vertex shader alias.
    let dialect = files.of(shader.entry_point).dialect().unwrap_or_default();
    let inputs_may_alias =
        shader.stage == ExecutionModel::Vertex && dialect.is_opengl && !dialect.is_es;

    let mut taken: FxHashMap<(Space, u32), Vec<Holder>> = FxHashMap::default();
    for (is_automatic, variable) in ordered {
        let Some(space @ (storage, _)) = space_of(program, variable) else { continue };
        let may_alias = inputs_may_alias && storage == StorageClass::Input;

        for mut claim in claims(program, shader.stage, sizes, variable) {
            if is_automatic {
                let is_taken = |&location: &u32| taken.contains_key(&(space, location));
                while let Some(last) = claim.locations().rfind(is_taken) {
                    claim.first = last + 1;
                }
                program.set_decoration(variable, Decoration::Location, &[claim.first]);
            }

            for location in claim.locations() {
                let holders = taken.entry((space, location)).or_default();
                let components = claim.components_at(location);
                // Two variables of one file have been checked by its compiler.
                let conflicts = |other: &&Holder| {
                    files.index_of(other.variable) != files.index_of(variable)
                        && (other.components & components != 0 || other.kind != claim.kind)
                };
                if !may_alias && let Some(other) = holders.iter().find(conflicts) {
                    let claim = format!("take location {location}");
                    return Err(files.clash(program, [other.variable, variable], &claim));
                }
                if holders.iter().all(|other| other.components != components) {
                    holders.push(Holder { variable, components, kind: claim.kind });
                }
            }
        }
    }
    Ok(())
}

/// `None` for a variable of a storage class that has no locations.
fn space_of(program: &Program, variable: Id) -> Option<Space> {
    let storage = program.storage(variable)?;
    let index = program.decoration(variable, Decoration::Index).unwrap_or(0);
    matches!(storage, StorageClass::Input | StorageClass::Output | StorageClass::UniformConstant)
        .then_some((storage, index))
}

/// What a variable takes: one claim, or one for each member of a block that has no location itself.
fn claims(program: &Program, stage: ExecutionModel, sizes: &Sizes, variable: Id) -> Vec<Claim> {
    // The elements for the vertices, and for the views, all have the same locations.
    let mut ty = program.pointee(variable);
    let is_per_view = program.is_decorated(variable, Decoration::PerViewNV);
    for is_arrayed in [is_per_vertex(program, stage, variable), is_per_view] {
        if is_arrayed {
            ty = program.element_type(ty).unwrap_or(ty);
        }
    }

    // As in one command, a block with a member for each view is not checked.
    let members = program.member_decorations(ty);
    if members.keys().any(|&(_, decoration)| decoration == Decoration::PerViewNV) {
        return Vec::new();
    }

    let is_uniform = program.storage(variable) == Some(StorageClass::UniformConstant);
    let of_variable = |decoration| program.decoration(variable, decoration);
    if let Some(whole) = claim(program, sizes, ty, is_uniform, &of_variable) {
        return vec![whole];
    }
    let member_claim = |index: u32| {
        let of_member = |decoration| members.get(&(index, decoration)).copied();
        claim(program, sizes, program.part_type(ty, index), is_uniform, &of_member)
    };
    (0..program.member_count(ty)).filter_map(member_claim).collect()
}

/// What a value of a type takes, if `decoration` gives it a location.
fn claim(
    program: &Program,
    sizes: &Sizes,
    ty: Id,
    is_uniform: bool,
    decoration: &dyn Fn(Decoration) -> Option<u32>,
) -> Option<Claim> {
    let first = decoration(Decoration::Location)?;
    let base = program.without_arrays(ty);
    let scalar = if program[base].op == Op::TypeVector { program.part_type(base, 0) } else { base };
    let width = program.number_type(scalar).map(|number| number.width);
    let interpolation = INTERPOLATION.map(|qualifier| decoration(qualifier).is_some());

    // Only scalars and vectors of the interface can leave components of a location free.
    let components = if width.is_some() && !is_uniform { sizes.of(base).components } else { 4 };
    let first_component = decoration(Decoration::Component).unwrap_or(0).min(3);
    let mask = |components: u32| ((1 << components.min(4)) - 1) << first_component;
    Some(Claim {
        first,
        count: if is_uniform { sizes.of(ty).uniforms } else { sizes.of(ty).locations },
        components: mask(components),
        spill: if ty == base && components > 4 { mask(components - 4) } else { 0 },
        kind: Kind { scalar: program[scalar].op, width, interpolation },
    })
}
