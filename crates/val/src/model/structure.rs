//! Reads the definitions, functions and blocks of a module in one pass, and checks its logical
//! layout on the way.

use std::ops::Range;

use spirant_spirv::*;

use super::{Applied, Context, Def, Marks, Role, Stages, Type};
use crate::extended::{Placement, Set};
use crate::fault::{Check, Locate};
use crate::instructions::access_chain::{base_position, is_access_chain};
use crate::instructions::availability;

#[derive(Clone, Copy)]
pub struct EntryPoint<'a> {
    pub instruction: Instruction<'a>,
    pub stage: Stages,
    pub function: Id,
    pub name: &'a [u32],
    interface: &'a [u32],
}

impl<'a> EntryPoint<'a> {
    pub fn declared_by(it: Instruction<'a>) -> EntryPoint<'a> {
        let start = if it.op() == Op::EntryPoint { 1 } else { 2 };
        let rest = it.words().get(start + 2..).unwrap_or_default();
        let (name, interface) = rest.split_at(string_word_count(rest).unwrap_or(0));
        let stage = Stages::of(ExecutionModel(it.word(start)));
        EntryPoint { instruction: it, stage, function: it.id(start + 1), name, interface }
    }

    pub fn interface(&self) -> impl Iterator<Item = Id> + Clone + use<'a> {
        self.interface.iter().map(|&word| Id(word))
    }
}

pub struct Function {
    pub id: Id,
    /// The index of its `OpFunction`.
    pub start: u32,
    pub blocks: Range<u32>,
    pub callees: Range<usize>,
    pub stages: Stages,
}

#[derive(Clone, Copy, Default)]
pub struct Block {
    pub label: Id,
    pub function: u32,
    /// The index of its last instruction.
    pub terminator: u32,
}

/// Where the reader is, once past the sections that hold only declarations.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Module,
    Parameters,
    /// In a first block, where variables may still come.
    Variables,
    /// In another block, where `OpPhi` may still come.
    Phis,
    Block,
    BetweenBlocks,
    Graph,
}

struct Reader<'c, 'a> {
    cx: &'c mut Context<'a>,
    section: Role,
    scope: Scope,
    bound: u32,
    block: u32,
    local_variables: u32,
}

pub fn read(cx: &mut Context<'_>) -> Check {
    header(cx)?;
    let module = cx.module;
    let mut reader = Reader {
        cx,
        section: Role::Capability,
        scope: Scope::Module,
        bound: module.header().bound,
        block: 0,
        local_variables: 0,
    };
    for it in module.instructions() {
        reader.instruction(it).at(it)?;
    }
    ensure!(reader.section >= Role::MemoryModel, "a module must have an OpMemoryModel");
    ensure!(reader.scope == Scope::Module, "the module ends inside a function or a graph");
    // The decorations are indexed when their section ends, and a module may end with it.
    reader.enter(Role::Graph, Op::Nop)
}

fn header(cx: &Context<'_>) -> Check {
    let Header { version, bound, .. } = cx.module.header();
    let env = cx.options.target_env;
    let is_version = version.major() == 1 && version == Version::new(1, version.minor());
    ensure!(is_version, "{:#010x} is not a version of SPIR-V", version.0);
    ensure!(
        version <= env.version,
        "the module is SPIR-V {version}, but {env} takes no later than {}",
        env.version
    );

    let limit = cx.options.limits.id_bound;
    ensure!(bound <= limit, "the id bound {bound} is above the limit of {limit}");
    match cx.module.first_redefinition() {
        Some(second) => {
            broken!("{} is defined a second time", second.result_id().unwrap_or_default())
                .at(second)
        }
        None => Ok(()),
    }
}

impl<'a> Reader<'_, 'a> {
    #[inline]
    fn instruction(&mut self, it: Instruction<'a>) -> Check {
        let role = match self.cx.opcodes.get(it.op()) {
            Some(opcode) => opcode.role,
            None => self.first_use(it.op())?,
        };
        let mut marks = Marks(0);
        let is_plainly_placed = match role {
            Role::Body => self.scope == Scope::Block && it.op() != Op::Phi,
            Role::Constant => self.section == Role::Type,
            Role::Name => self.section == Role::Name,
            _ => false,
        };
        if !is_plainly_placed {
            marks = self.place(it, role)?;
        }
        if let Some(callee) = callee(it) {
            self.call(callee);
        }
        match it.result_id() {
            Some(id) => self.define(id, it, role, marks),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn first_use(&mut self, op: Op) -> Check<Role> {
        let Some(spec) = self.cx.module.grammar().instruction(op.0) else {
            return broken!("unknown opcode {}", op.0);
        };
        availability::opcode(self.cx, op, spec)?;
        Ok(self.cx.opcodes.add(self.cx.module.grammar(), op, spec))
    }

    fn call(&mut self, callee: Id) {
        if let Some(function) = self.cx.functions.last_mut() {
            self.cx.callees.push(callee);
            function.callees.end = self.cx.callees.len();
        }
    }

    #[inline]
    fn define(&mut self, id: Id, it: Instruction<'a>, role: Role, mut marks: Marks) -> Check {
        let cx = &mut *self.cx;
        let op = it.op();
        let bound = self.bound;

        ensure!(
            id.0 != 0 && id.0 < bound,
            "the id {} must lie between 0 and the bound {bound}",
            id.0
        );
        let mut ty = 0;
        if let Some(result_type) = it.result_type() {
            let declaration = &cx.defs[result_type];
            ensure!(
                declaration.marks.any(Marks::TYPE),
                "the result type {result_type} must be a type declared earlier"
            );
            ty = declaration.ty;
            let result = &cx.types[ty as usize];
            ensure!(result.op != Op::TypeFunction, "the result type must not be a function type");
            marks |= if result.is_pointer() {
                Marks::LOGICAL_POINTER
                    .when(cx.is_logical() && result.class != StorageClass::PhysicalStorageBuffer)
            } else {
                Marks::STORAGE_ONLY.when(result.holds.any(cx.features.storage_only))
            };
            if is!(result.class, StorageClass: Uniform | UniformConstant | TileAttachmentQCOM)
                && (is_access_chain(op) || op == Op::CopyObject)
            {
                let base = if op == Op::CopyObject { 0 } else { base_position(op) };
                cx.roots.insert(id, cx.root_pointer(it.id(3 + base)));
            }
            marks |= Marks::SAMPLED_IMAGE.when(op == Op::SampledImage)
                | Marks::CONSTANT.when(role == Role::Constant);
        } else if role == Role::Type {
            ty = cx.types.len() as u32;
            cx.types.push(Type::declared_by(cx, it));
            marks |=
                Marks::TYPE | Marks::UNTYPED | Marks::FUNCTION_TYPE.when(op == Op::TypeFunction);
        } else {
            marks |= Marks::UNTYPED | Marks::GROUP.when(op == Op::DecorationGroup);
        }

        if op == Op::Function {
            marks = Marks::FUNCTION;
        }
        if cx.defs[id].marks.any(Marks::DECORATED) {
            let is_rounded = op == Op::FConvert && cx.is_decorated(id, Decoration::FPRoundingMode);
            marks |= Marks::DECORATED
                | Marks::TRACKED.when(role == Role::Constant)
                | Marks::ROUNDED.when(is_rounded);
        }
        // The first block of a function is the next to be read.
        let block = if op == Op::FunctionParameter { cx.blocks.len() as u32 } else { self.block };
        cx.defs[id] = Def { position: it.index() as u32 + 1, ty, block, op, marks };
        Ok(())
    }

    /// Checks that an instruction may stand here, and gives the marks that its place earns it.
    #[inline(never)]
    fn place(&mut self, it: Instruction<'a>, role: Role) -> Check<Marks> {
        let op = it.op();
        match role {
            Role::Extended => return self.extended(it),
            Role::Function => self.function_part(it)?,
            Role::Graph => self.graph_part(it)?,
            Role::Line if self.section >= Role::Type => {}
            Role::GlobalOrLocal if self.scope != Scope::Module => self.in_block(op)?,
            Role::Body => self.in_block(op)?,
            Role::Global if self.section < Role::Type => self.enter(Role::Annotation, op)?,
            Role::Merge | Role::Terminator => {
                ensure!(self.scope != Scope::Graph, "a graph has no control flow");
                self.in_block(op)?;
                if role == Role::Terminator {
                    self.cx.blocks[self.block as usize].terminator = it.index() as u32;
                    self.scope = Scope::BetweenBlocks;
                    self.block = 0;
                }
            }
            _ => {
                self.enter(role.min(Role::Type), op)?;
                return self.declaration(it, role);
            }
        }
        Ok(Marks(0))
    }

    fn enter(&mut self, section: Role, op: Op) -> Check {
        let has_model = self.section >= Role::MemoryModel;
        ensure!(has_model || section <= Role::MemoryModel, "{op} must come after OpMemoryModel");
        ensure!(
            self.section <= section,
            "{op} comes too late: its section of the module has ended"
        );
        let is_single = matches!(section, Role::MemoryModel | Role::SamplerAddressing);
        ensure!(!is_single || self.section != section, "a module must have no more than one {op}");
        if self.section < Role::Type && section >= Role::Type {
            super::decorations::index(self.cx)?;
        }
        self.section = section;
        Ok(())
    }

    fn declaration(&mut self, it: Instruction<'a>, role: Role) -> Check<Marks> {
        let cx = &mut *self.cx;
        match (role, it.op()) {
            (Role::Import, _) => _ = cx.sets.insert(it.id(1), Set::named(&it.string(2))),
            (Role::MemoryModel, _) => {
                (cx.addressing, cx.memory_model) =
                    (AddressingModel(it.word(1)), MemoryModel(it.word(2)))
            }
            (Role::EntryPoint, _) => cx.entry_points.push(EntryPoint::declared_by(it)),
            (Role::Mode, _) => cx.modes.push(it),
            (Role::Annotation, _) => cx.decorations.extend(Applied::stated_by(it)),
            (_, Op::TypeForwardPointer) => {
                let is_pointer = cx
                    .module
                    .def(it.id(1))
                    .is_some_and(|def| is!(def.op(), Op: TypePointer | TypeUntypedPointerKHR));
                ensure!(is_pointer, "{} must be declared as a pointer type", it.id(1));
                cx.forward_pointers.insert(it.id(1));
            }
            (_, Op::Variable | Op::UntypedVariableKHR) => {
                cx.globals.push(it);
                let limit = cx.options.limits.global_variables;
                ensure!(
                    cx.globals.len() <= limit as usize,
                    "there are more global variables than the limit of {limit}"
                );
                return Ok(Marks::TRACKED);
            }
            _ => {}
        }
        Ok(Marks(0))
    }

    fn in_block(&mut self, op: Op) -> Check {
        match (op, self.scope) {
            (Op::CompositeExtract, Scope::Graph) => {}
            (_, Scope::Graph) => return broken!("{op} must not be in a graph"),
            (_, Scope::Module | Scope::Parameters | Scope::BetweenBlocks) => {
                return broken!("{op} must be in a block");
            }
            (Op::Phi, scope) => {
                ensure!(
                    scope == Scope::Phis,
                    "OpPhi must be at the start of a block, and not of the first"
                )
            }
            (Op::Variable | Op::UntypedVariableKHR, scope) => {
                ensure!(
                    scope == Scope::Variables,
                    "a function's variables must be at the start of its first block"
                );
                self.local_variables += 1;
                let limit = self.cx.options.limits.local_variables;
                ensure!(
                    self.local_variables <= limit,
                    "there are more local variables than the limit of {limit}"
                );
            }
            _ => self.scope = Scope::Block,
        }
        Ok(())
    }

    fn function_part(&mut self, it: Instruction<'a>) -> Check {
        let op = it.op();
        let next_block = self.cx.blocks.len() as u32;
        self.scope = match (op, self.scope) {
            (Op::Function, Scope::Module) => {
                self.enter(Role::Function, op)?;
                let blocks = next_block..next_block;
                let callees = self.cx.callees.len()..self.cx.callees.len();
                self.cx.functions.push(Function {
                    id: it.id(2),
                    start: it.index() as u32,
                    blocks,
                    callees,
                    stages: Stages::NONE,
                });
                Scope::Parameters
            }
            (Op::Function, _) => {
                return broken!("a function must not begin inside a function or a graph");
            }
            (_, Scope::Module | Scope::Graph) => return broken!("{op} must be in a function"),
            (Op::FunctionParameter, Scope::Parameters) => Scope::Parameters,
            (Op::FunctionParameter, _) => {
                return broken!("a parameter must come before its function's first block");
            }
            (_, Scope::Variables | Scope::Phis | Scope::Block) => {
                return broken!("the block before {op} must end in a terminator");
            }
            (Op::FunctionEnd, scope) => {
                let is_late = scope == Scope::Parameters && next_block > 1;
                ensure!(!is_late, "functions without a body must come before those with one");
                if scope == Scope::Parameters {
                    let before = (0..it.index())
                        .rev()
                        .map(|index| self.cx.module.instruction(index))
                        .take_while(|it| it.op() != Op::Function);
                    for id in before.filter_map(Instruction::result_id) {
                        self.cx.defs[id].block = u32::MAX;
                    }
                }
                Scope::Module
            }
            (_, scope) => {
                let function = self.cx.functions.len() - 1;
                self.cx.functions[function].blocks.end += 1;
                self.cx.blocks.push(Block {
                    label: it.id(1),
                    function: function as u32,
                    terminator: 0,
                });
                self.block = next_block;
                if scope == Scope::Parameters { Scope::Variables } else { Scope::Phis }
            }
        };
        Ok(())
    }

    fn graph_part(&mut self, it: Instruction<'a>) -> Check {
        let op = it.op();
        self.cx.graphs.extend((op == Op::GraphARM).then_some(it.index() as u32 + 1));
        if is!(op, Op: GraphARM | GraphEntryPointARM) {
            ensure!(self.scope == Scope::Module, "{op} must not be inside a function or a graph");
            self.enter(Role::Graph, op)?;
        } else {
            ensure!(self.scope == Scope::Graph, "{op} must be in a graph");
        }
        self.scope = if is!(op, Op: GraphEndARM | GraphEntryPointARM) {
            Scope::Module
        } else {
            Scope::Graph
        };
        Ok(())
    }

    fn extended(&mut self, it: Instruction<'a>) -> Check<Marks> {
        let Some(&set) = self.cx.sets.get(&it.id(3)) else {
            return broken!("{} must be an OpExtInstImport", it.id(3));
        };
        let is_outside = self.scope == Scope::Module;
        match set.placement(it.word(4)) {
            Placement::Declarations => {
                let is_placed = self.section == Role::Type;
                ensure!(
                    is_placed,
                    "this debug instruction must stand among the types and constants"
                );
            }
            Placement::Function => {
                ensure!(!is_outside, "this debug instruction must be in a function");
                // The older sets may come between variables, and between OpPhi instructions.
                if set.is_non_semantic() && matches!(self.scope, Scope::Variables | Scope::Phis) {
                    self.scope = Scope::Block;
                }
            }
            Placement::Anywhere if is_outside => {
                ensure!(
                    self.section >= Role::Type,
                    "a non-semantic instruction must come after the types begin"
                )
            }
            _ if self.scope == Scope::Graph => {}
            Placement::Anywhere | Placement::Block => self.in_block(it.op())?,
        }
        Ok(Marks::NON_SEMANTIC.when(set.is_non_semantic()))
    }
}

/// The function that an instruction calls.
#[inline]
fn callee(it: Instruction<'_>) -> Option<Id> {
    (it.op() == Op::FunctionCall).then(|| it.id(3))
}
