//! The global variables of each entry point: which it lists, and which it uses (SPIR-V 3.3.5,
//! OpEntryPoint).

use rustc_hash::FxHashSet;
use spirant_spirv::{Decoration as D, StorageClass as Class};

use super::interface_variables::{resource, stage_variable};
use crate::instructions::Use;
use crate::prelude::*;

/// The storage classes of which an interface has at most one variable.
const SINGLE: &[(Class, &str)] = &[
    (Class::PushConstant, "OpVariable-06673"),
    (Class::IncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"),
    (Class::HitAttributeKHR, "HitAttributeKHR-04702"),
    (Class::IncomingCallableDataKHR, "IncomingCallableDataKHR-04706"),
];

pub fn check(cx: &Context<'_>, uses: &[Use]) -> Check {
    let reach = reach(cx, uses);
    for entry in &cx.entry_points {
        let function = cx.function_index(entry.function);
        let used = match (&reach, function) {
            (Some(reach), Some(function)) => reach.ids(function),
            _ => Vec::new(),
        };
        cx.spend(used.len())?;
        listed(cx, entry, &used).at(entry.instruction)?;
    }

    for &Use { function, id, user } in uses {
        let class = cx.type_of(id).class;
        if let Some((allowed, vuid)) = stages(cx, class) {
            let user = cx.module.instruction(user as usize);
            let running = cx.functions[function as usize].stages;
            cx.limit_stages(user, running, allowed, vuid, class.name().unwrap_or_default());
        }
    }
    for &variable in &cx.globals {
        resource(cx, variable.id(2)).at(variable)?;
    }
    Ok(())
}

/// The variables that each function uses, itself or through its callees, as far as the rules of an
/// interface ask about them. It is `None` if no function uses any.
fn reach(cx: &Context<'_>, uses: &[Use]) -> Option<Reach> {
    let matters = |id: Id| {
        cx.is_variable(id) && (is_listed(cx, id) || cx.type_of(id).class == Class::PushConstant)
    };
    let mut relevant = uses.iter().filter(|usage| matters(usage.id)).peekable();
    relevant.peek()?;
    let by_function = relevant.map(|usage| (usage.function as usize, usage.id));
    Some(Reach::new(cx.functions.len(), by_function, |function| cx.calls(function)))
}

/// Whether an entry point that uses a variable has to list it.
fn is_listed(cx: &Context<'_>, id: Id) -> bool {
    let class = cx.type_of(id).class;
    if cx.version >= Version::V1_4 {
        class != Class::Function
    } else {
        is!(class, Class: Input | Output)
    }
}

/// The stages that may use a storage class, with the VUID of that rule.
fn stages(cx: &Context<'_>, class: Class) -> Option<(Stages, &'static str)> {
    Some(match class {
        Class::Output if cx.is_vulkan => {
            (Stages::ALL.without(Stages::COMPUTE | Stages::RAY), "None-04644")
        }
        Class::Workgroup if cx.is_vulkan => (Stages::WORKGROUP, "None-04645"),
        Class::TileImageEXT if cx.is_vulkan => (Stages::FRAGMENT, "None-08720"),
        Class::CallableDataKHR => (Stages::TRACING | Stages::CALLABLE, "CallableDataKHR-04704"),
        Class::IncomingCallableDataKHR => (Stages::CALLABLE, "IncomingCallableDataKHR-04705"),
        Class::RayPayloadKHR => (Stages::TRACING, "RayPayloadKHR-04698"),
        Class::IncomingRayPayloadKHR => {
            (Stages::ANY_HIT | Stages::CLOSEST_HIT | Stages::MISS, "IncomingRayPayloadKHR-04699")
        }
        Class::HitAttributeKHR => (Stages::HIT, "HitAttributeKHR-04701"),
        Class::ShaderRecordBufferKHR => (Stages::RAY, "ShaderRecordBufferKHR-07119"),
        Class::HitObjectAttributeNV | Class::HitObjectAttributeEXT => (Stages::TRACING, ""),
        Class::TaskPayloadWorkgroupEXT => (Stages::TASK_EXT | Stages::MESH_EXT, ""),
        _ => return None,
    })
}

/// Checks the list of an entry point against the variables that it uses.
fn listed(cx: &Context<'_>, entry: &EntryPoint<'_>, used: &[Id]) -> Check {
    let mut interface =
        FxHashSet::with_capacity_and_hasher(entry.interface().len(), Default::default());
    let mut built_ins = FxHashSet::default();
    let mut variables = Vec::with_capacity(entry.interface().len());
    for id in entry.interface() {
        ensure!(
            cx.is_variable(id) && is_listed(cx, id),
            "{id} must be a global variable, and before SPIR-V 1.4 an input or an output"
        );
        let is_new = interface.insert(id);
        ensure!(
            is_new || cx.version < Version::V1_4,
            "from SPIR-V 1.4, an interface lists {id} only once"
        );
        let class = cx.type_of(id).class;
        if is_new {
            variables.push((id, class));
        }
        if is!(class, Class: Input | Output) {
            stage_variable(cx, entry.stage, id).at(id)?;
            distinct_built_ins(cx, id, &mut built_ins)?;
        }
    }

    single_variables(cx, &variables, used)?;
    workgroup_blocks(cx, &variables)?;
    match used.iter().find(|&&id| is_listed(cx, id) && !interface.contains(&id)) {
        Some(id) => broken!("the entry point uses {id}, but does not list it"),
        None => Ok(()),
    }
}

/// Adds the built-ins of an input or an output to those that its interface already has.
fn distinct_built_ins(cx: &Context<'_>, id: Id, seen: &mut FxHashSet<(Class, BuiltIn)>) -> Check {
    let class = cx.type_of(id).class;
    let own = cx.decorations.of(id);
    let members = cx.decorations.of(cx.data_type(id).id);
    cx.spend(own.len() + members.len())?;

    let vuid = if class == Class::Input { "OpEntryPoint-09658" } else { "OpEntryPoint-09659" };
    for applied in own.iter().chain(members).filter(|applied| applied.kind == D::BuiltIn) {
        let built_in = BuiltIn(applied.value());
        vulkan!(
            cx,
            vuid,
            seen.insert((class, built_in)),
            "the interface has the built-in {built_in} twice"
        );
    }
    Ok(())
}

/// The variables that an entry point lists, each once and with its storage class.
type Interface = [(Id, Class)];

fn in_class(interface: &Interface, wanted: Class) -> impl Iterator<Item = Id> + Clone {
    interface.iter().filter(move |&&(_, class)| class == wanted).map(|&(id, _)| id)
}

/// Checks the kinds of variable of which an entry point has at most one.
fn single_variables(cx: &Context<'_>, interface: &Interface, used: &[Id]) -> Check {
    // SPV_NV_push_constant_bank allows several blocks of push constants.
    let has_banks = cx.has(Capability::PushConstantBanksNV);
    for &(class, vuid) in SINGLE {
        let may_repeat = has_banks && class == Class::PushConstant;
        vulkan!(
            cx,
            vuid,
            may_repeat || in_class(interface, class).count() <= 1,
            "an interface has no more than one {class} variable"
        );
    }

    // Before SPIR-V 1.4, push constants are used without being listed.
    let pushed = used.iter().filter(|&&id| cx.type_of(id).class == Class::PushConstant).count();
    vulkan!(
        cx,
        "OpEntryPoint-06674",
        has_banks || pushed <= 1,
        "an entry point uses no more than one PushConstant variable"
    );
    ensure!(
        in_class(interface, Class::TaskPayloadWorkgroupEXT).count() <= 1,
        "an interface has no more than one TaskPayloadWorkgroupEXT variable"
    );

    // SPIR-V 2.16.1, Decoration rules.
    let is_of_built_ins = |&id: &Id| {
        let data = cx.data_type(id);
        data.op == Op::TypeStruct && data.holds.any(Holds::BUILT_INS)
    };
    for class in [Class::Input, Class::Output] {
        let blocks = in_class(interface, class).filter(is_of_built_ins).count();
        ensure!(blocks <= 1, "an interface has no more than one {class} structure of built-ins");
    }
    Ok(())
}

/// SPV_KHR_workgroup_memory_explicit_layout: Workgroup blocks all overlay the same memory.
fn workgroup_blocks(cx: &Context<'_>, interface: &Interface) -> Check {
    let variables = in_class(interface, Class::Workgroup);
    let is_block = |&id: &Id| cx.decorations.has(cx.data_type(id).id, D::Block);
    let blocks = variables.clone().filter(is_block).count();
    if blocks == 0 {
        return Ok(());
    }

    cx.need(Capability::WorkgroupMemoryExplicitLayoutKHR, "a Workgroup block")?;
    if !cx.has(Capability::UntypedPointersKHR) {
        ensure!(
            blocks == variables.clone().count(),
            "if one Workgroup variable is a block, all must be"
        );
        let aliased = variables.filter(|&id| cx.decorations.has(id, D::Aliased)).count();
        ensure!(blocks == 1 || blocks == aliased, "several Workgroup blocks must all be Aliased");
    }
    Ok(())
}
