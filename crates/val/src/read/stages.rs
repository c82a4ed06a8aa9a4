//! Works out which entry points reach each function, so that a rule about stages is one test of
//! bits.

use spirant_spirv::ExecutionMode as Mode;

use crate::model::{Context, EntryPoint, INTERLOCK_MODES, Stages};

/// Spreads the stage of each entry point down its calls.
pub fn spread(cx: &mut Context<'_>) {
    let root =
        |entry: &EntryPoint<'_>| Some((cx.function_index(entry.function)?, facts(cx, entry)));
    let mut pending: Vec<(usize, Stages)> = cx.entry_points.iter().filter_map(root).collect();

    // A function is visited again only if it gains a bit, so recursion does no harm.
    while let Some((function, stages)) = pending.pop() {
        let known = &mut cx.functions[function].stages;
        if *known | stages != *known {
            *known |= stages;
            pending.extend(cx.calls(function).map(|callee| (callee, stages)));
        }
    }
}

/// The stage of an entry point, with what rules inside functions need to know of its modes.
fn facts(cx: &Context<'_>, entry: &EntryPoint<'_>) -> Stages {
    let has = |mode| cx.has_mode(entry.function, mode);
    let has_derivatives = has(Mode::DerivativeGroupQuadsKHR) || has(Mode::DerivativeGroupLinearKHR);
    let lacks_derivatives = entry.stage.any(Stages::WORKGROUP) && !has_derivatives;
    entry.stage
        | Stages::LACKS_DERIVATIVE_GROUP.when(lacks_derivatives)
        | Stages::LACKS_INTERLOCK.when(!INTERLOCK_MODES.iter().any(|&mode| has(mode)))
        | Stages::LACKS_DEPTH_REPLACING.when(!has(Mode::DepthReplacing))
        | Stages::MAXIMALLY_RECONVERGES.when(has(Mode::MaximallyReconvergesKHR))
        | Stages::FAST_MATH_DEFAULT.when(has(Mode::FPFastMathDefault))
}
