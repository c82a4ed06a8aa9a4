//! Reads a module into a program. Several modules may be read into one, for linking.
//!
//! The module is taken to be valid. What the passes could not survive otherwise is checked here.

use spirant_spirv::{
    Capability, ExecutionMode, FunctionControl, Instruction, MemoryModel, Module,
    NonSemanticShaderDebugInfo as Debug, Op, ParseError, ParseErrorKind,
};

use super::{
    Arg, Args, Block, Construct, ExtSet, Function, Header, Id, Inst, NO_BLOCK, NONE, NoteFlags,
    Program, Traits,
};
use crate::error::{Error, Result};

impl Program {
    pub fn from_module(module: &Module<'_>) -> Result<Program> {
        let mut program = Program::new(module.header());
        program.read(module)?;
        program.learn_traits();
        program.reindex_globals(|_, _| {});
        Ok(program)
    }

    /// Appends the instructions of a module to each list. The caller then learns the traits.
    pub fn read(&mut self, module: &Module<'_>) -> Result<()> {
        if let Some(second) = module.first_redefinition() {
            let kind = ParseErrorKind::Redefinition(second.result_id().unwrap_or_default());
            return Err(ParseError::new(second.offset(), kind).into());
        }

        let base = self.insts.len();
        self.insts.reserve(module.instruction_count() * 2);
        self.pool.reserve(module.words().len());
        for instruction in module.instructions() {
            self.translate(module, instruction, base)?;
        }

        let first_function = self.functions.len();
        let mut reader = Reader {
            program: self,
            notes: Vec::new(),
            line: NONE,
            scope: NONE,
            place: Place::Module,
        };
        for instruction in module.instructions() {
            let id = Id((base + instruction.index()) as u32);
            reader.sort(id, instruction).map_err(|fault| invalid(instruction, fault))?;
        }
        if reader.place != Place::Module {
            return Err(Error::Invalid("the last function has no end".into()));
        }
        reader.attach_notes();
        self.check_references(base, first_function)
            .map_err(|(id, fault)| invalid(module.instruction(id.0 as usize - base), fault))?;
        Ok(())
    }

    /// Adds the row of an instruction. Its id is `base` plus its position in the module.
    #[inline]
    fn translate(
        &mut self,
        module: &Module<'_>,
        instruction: Instruction<'_>,
        base: usize,
    ) -> Result<()> {
        let mut undefined = None;
        let mut row_of = |id: Id| match module.def_index(id) {
            Some(index) => Id((base + index) as u32),
            None => *undefined.insert(id),
        };
        let start = self.pool.len();
        let arguments = instruction.arguments();
        self.pool.extend(arguments.iter().map(|&word| Arg::Word(word)));

        let skipped = instruction.words().len() - arguments.len();
        module.for_each_id(instruction, |index, id| {
            if let Some(it) = self.pool.get_mut((start + index).wrapping_sub(skipped)) {
                *it = row_of(id).into();
            }
        })?;
        let ty = instruction.result_type().map_or(NONE, row_of);
        if let Some(id) = undefined {
            return Err(invalid(instruction, &format!("uses {id}, which is not defined")));
        }

        let op = instruction.op();
        let start = start as u32;
        let len = arguments.len() as u32;
        self.push(Inst { op, is_global: true, ty, start, len, block: NO_BLOCK, ..Inst::default() });
        Ok(())
    }

    /// Checks that branches stay within their function, and freezes a function that shares an id
    /// with what is outside.
    fn check_references(
        &mut self,
        base: usize,
        first_function: usize,
    ) -> std::result::Result<(), (Id, &'static str)> {
        let mut functions = self.functions.split_off(first_function);
        let ends: Vec<Id> = functions
            .iter()
            .skip(1)
            .map(|function| function.id)
            .chain([Id(self.insts.len() as u32)])
            .collect();
        let mut shared = Vec::new();

        for (function, end) in functions.iter().zip(ends) {
            let is_local = |id: Id| (function.id..end).contains(&id) && !self[id].is_global;
            let is_label =
                |id: Id| self[id].op == Op::Label && is_local(id) && id != function.blocks[0].label;
            for block in &function.blocks {
                let labels =
                    block.header.iter().flat_map(|header| [header.merge, header.continue_target]);
                if !self
                    .targets(block.exit)
                    .chain(labels.filter(|&label| label != NONE))
                    .all(is_label)
                {
                    return Err((
                        block.exit,
                        "leads to something that is not a later block of its function",
                    ));
                }
                if let Some(inst) = block.code().find(|&inst| !self[self[inst].ty].is_global) {
                    return Err((inst, "has a result type that is not a type"));
                }
            }

            // Only what no path reaches can do this and be valid.
            for inst in function.parameters.iter().copied().chain(function.code()) {
                let foreign = self.ids(inst).filter(|&id| !self[id].is_global && !is_local(id));
                shared.extend(foreign.flat_map(|id| [id, inst]));
            }
        }

        let outside = self
            .preamble
            .iter()
            .chain(&self.globals)
            .chain(&self.epilogue)
            .filter(|id| id.0 as usize >= base);
        for &inst in outside {
            let is_composite = matches!(
                self[inst].op,
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeStruct
            );
            if is_composite
                && self.ids(inst).any(|part| {
                    part >= inst
                        && self[part].op != Op::TypePointer
                        && self[part].op != Op::TypeUntypedPointerKHR
                })
            {
                return Err((inst, "uses a type that is declared after it"));
            }
            shared.extend(self.ids(inst).filter(|&id| !self[id].is_global));
        }

        for local in shared {
            let index = functions.partition_point(|function| function.id < local);
            functions[index - 1].is_frozen = true;
        }
        self.functions.append(&mut functions);
        Ok(())
    }

    /// What groups held has been written out, so only one that a non-semantic instruction refers to
    /// stays.
    fn drop_decoration_groups(&mut self) {
        if self.declared(Op::DecorationGroup).next().is_some() {
            let used: rustc_hash::FxHashSet<Id> =
                self.all().flat_map(|inst| self.ids(inst)).collect();
            self.retain(
                |it| &mut it.preamble,
                |program, inst| {
                    let is_group = program[inst].op == Op::DecorationGroup;
                    if is_group {
                        program.retain_decorations(inst, |_| false);
                    }
                    !is_group || used.contains(&inst)
                },
            );
        }
    }

    /// Runs once all modules are read.
    pub fn learn_traits(&mut self) {
        self.drop_decoration_groups();
        let modes = || self.declared(Op::ExecutionMode).chain(self.declared(Op::ExecutionModeId));
        let has_mode = |wanted: &[ExecutionMode]| {
            modes().any(|it| wanted.contains(&ExecutionMode(self.word(it, 1))))
        };
        let is_shader =
            !self.has_capability(Capability::Kernel) || self.has_capability(Capability::Shader);
        let controls_rounding =
            has_mode(&[ExecutionMode::RoundingModeRTZ, ExecutionMode::DenormFlushToZero])
                || self.has_capability(Capability::RoundToInfinityINTEL)
                || self.has_capability(Capability::FunctionFloatControlINTEL);
        let preserving = [
            ExecutionMode::SignedZeroInfNanPreserve,
            ExecutionMode::DenormPreserve,
            ExecutionMode::FPFastMathDefault,
        ];
        self.traits = Traits {
            is_shader,
            controls_rounding,
            preserves_floats: controls_rounding
                || has_mode(&preserving)
                || self.has_capability(Capability::Kernel),
            has_shared_memory: self
                .declared(Op::MemoryModel)
                .any(|it| self.word(it, 1) == MemoryModel::Vulkan.0)
                || (0..self.insts.len()).any(|id| self.has(Id(id as u32), NoteFlags::SHARED)),
        };
    }
}

fn invalid(instruction: Instruction<'_>, fault: &str) -> Error {
    Error::Invalid(format!("{} at word {} {fault}", instruction.op(), instruction.offset()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Module,
    /// In a function, and in none of its blocks.
    Function,
    Block,
}

struct Reader<'p> {
    program: &'p mut Program,
    /// Each name and decoration after its target.
    notes: Vec<(Id, Id)>,
    line: Id,
    scope: Id,
    place: Place,
}

type Sorted = std::result::Result<(), &'static str>;

impl Reader<'_> {
    /// Puts an instruction into the list that it belongs to.
    #[inline]
    fn sort(&mut self, id: Id, instruction: Instruction<'_>) -> Sorted {
        let program = &mut *self.program;
        program[id].line = self.line;
        program[id].scope = self.scope;
        program[id].is_global = self.place == Place::Module;
        match (instruction.op(), program.debug_op(id)) {
            (Op::Line, _) | (_, Some(Debug::DebugLine)) => self.line = id,
            (Op::NoLine, _) | (_, Some(Debug::DebugNoLine)) => self.line = NONE,
            (_, Some(Debug::DebugScope)) => self.scope = id,
            (_, Some(Debug::DebugNoScope)) => self.scope = NONE,
            _ => {
                return match self.place {
                    Place::Module => self.sort_global(id, instruction),
                    Place::Function => self.sort_between_blocks(id),
                    Place::Block => self.sort_code(id),
                };
            }
        }
        program[id].is_global = true;
        Ok(())
    }

    fn sort_global(&mut self, id: Id, instruction: Instruction<'_>) -> Sorted {
        let program = &mut *self.program;
        match instruction.op() {
            Op::Name
            | Op::MemberName
            | Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateIdEXT
            | Op::MemberDecorateString => self.notes.push((program.id(id, 0), id)),
            Op::GroupDecorate | Op::GroupMemberDecorate => self.notes.push((NONE, id)),
            Op::Function => {
                let is_frozen =
                    FunctionControl(program.word(id, 0)).contains(FunctionControl::OptNoneEXT);
                program.functions.push(Function { id, is_frozen, ..Function::default() });
                self.place = Place::Function;
            }
            op if super::write::preamble_rank(op).is_some() => {
                if op == Op::ExtInstImport {
                    program.ext_sets.push((id, ext_set(&program.string(id, 0))));
                }
                program.preamble.push(id);
            }
            Op::Label | Op::FunctionParameter | Op::FunctionEnd => {
                return Err("is outside a function");
            }
            op => {
                // Rows of earlier modules have lower ids than this module's first.
                let first = Id(id.0 - instruction.index() as u32);
                let has_begun = |last: Option<Id>| last.is_some_and(|last| last >= first);
                let is_late = has_begun(program.functions.last().map(|function| function.id))
                    || has_begun(program.epilogue.last().copied())
                    || matches!(op, Op::GraphARM | Op::GraphEntryPointARM);
                if is_late && op != Op::Undef {
                    &mut program.epilogue
                } else {
                    &mut program.globals
                }
                .push(id);
            }
        }
        Ok(())
    }

    fn sort_between_blocks(&mut self, id: Id) -> Sorted {
        let op = self.program[id].op;
        let function = self.program.functions.last_mut().ok_or("is outside a function")?;
        match op {
            Op::FunctionParameter if function.blocks.is_empty() => function.parameters.push(id),
            Op::ExtInst if function.blocks.is_empty() => {
                function.parameters.push(id);
                function.is_frozen = true;
            }
            // spirv-val lets debug information follow a terminator.
            Op::ExtInst => {
                if let Some(block) = function.blocks.last_mut() {
                    block.insts.push(id);
                }
            }
            Op::Label => {
                function.blocks.push(Block { label: id, ..Block::default() });
                self.place = Place::Block;
            }
            Op::FunctionEnd => (self.place, self.line, self.scope) = (Place::Module, NONE, NONE),
            _ => return Err("is in a function but outside its blocks"),
        }
        Ok(())
    }

    #[inline]
    fn sort_code(&mut self, id: Id) -> Sorted {
        let program = &mut *self.program;
        let op = program[id].op;
        let mut header = None;
        if matches!(op, Op::SelectionMerge | Op::LoopMerge) {
            let (kind, labels) =
                if op == Op::LoopMerge { (Construct::Loop, 2) } else { (Construct::If, 1) };
            header = Some(Header {
                kind,
                merge: program.id(id, 0),
                continue_target: program.id(id, 1),
                control: id,
            });
            program.rewrite(id, op, &Args::from_slice(&program.args(id)[labels..]));
        }

        let function = program.functions.last_mut().ok_or("is outside a function")?;
        let block = function.blocks.last_mut().ok_or("is outside a block")?;
        match op {
            Op::SelectionMerge | Op::LoopMerge => block.header = header,
            Op::Label | Op::Function | Op::FunctionParameter | Op::FunctionEnd => {
                return Err("is inside a block");
            }
            _ if is_terminator(op) => {
                block.exit = id;
                for it in block
                    .header
                    .iter_mut()
                    .filter(|it| op == Op::Switch && it.kind == Construct::If)
                {
                    it.kind = Construct::Switch;
                }
                self.place = Place::Function;
                self.line = NONE;
                self.scope = NONE;
            }
            Op::Phi => {
                let phis = block
                    .insts
                    .iter()
                    .rposition(|inst| program.insts[inst.0 as usize].op == Op::Phi);
                block.insts.insert(phis.map_or(0, |last| last + 1), id);
            }
            _ => {
                function.is_frozen |= op == Op::LoopControlINTEL;
                block.insts.push(id);
            }
        }
        Ok(())
    }

    /// Gives each instruction its lists, with what decoration groups hold written out.
    fn attach_notes(&mut self) {
        let Reader { program, notes, .. } = self;
        notes.sort_by_key(|&(target, _)| target);
        let uses: Vec<Id> = notes
            .drain(..notes.partition_point(|&(target, _)| target == NONE))
            .map(|note| note.1)
            .collect();
        let stated = notes.len();

        for group_use in uses {
            let group = program.id(group_use, 0);
            let step = if program[group_use].op == Op::GroupDecorate { 1 } else { 2 };
            let start = notes[..stated].partition_point(|&(target, _)| target < group);
            for index in start..notes[..stated].partition_point(|&(target, _)| target <= group) {
                let (_, note) = notes[index];
                for at in (1..program.arg_count(group_use)).step_by(step) {
                    let note = match program[note].op {
                        Op::Name | Op::MemberName => continue,
                        _ if step == 1 => note,
                        op => {
                            let mut args = Args::from_slice(program.args(note));
                            args.insert(1, Arg::Word(program.word(group_use, at + 1)));
                            let is_string = op == Op::DecorateString;
                            program.add(
                                if is_string {
                                    Op::MemberDecorateString
                                } else {
                                    Op::MemberDecorate
                                },
                                NONE,
                                &args,
                            )
                        }
                    };
                    notes.push((program.id(group_use, at), note));
                }
            }
        }

        notes.sort_by_key(|&(target, _)| target);
        let mut list = Vec::new();
        for chunk in notes.chunk_by(|a, b| a.0 == b.0) {
            for wants_names in [true, false] {
                list.clear();
                list.extend(chunk.iter().map(|it| it.1).filter(|&it| {
                    matches!(program[it].op, Op::Name | Op::MemberName) == wants_names
                }));
                match list.is_empty() {
                    true => {}
                    false if wants_names => program[chunk[0].0].names = program.add_notes(&list),
                    false => program[chunk[0].0].decorations = program.intern_notes(&list),
                }
            }
        }
    }
}

fn ext_set(name: &str) -> ExtSet {
    match name {
        "GLSL.std.450" => ExtSet::Glsl,
        "OpenCL.DebugInfo.100" => ExtSet::OpenClDebug,
        _ if name.starts_with("NonSemantic.Shader.DebugInfo.") => ExtSet::ShaderDebug,
        _ if name.starts_with("NonSemantic.") => ExtSet::NonSemantic,
        _ => ExtSet::Other,
    }
}

fn is_terminator(op: Op) -> bool {
    (Op::Branch..=Op::Unreachable).contains(&op)
        || matches!(
            op,
            Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
                | Op::AbortKHR
        )
}
