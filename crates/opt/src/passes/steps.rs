//! The steps over the code of a function, and the choice among them that a pass makes.
//!
//! `-O` takes every step with all its rewrites. A single pass takes one step with some of them.

use super::dead_code::{self, Need, Removal};
use super::flow::{self, Tidying, select};
use super::inline::Inlining;
use super::legalize::{interpolation, pointers};
use super::loops::hoist::{self, Hoisting};
use super::loops::unroll::{self, Unrolling};
use super::loops::unswitch;
use super::promote::{self, PointerIndex, Promotion};
use super::simplify::{self, Simplification};
use super::{load_size, sink};
use crate::ir::{Cfg, Function, Id, IdSet, Program, SideTable};

/// Each round unrolls one level of loops, or follows up on what the last one found.
pub const MAX_ROUNDS: usize = 16;

/// What is done to each function. A step that is `None` is left out.
#[derive(Clone, Copy)]
pub struct Steps {
    pub inline: Option<Inlining>,
    pub promote: Option<Promotion>,
    pub simplify: Option<Simplification>,
    pub remove: Option<Removal>,
    pub tidy: Option<Tidying<'static>>,
    pub unroll: Option<Unrolling>,
    pub hoist: Option<Hoisting>,
    /// One that `-O` does not have.
    pub extra: Option<Extra>,
    /// The steps are repeated while they find more, but no more often than this.
    pub most_rounds: usize,
}

#[derive(Clone, Copy)]
pub enum Extra {
    Selects,
    Unswitching,
    Sinking,
    /// Mends what only an HLSL compiler writes.
    Legalizing,
}

impl Steps {
    pub const NONE: Steps = Steps {
        inline: None,
        promote: None,
        simplify: None,
        remove: None,
        tidy: None,
        unroll: None,
        hoist: None,
        extra: None,
        most_rounds: 1,
    };

    pub const FOR_SIZE: Steps = Steps {
        inline: Some(Inlining::Everything),
        promote: Some(Promotion::Everything),
        simplify: Some(Simplification::Everything),
        remove: Some(Removal::Everything),
        tidy: Some(Tidying::Everything),
        most_rounds: MAX_ROUNDS,
        ..Steps::NONE
    };

    pub const FOR_SPEED: Steps = Steps {
        unroll: Some(Unrolling::Worthwhile),
        hoist: Some(Hoisting::FromMarked),
        ..Steps::FOR_SIZE
    };

    pub const LEGALIZING: Steps = Steps {
        promote: Some(Promotion::EverythingWithHandles),
        tidy: Some(Tidying::Decided),
        unroll: Some(Unrolling::Marked),
        extra: Some(Extra::Legalizing),
        ..Steps::FOR_SIZE
    };
}

/// What the steps keep from one function to the next.
#[derive(Default)]
pub struct Room {
    /// How many instructions the whole module may gain by copies of loops.
    pub loop_budget: usize,
    /// How many edges into phis it may gain.
    phi_budget: usize,
    /// The tables are kept here so that their memory serves every function.
    pointers: SideTable<PointerIndex>,
    needs: SideTable<Need>,
    simplifying: simplify::Tables,
    places: SideTable<u32>,
    pub copies: SideTable<Id>,
    pub seams: IdSet,
}

impl Room {
    pub fn with_budgets(allowance: usize) -> Room {
        Room { loop_budget: allowance, phi_budget: allowance, ..Room::default() }
    }
}

/// How a step has left a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Report {
    /// Blocks or edges have changed, which makes the `Cfg` stale.
    Stale,
    /// They have not.
    Done,
    /// They have not, and the step would find nothing more if it ran again.
    Settled,
}

impl Report {
    fn stale_if(is_stale: bool) -> Report {
        if is_stale { Report::Stale } else { Report::Done }
    }
}

/// One step of a round over a function.
pub struct Step {
    /// What the verifier calls it.
    pub name: &'static str,
    /// Gives `None` if the step is left out.
    pub run: fn(&Steps, &mut Program, &mut Function, &Cfg, &mut Room) -> Option<Report>,
}

pub const ROUND: [Step; 7] = [
    Step { name: "the extra step", run: extra },
    Step {
        name: "promoting variables",
        run: |steps, program, function, cfg, room| {
            let Room { phi_budget, pointers, .. } = room;
            promote::run(program, function, cfg, steps.promote?, phi_budget, pointers);
            Some(Report::Done)
        },
    },
    Step {
        name: "simplifying",
        run: |steps, program, function, cfg, room| {
            let report =
                simplify::run(program, function, cfg, steps.simplify?, &mut room.simplifying);
            // An extra step may rewrite instructions without any sign of that.
            Some(if report == Report::Settled && steps.extra.is_some() {
                Report::Done
            } else {
                report
            })
        },
    },
    Step {
        name: "removing dead code",
        run: |steps, program, function, cfg, room| {
            let is_stale = dead_code::run(program, function, cfg, steps.remove?, &mut room.needs);
            Some(Report::stale_if(is_stale))
        },
    },
    Step {
        name: "tidying control flow",
        run: |steps, program, function, cfg, _| {
            let is_stale = flow::run(program, function, cfg, steps.tidy?);
            Some(Report::stale_if(is_stale))
        },
    },
    Step {
        name: "unrolling",
        run: |steps, program, function, cfg, room| {
            let Room { loop_budget, copies, .. } = room;
            let is_stale = unroll::run(program, function, cfg, steps.unroll?, loop_budget, copies);
            Some(Report::stale_if(is_stale))
        },
    },
    Step {
        name: "hoisting",
        run: |steps, program, function, cfg, _| {
            hoist::run(program, function, cfg, steps.hoist?);
            Some(Report::Done)
        },
    },
];

fn extra(
    steps: &Steps,
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    room: &mut Room,
) -> Option<Report> {
    match steps.extra? {
        Extra::Selects => select::convert_phis(program, function, cfg),
        Extra::Sinking => sink::run(program, function, cfg, &mut room.places),
        Extra::Unswitching => {
            let Room { loop_budget, copies, .. } = room;
            let is_stale = unswitch::run(program, function, cfg, loop_budget, copies);
            return Some(Report::stale_if(is_stale));
        }
        Extra::Legalizing => {
            pointers::run(program, function);
            interpolation::run(program, function);
            load_size::run(program, function, load_size::USUAL_PERCENT);
        }
    }
    Some(Report::Done)
}
