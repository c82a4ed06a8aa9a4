//! Which values may differ between invocations, and which code only some of them may run.
//!
//! The analysis builds one graph for the module, in which an edge says "if this differs, so may
//! that". What a path reaches from a source of differences, such as an input, is *divergent*. The
//! rest is *uniform*.
//!
//! - A local variable has a node for each assignment, so unoptimized code gets the same answers as
//!   optimized code. Its members and elements are not told apart.
//! - A call's result depends on the arguments of that call alone. Inside a function, whatever is
//!   divergent for one of its calls is divergent.
//! - A private variable is divergent everywhere if any store makes it so.
//! - Shared memory gives one value for one address, as it does unless the shader has a race.
//! - Invocations meet again where all their paths do. Those that were discarded never do.
//!
//! ```
//! use spirant_analysis::uniformity::{Group, Uniformity};
//! use spirant_asm::{AssembleOptions, assemble};
//! use spirant_spirv::{Grammar, Id, Module};
//!
//! let text = "OpDecorate %1 Flat  %bool = OpTypeBool  %pointer = OpTypePointer Input %bool
//!     %1 = OpVariable %pointer Input
//!     %main = OpFunction %void None %type  %entry = OpLabel  %2 = OpLoad %bool %1
//!     OpBranchConditional %2 %3 %4  %3 = OpLabel  OpBranch %4  %4 = OpLabel  OpReturn
//!     OpFunctionEnd";
//! let options = AssembleOptions::default().preserve_numeric_ids(true);
//! let words = assemble(text.as_bytes(), Grammar::builtin(), &options)?;
//! let module = Module::parse(words, Grammar::builtin())?;
//!
//! let in_a_draw = Uniformity::new(&module, Group::Invocations)?;
//! assert!(in_a_draw.value(Id(2)).is_some() && in_a_draw.block(Id(3)).is_some());
//! assert!(in_a_draw.block(Id(4)).is_none());
//! assert!(Uniformity::new(&module, Group::Quad)?.block(Id(3)).is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calls;
mod code;
mod control;
mod graph;
mod memory;
mod origins;
mod shape;
mod variables;

use std::fmt;

use spirant_spirv::{Id, Module, Op, OpTraits};

use crate::{Decorations, functions};
use graph::{Dependences, Node, Spread};

/// The invocations among which something is uniform or not. Each lies within the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// The four that work out a derivative together. They belong to one primitive.
    Quad,
    /// A subgroup.
    Subgroup,
    /// An invocation group (SPIR-V §2.2.5): a workgroup, or the invocations of one draw. Barriers
    /// and the indices of descriptors need this uniformity.
    Invocations,
}

/// Whether an instruction takes a difference between neighbouring invocations, and so needs its
/// whole [`Group::Quad`].
pub fn takes_derivative(op: Op) -> bool {
    let has_implicit_lod = op.has(OpTraits::IMAGE_LOOKUP) && op.has(OpTraits::CONVERGENT);
    has_implicit_lod || op.has(OpTraits::DERIVATIVE) || op == Op::ImageQueryLod
}

/// Why something is divergent. Each field is a position among the module's instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// Where a value that differs first comes about, such as a load from an input.
    pub origin: usize,
    /// The last branch on the way from there, or the call of a function that may discard.
    pub branch: Option<usize>,
    /// The call through which it came into the function, if it came from a caller.
    pub call: Option<usize>,
}

/// The module is past a limit of the analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooComplex;

impl fmt::Display for TooComplex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the analysis of uniformity needs too many steps for a module of this size")
    }
}

impl std::error::Error for TooComplex {}

/// What is divergent in a module.
pub struct Uniformity<'m> {
    module: &'m Module<'m>,
    spread: Spread,
    /// The first instruction of each stretch of code, in order, with the node of its control flow.
    stretches: Vec<(usize, Option<Node>)>,
}

impl<'m> Uniformity<'m> {
    /// Analyses all functions. One that nothing calls is taken to get uniform arguments.
    pub fn new(module: &'m Module<'m>, group: Group) -> Result<Uniformity<'m>, TooComplex> {
        Self::analyze(module, group, false)
    }

    /// The same, but takes a quotient, a comparison of floats and what invocations compute together
    /// to be uniform. What is divergent then is so in nearly every real shader.
    pub fn lenient(module: &'m Module<'m>, group: Group) -> Result<Uniformity<'m>, TooComplex> {
        Self::analyze(module, group, true)
    }

    fn analyze(module: &'m Module<'m>, group: Group, is_lenient: bool) -> Result<Self, TooComplex> {
        let decorations = Decorations::read(module).map_err(|_| TooComplex)?;
        let mut origins = origins::Origins::new(module, decorations, group);
        origins.is_lenient = is_lenient;
        let functions = functions(module);
        let mut analysis = code::Analysis {
            module,
            origins,
            graph: Dependences::new(module),
            summaries: Default::default(),
            pointers: module.id_map(),
            stretches: Vec::new(),
        };
        for index in calls::callees_first(module, &functions) {
            analysis.add_function(&functions[index])?;
        }

        let mut stretches = analysis.stretches;
        stretches.sort_unstable_by_key(|&(start, _)| start);
        Ok(Uniformity { module, spread: analysis.graph.spread(), stretches })
    }

    /// Why a value may differ between the invocations that compute it together, or `None` if it is
    /// uniform. A pointer is divergent if its address is.
    ///
    /// Invocations may leave a loop in different rounds. A value from inside it can then be
    /// uniform while its users after the loop are not. So to learn about an index, ask for the
    /// access chain.
    pub fn value(&self, id: Id) -> Option<Cause> {
        self.spread.cause(Node::of_index(self.module.def_index(id)?))
    }

    /// Why only some invocations may enter the block with this label, or `None` if all or none do.
    pub fn block(&self, label: Id) -> Option<Cause> {
        self.control(self.module.def_index(label)?)
    }

    /// The same for the instruction at an index. It differs from the answer for its block after a
    /// call that may discard.
    pub fn control(&self, instruction: usize) -> Option<Cause> {
        let earlier = self.stretches.partition_point(|&(start, _)| start <= instruction);
        let &(_, node) = self.stretches[..earlier].last()?;
        self.spread.cause(node?)
    }
}
