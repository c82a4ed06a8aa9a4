//! What two variables of a shader cannot share: locations, automatic bindings, and a place of which
//! there is only one.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, ExecutionModel, Op, StorageClass};

use super::files::Files;
use super::shaders::Shader;
use super::sizes::Sizes;
use super::{arrays, feedback, symbols};
use crate::error::{Error, Result};
use crate::ir::{Id, Program};
use crate::passes::interfaces::Uses;

/// Locations from here on are beyond every device, and are not compared.
const LOCATIONS: u32 = 4096;

/// The storage classes of which a shader has one variable, and whether one that it does not use
/// counts.
const SINGLE: [(StorageClass, &str, bool); 6] = [
    (StorageClass::PushConstant, "push constant block", true),
    (StorageClass::ShaderRecordBufferKHR, "shader record block", true),
    (StorageClass::TaskPayloadWorkgroupEXT, "task payload", true),
    (StorageClass::IncomingRayPayloadKHR, "incoming ray payload", false),
    (StorageClass::IncomingCallableDataKHR, "variable of incoming callable data", false),
    (StorageClass::HitAttributeKHR, "hit attribute", false),
];

pub fn check(program: &mut Program, files: &Files, shaders: &[Shader]) -> Result<()> {
    let shaders: Vec<&Shader> = shaders.iter().filter(|shader| shader.is_open(files)).collect();
    if shaders.is_empty() {
        return Ok(());
    }

    let maps_bindings =
        files.list.iter().any(|file| file.dialect().is_some_and(|dialect| dialect.maps_bindings));
    let uses = Uses::new(program, |id| {
        SINGLE.iter().any(|&(storage, ..)| program.storage(id) == Some(storage))
            || maps_bindings && program.decoration(id, Decoration::Binding).is_some()
    });
    let sizes = Sizes::new(program);

    for shader in shaders {
        let used = uses.of(shader.function(program));
        let listed = program.ids(shader.entry_point).filter(|&id| program[id].op == Op::Variable);
        let mut variables: Vec<Id> =
            listed.chain(shader.kept_variables(program)).chain(used.iter().copied()).collect();
        variables.sort_unstable();
        variables.dedup();

        check_single(program, files, &variables, &used)?;
        check_locations(program, files, shader, &sizes, &variables)?;
        feedback::settle(program, files, shader, &sizes, &variables)?;
        if maps_bindings {
            separate_bindings(program, files, shader, &used);
        }
    }
    Ok(())
}

/// An error about two variables. `claim` says what both take.
pub fn clash(program: &Program, files: &Files, [first, second]: [Id; 2], claim: &str) -> Error {
    let [a, b] = [first, second].map(|variable| symbols::describe(program, variable));
    files.error(second, format!("{b} and {a} of {} cannot both {claim}", files.of(first).name))
}

fn check_single(program: &Program, files: &Files, variables: &[Id], used: &[Id]) -> Result<()> {
    for (storage, name, counts_unused) in SINGLE {
        let candidates = if counts_unused { variables } else { used };
        let is_counted = |&&id: &&Id| {
            let has_bank = [id, program.pointee(id)]
                .iter()
                .any(|&part| program.decoration(part, Decoration::BankNV).is_some());
            program.storage(id) == Some(storage) && !has_bank
        };

        let mut found = candidates.iter().filter(is_counted);
        if let Some(&first) = found.next()
            && let Some(&second) =
                found.find(|&&other| files.index_of(other) != files.index_of(first))
        {
            return Err(clash(
                program,
                files,
                [first, second],
                &format!("be the shader's one {name}"),
            ));
        }
    }
    Ok(())
}

/// The same components of a run of locations.
struct Claim {
    first: u32,
    count: u32,
    /// A bit for each.
    components: u32,
    /// Those of the second location, for one vector of three or four doubles. Otherwise 0.
    spill: u32,
    /// What the variables that share a location must agree on (GLSL 4.60 §4.4.1).
    kind: (Op, u32, [bool; 4]),
}

/// Refuses two variables in one location. One that was given its location automatically moves to a
/// free one.
fn check_locations(
    program: &mut Program,
    files: &Files,
    shader: &Shader,
    sizes: &Sizes,
    variables: &[Id],
) -> Result<()> {
    let automatic: FxHashSet<Id> = shader
        .variables
        .iter()
        .filter(|(_, declaration)| !declaration.has_location)
        .map(|&(id, _)| program.resolve(id))
        .collect();
    let dialect = files.of(shader.entry_point).dialect().unwrap_or_default();
    let inputs_may_alias =
        shader.stage == ExecutionModel::Vertex && dialect.is_opengl && !dialect.is_es;
    let is_automatic =
        |id: &Id| automatic.contains(id) && program.decoration(*id, Decoration::Location).is_some();
    let mut ordered: Vec<(bool, Id)> = variables.iter().map(|id| (is_automatic(id), *id)).collect();
    ordered.sort_unstable();

    let mut taken: FxHashMap<_, Vec<(Id, u32, _)>> = FxHashMap::default();
    for (is_automatic, variable) in ordered {
        let Some(
            storage @ (StorageClass::Input | StorageClass::Output | StorageClass::UniformConstant),
        ) = program.storage(variable)
        else {
            continue;
        };
        let space = (storage, program.decoration(variable, Decoration::Index).unwrap_or(0));

        for mut claim in claims(program, shader.stage, sizes, variable) {
            let locations =
                |claim: &Claim| claim.first..claim.first.saturating_add(claim.count).min(LOCATIONS);
            while let Some(last) = locations(&claim)
                .rfind(|&location| is_automatic && taken.contains_key(&(space, location)))
            {
                claim.first = last + 1;
            }
            if is_automatic {
                program.set_decoration(variable, Decoration::Location, &[claim.first]);
            }

            for location in locations(&claim) {
                let wanted = if location > claim.first && claim.spill != 0 {
                    claim.spill
                } else {
                    claim.components
                };
                let sharers = taken.entry((space, location)).or_default();
                let conflicts = |&&(other, components, kind): &&(Id, u32, _)| {
                    files.index_of(other) != files.index_of(variable)
                        && (components & wanted != 0 || kind != claim.kind)
                };
                if let Some(&(other, ..)) = sharers
                    .iter()
                    .find(conflicts)
                    .filter(|_| !(inputs_may_alias && storage == StorageClass::Input))
                {
                    return Err(clash(
                        program,
                        files,
                        [other, variable],
                        &format!("take location {location}"),
                    ));
                }
                if sharers.iter().all(|&(_, components, _)| components != wanted) {
                    sharers.push((variable, wanted, claim.kind));
                }
            }
        }
    }
    Ok(())
}

fn claims(program: &Program, stage: ExecutionModel, sizes: &Sizes, variable: Id) -> Vec<Claim> {
    let mut ty = program.pointee(variable);
    for is_arrayed in [
        arrays::is_per_vertex(program, stage, variable),
        program.decoration(variable, Decoration::PerViewNV).is_some(),
    ] {
        if is_arrayed && program.is_array(ty) {
            ty = program.id(ty, 0);
        }
    }

    let is_uniform = program.storage(variable) == Some(StorageClass::UniformConstant);
    let claim = |ty: Id, decoration: &dyn Fn(Decoration) -> Option<u32>| {
        let first = decoration(Decoration::Location)?;
        let base = program.without_arrays(ty);
        let scalar = if program[base].op == Op::TypeVector { program.id(base, 0) } else { base };
        let is_number = matches!(program[scalar].op, Op::TypeInt | Op::TypeFloat) && !is_uniform;
        let width = if is_number { sizes.of(base).components } else { 4 };
        let interpolation =
            [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];
        let kind = (
            program[scalar].op,
            program.word(scalar, 0),
            interpolation.map(|kind| decoration(kind).is_some()),
        );
        let mask = |width: u32| {
            ((1 << width.min(4)) - 1) << decoration(Decoration::Component).unwrap_or(0).min(3)
        };
        let count = if is_uniform { sizes.of(ty).uniforms } else { sizes.of(ty).locations };
        Some(Claim {
            first,
            count,
            components: mask(width),
            spill: if ty == base && width > 4 { mask(width - 4) } else { 0 },
            kind,
        })
    };

    // As in one command, a block with a member for each view is not checked.
    let members = program.member_decorations(ty);
    if members.keys().any(|&(_, decoration)| decoration == Decoration::PerViewNV) {
        return Vec::new();
    }
    if let Some(whole) = claim(ty, &|decoration| program.decoration(variable, decoration)) {
        return vec![whole];
    }

    let of_member = |index: u32| {
        claim(program.part_type(ty, index), &|decoration| {
            members.get(&(index, decoration)).copied()
        })
    };
    (0..program.arg_count(ty) as u32).filter_map(of_member).collect()
}

/// Each file has given its resources the first bindings that are free in it. Those of later files
/// move on.
fn separate_bindings(program: &mut Program, files: &Files, shader: &Shader, used: &[Id]) {
    let slot = |program: &Program, variable: Id| {
        let binding = program.decoration(variable, Decoration::Binding)?;
        Some((program.decoration(variable, Decoration::DescriptorSet), binding))
    };
    let mut taken = FxHashSet::default();
    let mut automatic = Vec::new();
    for (variable, declaration) in &shader.variables {
        let variable = program.resolve(*variable);
        if declaration.has_binding {
            taken.extend(slot(program, variable));
        } else if used.binary_search(&variable).is_ok()
            && files.of(variable).dialect().is_some_and(|dialect| dialect.maps_bindings)
        {
            automatic.push(variable);
        }
    }

    // Where the search that started from a slot has got to.
    let mut reached = FxHashMap::default();
    for variable in automatic {
        let Some((set, wanted)) = slot(program, variable) else { continue };
        let mut binding = wanted;
        while taken.contains(&(set, binding)) && binding < u32::MAX {
            binding = (binding + 1).max(reached.get(&(set, binding)).copied().unwrap_or(0));
        }
        taken.insert((set, binding));
        reached.insert((set, wanted), binding);
        program.set_decoration(variable, Decoration::Binding, &[binding]);
    }
}
