//! All that is known of the module under test, and the state of its validation.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_analysis::Decorations;
use spirant_spirv::*;

use super::definitions::Def;
use super::features::Features;
use super::functions::{Block, EntryPoint, Function};
use super::opcodes::Opcodes;
use super::sets::Set;
use super::stages::Stages;
use super::types::Type;
use crate::fault::{Check, Fault, Locate};
use crate::options::Options;

/// What every rule is given, under the name `cx`.
pub struct Context<'a> {
    pub module: &'a Module<'a>,
    pub options: &'a Options,
    pub version: Version,
    pub features: Features,
    pub is_vulkan: bool,
    /// Whether the module has the capability `Shader`.
    pub is_shader: bool,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    pub opcodes: Opcodes<'a>,

    pub defs: IdMap<Def>,
    /// In order of declaration, after one that stands for no type.
    pub types: Vec<Type>,
    /// The pointer types that an `OpTypeForwardPointer` announces.
    pub forward_pointers: FxHashSet<Id>,
    /// The pointer from which each derived pointer to a resource comes.
    pub roots: FxHashMap<Id, Id>,
    /// The set that each `OpExtInstImport` brings.
    pub sets: FxHashMap<Id, Set>,
    pub decorations: Decorations<'a>,
    pub entry_points: Vec<EntryPoint<'a>>,
    /// The execution modes, sorted by entry point and mode.
    pub modes: Vec<Instruction<'a>>,
    /// The variables outside functions.
    pub globals: Vec<Instruction<'a>>,

    pub functions: Vec<Function>,
    /// The blocks of all functions, after one that stands for the module's scope.
    pub blocks: Vec<Block>,
    /// The functions that each calls, in the runs that [`Function::callees`] marks.
    pub callees: Vec<Id>,
    /// The [`Def::position`] of each `OpGraphARM`.
    pub graphs: Vec<u32>,

    /// The pairs of types that `OpCopyLogical` has been found to convert between.
    pub copied_types: RefCell<FxHashSet<(Id, Id)>>,
    /// A fault that is reported only if no more telling one is found.
    deferred: OnceCell<Fault>,
    steps_left: Cell<usize>,
}

/// The steps that the rules which are not linear may take: these, and some more for each word of
/// the module.
const FREE_STEPS: usize = 1 << 24;
const STEPS_PER_WORD: usize = 16;

fn step_budget(module: &Module<'_>, options: &Options) -> usize {
    if options.unlimited_steps {
        return usize::MAX;
    }
    module.words().len().saturating_mul(STEPS_PER_WORD).saturating_add(FREE_STEPS)
}

/// Room for the types, blocks, opcodes or decorations of a small shader, so that their lists
/// seldom grow.
pub fn usual_count(module: &Module<'_>) -> usize {
    (module.instruction_count() / 4).min(64)
}

/// A list that starts with an entry which stands for "none".
fn list_after<T>(none: T, module: &Module<'_>) -> Vec<T> {
    let mut list = Vec::with_capacity(1 + usual_count(module));
    list.push(none);
    list
}

impl<'a> Context<'a> {
    /// A context whose tables are still empty.
    pub fn new(module: &'a Module<'a>, options: &'a Options) -> Context<'a> {
        let features = Features::read(module);
        Context {
            module,
            options,
            version: module.header().version,
            is_vulkan: options.target_env.is_vulkan(),
            is_shader: features.has(Capability::Shader),
            features,
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::Simple,
            opcodes: Opcodes::with_capacity(16 + usual_count(module)),
            defs: module.id_map(),
            types: list_after(Type::NONE, module),
            forward_pointers: FxHashSet::default(),
            roots: FxHashMap::default(),
            sets: FxHashMap::default(),
            decorations: Decorations::default(),
            entry_points: Vec::new(),
            modes: Vec::new(),
            globals: Vec::with_capacity(usual_count(module) / 2),
            functions: Vec::new(),
            graphs: Vec::new(),
            blocks: list_after(Block::default(), module),
            callees: Vec::new(),
            copied_types: RefCell::default(),
            deferred: OnceCell::new(),
            steps_left: Cell::new(step_budget(module, options)),
        }
    }

    /// Notes a fault for the end. It is reported only if no other is found.
    pub fn defer(&self, check: Check) {
        if let Err(fault) = check {
            self.deferred.get_or_init(|| fault);
        }
    }

    /// Ends the validation with the first deferred fault, if there is one.
    pub fn finish(self) -> Check {
        self.deferred.into_inner().map_or(Ok(()), Err)
    }

    /// Defers a fault if one of the stages that run `user` is not among the `allowed`.
    #[inline]
    pub fn limit_stages(
        &self,
        user: Instruction<'_>,
        running: Stages,
        allowed: Stages,
        vuid: &str,
        what: &str,
    ) {
        if running.outside(allowed) && self.deferred.get().is_none() {
            let message = format_args!(
                "{what} is only for {allowed}, but runs in {}",
                running.without(allowed)
            );
            self.defer(Err(Fault::new(vuid, message)).at(user));
        }
    }

    /// Accounts for work that grows with a product of sizes, such as entry points times the
    /// functions that they share.
    pub fn spend(&self, steps: usize) -> Check {
        let Some(left) = self.steps_left.get().checked_sub(steps) else {
            return broken!(
                "checking the module takes more than the limit of {FREE_STEPS} steps and \
                 {STEPS_PER_WORD} for each word"
            );
        };
        self.steps_left.set(left);
        Ok(())
    }

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.features.has(capability)
    }

    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    /// Fails unless the capability is declared.
    pub fn need(&self, capability: Capability, what: &str) -> Check {
        ensure!(self.has(capability), "{what} needs the capability {capability}");
        Ok(())
    }

    /// Whether an enumerant takes a parameter of this class.
    pub fn has_parameter(&self, kind: KindId, value: u32, class: OperandClass) -> bool {
        let Some(enumerant) = self.module.grammar().kind(kind).enumerant(value) else {
            return false;
        };
        enumerant.parameters().iter().any(|parameter| parameter.class == class)
    }

    /// Whether pointers outside physical storage are abstract.
    #[inline]
    pub fn is_logical(&self) -> bool {
        is!(self.addressing, AddressingModel: Logical | PhysicalStorageBuffer64)
    }

    pub fn relaxes_pointers(&self) -> bool {
        self.options.relax_logical_pointer || self.options.before_hlsl_legalization
    }

    /// The bits of a pointer, or 0 in logical addressing.
    pub fn pointer_width(&self) -> u32 {
        match self.addressing {
            AddressingModel::Physical32 => 32,
            AddressingModel::Physical64 | AddressingModel::PhysicalStorageBuffer64 => 64,
            _ => 0,
        }
    }
}
