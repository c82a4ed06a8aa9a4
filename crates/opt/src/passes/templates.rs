//! The functions that are ready to be inlined, and the calls at which each may be.

use rustc_hash::FxHashMap;
use spirant_spirv::Decoration;

use crate::ir::operands::OpFunctionCall;
use crate::ir::{Block, Cfg, Function, Id, Nest, NoteFlags, Program};

/// SPIR-V 2.17 allows 1,023 levels of control flow.
const MAX_DEPTH: u32 = 1000;

/// A function that is ready to be copied: it has at most one return, at its top level.
pub struct Template {
    pub function: Function,
    pub nests: Vec<Nest>,
    /// How deep its constructs nest.
    depth: u32,
    /// Whether it can end the invocation, which a continue construct may not do (SPIR-V 2.11.1).
    pub can_abort: bool,
    /// Whether its instructions themselves may go into the caller, and not copies of them. That
    /// leaves the original in ruins, so its one call must be all that needs it.
    pub is_movable: bool,
}

/// The template of each function that has one.
pub struct Templates {
    by_function: FxHashMap<Id, Template>,
    /// An instruction from this one on may be a copy.
    first_copy: Id,
}

impl Templates {
    pub fn new(program: &Program) -> Templates {
        Templates { by_function: FxHashMap::default(), first_copy: program.next_id() }
    }

    /// Adds a function that has been arranged. It is movable if nothing but one call needs it.
    pub fn add(&mut self, program: &Program, function: &Function, cfg: &Cfg, is_movable: bool) {
        let aborts =
            |block: &Block| program.targets(block.exit).next().is_none() && !block.returns(program);
        let template = Template {
            function: function.clone(),
            nests: cfg.nests.clone(),
            depth: cfg.nests.iter().map(|nest| nest.depth).max().unwrap_or(0),
            can_abort: function.blocks.iter().any(aborts),
            is_movable,
        };
        self.by_function.insert(function.id, template);
    }

    pub fn contains(&self, function: Id) -> bool {
        self.by_function.contains_key(&function)
    }

    pub fn remove(&mut self, function: Id) {
        self.by_function.remove(&function);
    }

    /// The template for an instruction at `site`, if that is a call which is to be inlined.
    #[inline(always)]
    pub fn for_call(&mut self, program: &Program, inst: Id, site: Nest) -> Option<&mut Template> {
        let template = self.by_function.get_mut(&program.find(inst, OpFunctionCall::FUNCTION)?)?;
        let fits = template.fits(program, inst, site);
        // A call that stays, or that is a copy, is not the last one.
        template.is_movable &= fits && inst < self.first_copy;
        fits.then_some(template)
    }
}

impl Template {
    /// Whether it can be inlined at one call, which stands at `site`.
    fn fits(&self, program: &Program, call: Id, site: Nest) -> bool {
        // A parameter may promise more than its argument does.
        let keeps_qualifiers = |(&parameter, argument): (&Id, Id)| {
            let is_kept = |qualifier: Decoration| {
                !program.is_decorated(parameter, qualifier)
                    || program.is_decorated(program.root(argument), qualifier)
            };
            !program.has(parameter, NoteFlags::SHARED)
                || is_kept(Decoration::Volatile) && is_kept(Decoration::Coherent)
        };

        let parameters = &self.function.parameters;
        !(site.is_in_continue && self.can_abort)
            && site.depth + self.depth < MAX_DEPTH
            && program.list_args(call, OpFunctionCall::OPERANDS).len() == parameters.len()
            && parameters
                .iter()
                .zip(program.list(call, OpFunctionCall::OPERANDS))
                .all(keeps_qualifiers)
    }
}
