//! One stage as a whole: its calls, the layouts that it must declare, and the sizes that its arrays
//! end up with.

use rustc_hash::FxHashSet;
use spirant_spirv::ExecutionMode;
use spirant_syntax::{Client, Code, Session, Span, Stage};

use super::calls::{CallFault, reachable};
use super::globals::check_globals;
use super::sizes::size_arrays;
use super::{check_feedback, is_flattened, report};
use crate::Options;
use crate::builtins::Extension;
use crate::ir::*;

/// `end` is the end of the stage's last file, where what is missing is reported.
pub fn link_stage(session: &mut Session, program: &mut Program, options: &Options, end: Span) {
    if program.entry_point.is_none() && !options.library {
        report(
            session,
            Code::MissingFunction,
            end,
            format!("the {} stage has no `{}` function", program.stage, options.source_entry_point),
        );
        let is_shadertoy = |function: &Function| session.names.text(function.name) == "mainImage";
        if program.functions.iter().any(is_shadertoy)
            && let Some(last) = session.diagnostics.last_mut()
        {
            let help = "Shadertoy calls `mainImage` for you; declare an `out vec4 color`, and add \
                        `void main() { mainImage(color, gl_FragCoord.xy); }`";
            last.help = Some(help.into());
        }
    }
    match reachable(program, options) {
        Ok(functions) => meet_demands(session, program, options, &functions),
        Err(fault) => report_call(session, program, fault),
    }
    check_modes(session, program, options, end);

    if options.library {
        program.as_declared = AsDeclared::of(program);
    }
    check_globals(session, program, options, end);
    size_arrays(session, program, options);
    check_feedback(session, program, options, end);
}

fn report_call(session: &mut Session, program: &Program, fault: CallFault) {
    let name = session.names.text(program[fault.callee].name);
    if fault.is_recursion {
        report(
            session,
            Code::Recursion,
            fault.span,
            format!("`{name}` calls itself, which a shader cannot do"),
        );
    } else {
        report(
            session,
            Code::MissingFunction,
            fault.span,
            format!("`{name}` is called but has no body"),
        );
    }
}

/// GLSL §4.4.1 and §4.4.2: the layouts that some file of the stage must declare.
fn check_modes(session: &mut Session, program: &mut Program, options: &Options, end: Span) {
    let has_size = program.modes.has_any(&Key::LOCAL_SIZE);
    let is_generated =
        options.client != Client::None && (!options.library || program.entry_point.is_some());
    if let Some(fault) = derivative_group_fault(&program.modes).filter(|_| is_generated || has_size)
    {
        report(session, Code::Layout, end, fault.into());
    }
    if program.stage == Stage::Geometry
        && program.extensions.has(Extension::NV_geometry_shader_passthrough)
    {
        pass_primitive_through(&mut program.modes);
    }

    let required: &[(Key, &str)] = match program.stage {
        _ if options.library => &[],
        Stage::TessControl => &[(Key::MaxVertices, "`layout(vertices = …) out;`")],
        Stage::TessEvaluation => &[(Key::InputPrimitive, "its input primitive")],
        Stage::Geometry => &[
            (Key::InputPrimitive, "its input primitive"),
            (Key::OutputPrimitive, "its output primitive"),
            (Key::MaxVertices, "`max_vertices`"),
        ],
        Stage::Mesh => &[
            (Key::OutputPrimitive, "its output primitive"),
            (Key::MaxVertices, "`max_vertices`"),
            (Key::MaxPrimitives, "`max_primitives`"),
        ],
        _ => &[],
    };
    for (_, what) in required.iter().filter(|&&(key, _)| !program.modes.has(key)) {
        report(
            session,
            Code::MissingLayout,
            end,
            format!("a {} shader must declare {what}", program.stage),
        );
    }

    // GL_ARB_post_depth_coverage implies early tests, where GL_EXT_post_depth_coverage asks for
    // them.
    if program.modes.has_mode(ExecutionMode::PostDepthCoverage)
        && !program.modes.has_mode(ExecutionMode::EarlyFragmentTests)
    {
        if program.extensions.has(Extension::ARB_post_depth_coverage) {
            program.modes.set(Key::Mode, ExecutionMode::EarlyFragmentTests.0);
        } else if !options.library {
            report(
                session,
                Code::MissingLayout,
                end,
                "`post_depth_coverage` needs `early_fragment_tests`".into(),
            );
        }
    }
}

/// Acts on the demands of the code that the module holds.
fn meet_demands(
    session: &mut Session,
    program: &mut Program,
    options: &Options,
    functions: &[FuncId],
) {
    if program.demands.is_empty() {
        return;
    }
    let held: FxHashSet<FuncId> = functions.iter().copied().collect();
    for (function, demand) in std::mem::take(&mut program.demands) {
        match demand {
            _ if function.is_some_and(|function| !held.contains(&function)) => {}
            Demand::Impossible(span, message) => report(session, Code::NotInTarget, span, message),
            Demand::MeshOutputs(span, key, count) => {
                if program.modes.get(key).is_some_and(|most| count > most.into()) {
                    report(
                        session,
                        Code::Argument,
                        span,
                        "this is more than `max_vertices` or `max_primitives` allows".into(),
                    );
                }
            }

            Demand::Derivatives(_) if program.modes.has(Key::Derivatives) => {}
            Demand::Derivatives(span) => {
                report(
                    session,
                    Code::NotInTarget,
                    span,
                    "a bias or a clamp needs derivatives, which this shader has no groups for"
                        .into(),
                );
            }
            Demand::WholeArray(span, root) => {
                // A parameter may stand for a part of any array.
                let may_be_root = |id: VarId| id == root || program[root].scope == Scope::Parameter;
                if program
                    .globals
                    .iter()
                    .any(|&id| may_be_root(id) && is_flattened(program, options, &program[id]))
                {
                    report(
                        session,
                        Code::NotInTarget,
                        span,
                        "for Vulkan, an array of arrays of resources must be indexed in each \
                         dimension"
                            .into(),
                    );
                }
            }
            Demand::MemoryModel => program.pragmas.vulkan_memory_model = true,
        }
    }
}

/// GL_NV_compute_shader_derivatives: the workgroup must divide into groups of four invocations.
pub fn derivative_group_fault(modes: &Layout) -> Option<&'static str> {
    let mode = modes.get(Key::Derivatives)?;
    if modes.has_any(&Key::LOCAL_SIZE_ID) {
        return None;
    }
    let [x, y, z] = Key::LOCAL_SIZE.map(|key| modes.get(key).unwrap_or(1) % 4);
    if mode == ExecutionMode::DerivativeGroupQuadsKHR.0 {
        (x % 2 != 0 || y % 2 != 0)
            .then_some("derivatives in quads need an even `local_size_x` and `local_size_y`")
    } else {
        (x * y * z % 4 != 0)
            .then_some("linear derivatives need a workgroup whose size is a multiple of four")
    }
}

/// A geometry shader that passes its input through need not declare its output.
fn pass_primitive_through(modes: &mut Layout) {
    let (primitive, vertices) = match modes.get(Key::InputPrimitive).map(ExecutionMode) {
        Some(ExecutionMode::InputPoints) => (ExecutionMode::OutputPoints, 1),
        Some(ExecutionMode::InputLines) => (ExecutionMode::OutputLineStrip, 2),
        Some(ExecutionMode::Triangles) => (ExecutionMode::OutputTriangleStrip, 3),
        _ => return,
    };
    for (key, value) in [(Key::OutputPrimitive, primitive.0), (Key::MaxVertices, vertices)] {
        modes.set(key, modes.get(key).unwrap_or(value));
    }
}
