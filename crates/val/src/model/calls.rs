//! Works out which entry points reach each function, so that a rule about stages is one test of
//! bits.

use spirant_spirv::ExecutionMode as Mode;

use super::{Context, EntryPoint, Stages};

impl Context<'_> {
    pub const INTERLOCK_MODES: &'static [Mode] = &[
        Mode::PixelInterlockOrderedEXT,
        Mode::PixelInterlockUnorderedEXT,
        Mode::SampleInterlockOrderedEXT,
        Mode::SampleInterlockUnorderedEXT,
        Mode::ShadingRateInterlockOrderedEXT,
        Mode::ShadingRateInterlockUnorderedEXT,
    ];

    /// The positions of the functions that the one at this position calls.
    pub fn calls(&self, function: usize) -> impl Iterator<Item = usize> {
        self.callees[self.functions[function].callees.clone()]
            .iter()
            .filter_map(|&id| self.function_index(id))
    }
}

fn facts(cx: &Context<'_>, entry: &EntryPoint<'_>) -> Stages {
    let has = |mode| cx.has_mode(entry.function, mode);
    let has_derivatives = has(Mode::DerivativeGroupQuadsKHR) || has(Mode::DerivativeGroupLinearKHR);
    entry.stage
        | Stages::LACKS_DERIVATIVE_GROUP
            .when(entry.stage.any(Stages::WORKGROUP) && !has_derivatives)
        | Stages::LACKS_INTERLOCK.when(!Context::INTERLOCK_MODES.iter().any(|&mode| has(mode)))
        | Stages::LACKS_DEPTH_REPLACING.when(!has(Mode::DepthReplacing))
        | Stages::MAXIMALLY_RECONVERGES.when(has(Mode::MaximallyReconvergesKHR))
        | Stages::FAST_MATH_DEFAULT.when(has(Mode::FPFastMathDefault))
}

pub fn spread_stages(cx: &mut Context<'_>) {
    cx.modes.sort_by_key(|mode| (mode.id(1), mode.word(2)));
    let roots = cx
        .entry_points
        .iter()
        .filter_map(|entry| Some((cx.function_index(entry.function)?, facts(cx, entry))));
    let mut pending: Vec<(usize, Stages)> = roots.collect();
    while let Some((function, stages)) = pending.pop() {
        let known = &mut cx.functions[function].stages;
        if *known | stages != *known {
            *known |= stages;
            pending.extend(cx.calls(function).map(|callee| (callee, stages)));
        }
    }
}
