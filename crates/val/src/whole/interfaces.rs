//! The global variables of each entry point: which it lists, which it uses, and how they are
//! decorated.

use rustc_hash::FxHashSet;
use spirant_spirv::{Decoration as D, StorageClass as Class};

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
    let is_checked = |id: Id| {
        cx.is_variable(id) && (is_listed(cx, id) || cx.type_of(id).class == Class::PushConstant)
    };
    let checked = uses
        .iter()
        .filter(|usage| is_checked(usage.id))
        .map(|usage| (usage.function as usize, usage.id));
    let reach = Reach::new(cx.functions.len(), checked, |function| cx.calls(function));
    for entry in &cx.entry_points {
        let used = cx
            .function_index(entry.function)
            .map(|function| reach.ids(function))
            .unwrap_or_default();
        cx.spend(used.len())?;
        listed(cx, entry, &used).at(entry.instruction)?;
    }

    for &Use { function, id, user } in uses {
        let class = cx.type_of(id).class;
        if let Some((allowed, vuid)) = stages(cx, class) {
            let what = class.name().unwrap_or_default();
            cx.limit_stages(
                cx.module.instruction(user as usize),
                cx.functions[function as usize].stages,
                allowed,
                vuid,
                what,
            );
        }
    }
    cx.globals.iter().try_for_each(|&it| resource(cx, it.id(2)).at(it))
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

/// The stages that may use a storage class.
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

fn listed(cx: &Context<'_>, entry: &EntryPoint<'_>, used: &[Id]) -> Check {
    let lists_all = cx.version >= Version::V1_4;
    let class = |id: Id| cx.type_of(id).class;
    let mut interface = FxHashSet::default();
    let mut built_ins = FxHashSet::default();
    for id in entry.interface() {
        ensure!(
            cx.is_variable(id) && is_listed(cx, id),
            "{id} must be a global variable, and before SPIR-V 1.4 an input or an output"
        );
        let is_new = interface.insert(id);
        ensure!(is_new || !lists_all, "from SPIR-V 1.4, an interface lists {id} only once");
        if is!(class(id), Class: Input | Output) {
            stage_variable(cx, entry.stage, id).at(id)?;
            cx.spend(cx.decorations_of(id).len() + cx.decorations_of(cx.data_type(id).id).len())?;
            let all = cx.decorations_of(id).iter().chain(cx.decorations_of(cx.data_type(id).id));
            for built_in in all.filter(|it| it.kind == D::BuiltIn).map(|it| BuiltIn(it.value())) {
                let vuid = if class(id) == Class::Input {
                    "OpEntryPoint-09658"
                } else {
                    "OpEntryPoint-09659"
                };
                vulkan!(
                    cx,
                    vuid,
                    built_ins.insert((class(id), built_in)),
                    "the interface has the built-in {built_in} twice"
                );
            }
        }
    }

    let count = |wanted: Class, test: &dyn Fn(Id) -> bool| {
        interface.iter().filter(|&&id| class(id) == wanted && test(id)).count()
    };
    let has_banks = cx.has(Capability::PushConstantBanksNV);
    for &(class, vuid) in SINGLE.iter().filter(|row| !(has_banks && row.0 == Class::PushConstant)) {
        vulkan!(
            cx,
            vuid,
            count(class, &|_| true) <= 1,
            "an interface has no more than one {class} variable"
        );
    }

    let pushed = used.iter().filter(|&&id| class(id) == Class::PushConstant).count();
    vulkan!(
        cx,
        "OpEntryPoint-06674",
        has_banks || pushed <= 1,
        "an entry point uses no more than one PushConstant variable"
    );
    ensure!(
        count(Class::TaskPayloadWorkgroupEXT, &|_| true) <= 1,
        "an interface has no more than one TaskPayloadWorkgroupEXT variable"
    );
    for class in [Class::Input, Class::Output] {
        let blocks = count(class, &|id| {
            cx.data_type(id).op == Op::TypeStruct && cx.data_type(id).holds.any(Holds::BUILT_INS)
        });
        ensure!(blocks <= 1, "an interface has no more than one {class} structure of built-ins");
    }

    let is_block = |id| cx.is_decorated(cx.data_type(id).id, D::Block);
    let blocks = count(Class::Workgroup, &is_block);
    if blocks != 0 {
        cx.need(Capability::WorkgroupMemoryExplicitLayoutKHR, "a Workgroup block")?;
        let is_untyped = cx.has(Capability::UntypedPointersKHR);
        ensure!(
            is_untyped || blocks == count(Class::Workgroup, &|_| true),
            "if one Workgroup variable is a block, all must be"
        );
        ensure!(
            is_untyped
                || blocks == 1
                || blocks == count(Class::Workgroup, &|id| cx.is_decorated(id, D::Aliased)),
            "several Workgroup blocks must all be Aliased"
        );
    }

    match used.iter().find(|&&id| is_listed(cx, id) && !interface.contains(&id)) {
        Some(id) => broken!("the entry point uses {id}, but does not list it"),
        None => Ok(()),
    }
}

/// Checks an input or an output of a stage.
fn stage_variable(cx: &Context<'_>, stage: Stages, id: Id) -> Check {
    let data = cx.data_type(id);
    let is_input = cx.type_of(id).class == Class::Input;
    let has = |kind| cx.is_decorated(id, kind);
    let is_unblocked = data.op == Op::TypeStruct
        && data.holds.any(Holds::BUILT_INS)
        && !cx.is_decorated(data.id, D::Block);
    numbered!("Location-04919", !is_unblocked, "a structure of built-ins must be a Block");
    if cx.is_decorated_anywhere(data.id, D::Offset) && !cx.has(Capability::MeshShadingNV) {
        numbered!("Offset-12509", !is_input, "the members of an input must have no Offset");
        numbered!(
            "Offset-04716",
            cx.has(Capability::TransformFeedback),
            "the members of an output have an Offset only for transform feedback"
        );
    }

    if has(D::PerPrimitiveEXT) {
        ensure!(
            stage != Stages::FRAGMENT || is_input,
            "in a fragment shader, only an input may be PerPrimitiveEXT"
        );
        numbered!(
            "PrimitiveId-PrimitiveId-04336",
            stage != Stages::MESH_EXT || !is_input,
            "in a mesh shader, only an output may be PerPrimitiveEXT"
        );
    }

    if !cx.is_vulkan {
        return Ok(());
    }
    let is_built_in = has(D::BuiltIn) || data.holds.any(Holds::BUILT_INS);
    ensure!(
        stage != Stages::MESH_EXT || is_input || is_built_in || data.is_array(),
        "an output of a mesh shader must be an array"
    );

    let is_interpolated =
        has(D::Flat) || has(D::NoPerspective) || has(D::Sample) || has(D::Centroid);
    numbered!(
        "Flat-06201",
        !(is_interpolated && stage == Stages::FRAGMENT && !is_input),
        "the output of a fragment shader is not interpolated"
    );
    numbered!(
        "Flat-06202",
        !(is_interpolated && stage == Stages::VERTEX && is_input),
        "the input of a vertex shader is not interpolated"
    );

    let must_be_flat =
        stage == Stages::FRAGMENT && is_input && (INTS.admits(data) || FLOAT.bits(64).admits(data));
    numbered!(
        "Flat-04744",
        !must_be_flat || has(D::Flat),
        "an integer or 64-bit input of a fragment shader must be Flat"
    );
    if has(D::PerVertexKHR) {
        numbered!(
            "PerVertexKHR-06777",
            stage == Stages::FRAGMENT,
            "PerVertexKHR is only for a fragment shader"
        );
        numbered!("Input-06778", data.is_array(), "a PerVertexKHR input must be an array");
    }

    numbered!(
        "Input-09557",
        !data.holds.any(Holds::PHYSICAL_POINTER),
        "an input or an output must not hold a physical pointer"
    );
    numbered!(
        "OpTypeFloat-10370",
        !data.holds.any(Holds::BFLOAT),
        "an input or an output must not hold bfloat16"
    );
    numbered!(
        "OpTypeFloat-10823",
        !data.holds.any(Holds::TINY_FLOAT),
        "an input or an output must not hold floats of 8 bits or fewer"
    );
    Ok(())
}

/// Checks the decorations that bind a variable to what the client supplies.
fn resource(cx: &Context<'_>, id: Id) -> Check {
    let class = cx.type_of(id).class;
    let data = cx.unarrayed(cx.data_type(id));
    if data.op == Op::TypeStruct {
        let is_plain =
            !is!(class, Class: PushConstant | StorageBuffer) || cx.is_decorated(data.id, D::Block);
        vulkan!(
            cx,
            "PushConstant-06675",
            is_plain,
            "a structure in {class} storage must be a Block"
        );
        vulkan!(
            cx,
            "Uniform-06676",
            class != Class::Uniform || cx.is_block(data),
            "a structure in Uniform storage must be a Block or a BufferBlock"
        );
    }

    let is_built_in =
        cx.built_in(id).is_some() || cx.is_decorated_anywhere(cx.data_type(id).id, D::BuiltIn);
    let is_placed = cx.is_decorated(id, D::Location) || cx.is_decorated(id, D::Component);
    vulkan!(
        cx,
        "Location-04915",
        !(is_built_in && is_placed),
        "a built-in must have no Location or Component"
    );

    let is_bound = cx.is_decorated(id, D::Binding);
    if is!(class, Class: Uniform | UniformConstant | StorageBuffer) && cx.built_in(id).is_none() {
        vulkan!(
            cx,
            "UniformConstant-06677",
            is_bound && cx.is_decorated(id, D::DescriptorSet),
            "a resource needs DescriptorSet and Binding"
        );
    }

    let is_untyped_shared = cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
        && class == Class::Workgroup
        && cx.built_in(id).is_none()
        && cx.op(id) == Op::UntypedVariableKHR;
    ensure!(
        !is_untyped_shared || cx.is_decorated(cx.data_type(id).id, D::Block),
        "with explicit layouts, an untyped Workgroup variable must be a Block"
    );
    Ok(())
}
