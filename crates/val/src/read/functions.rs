//! Where an instruction may stand within a function or a graph (SPIR-V 2.4).

use spirant_spirv::{Id, Instruction, Op};

use super::layout::{Reader, Scope};
use crate::fault::Check;
use crate::model::{Block, Function, Role, Stages};

impl<'a> Reader<'_, 'a> {
    pub(super) fn call(&mut self, callee: Id) {
        if let Some(function) = self.cx.functions.last_mut() {
            self.cx.callees.push(callee);
            function.callees.end = self.cx.callees.len();
        }
    }

    /// Checks an instruction that belongs in a block.
    pub(super) fn in_block(&mut self, op: Op) -> Check {
        match (op, self.scope) {
            // SPV_ARM_graph lets a graph take its results apart.
            (Op::CompositeExtract, Scope::Graph) => {}
            (_, Scope::Graph) => return broken!("{op} must not be in a graph"),
            (_, Scope::Module | Scope::Parameters | Scope::BetweenBlocks) => {
                return broken!("{op} must be in a block");
            }
            // SPIR-V 3.3.17, OpPhi.
            (Op::Phi, scope) => {
                ensure_about!(
                    Data,
                    scope == Scope::Phis,
                    "OpPhi must be at the start of a block, and not of the first"
                )
            }
            (Op::Variable | Op::UntypedVariableKHR, scope) => {
                ensure_about!(
                    Data,
                    scope == Scope::Variables,
                    "a function's variables must be at the start of its first block"
                );

                // SPIR-V 2.17, Universal Limits.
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

    /// Checks `OpFunction`, `OpFunctionParameter`, `OpLabel` or `OpFunctionEnd` (SPIR-V 2.16.1,
    /// Control-Flow Graph).
    pub(super) fn function_part(&mut self, instruction: Instruction<'a>) -> Check {
        let op = instruction.op();
        self.scope = match (op, self.scope) {
            (Op::Function, Scope::Module) => {
                self.begin_function(instruction)?;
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
            (Op::FunctionEnd, Scope::Parameters) => {
                self.end_without_body(instruction)?;
                Scope::Module
            }
            (Op::FunctionEnd, _) => Scope::Module,

            // What is left is an `OpLabel`.
            (_, scope) => {
                self.begin_block(instruction.id(1));
                if scope == Scope::Parameters { Scope::Variables } else { Scope::Phis }
            }
        };
        Ok(())
    }

    fn begin_function(&mut self, instruction: Instruction<'a>) -> Check {
        self.enter(Role::Function, Op::Function)?;
        let next_block = self.cx.blocks.len() as u32;
        let next_callee = self.cx.callees.len();
        self.cx.functions.push(Function {
            id: instruction.id(2),
            start: instruction.index() as u32,
            blocks: next_block..next_block,
            callees: next_callee..next_callee,
            stages: Stages::NONE,
        });
        Ok(())
    }

    fn end_without_body(&mut self, end: Instruction<'a>) -> Check {
        let has_seen_blocks = self.cx.blocks.len() > 1;
        ensure!(!has_seen_blocks, "functions without a body must come before those with one");

        // The parameters were given the next block, which turns out to be another function's.
        let module = self.cx.module;
        let before = (0..end.index()).rev().map(|index| module.instruction(index));
        let parameters = before.take_while(|earlier| earlier.op() != Op::Function);
        for id in parameters.filter_map(Instruction::result_id) {
            self.cx.defs[id].block = u32::MAX;
        }
        Ok(())
    }

    fn begin_block(&mut self, label: Id) {
        let function = self.cx.functions.len() - 1;
        self.cx.functions[function].blocks.end += 1;
        self.block = self.cx.blocks.len() as u32;
        self.cx.blocks.push(Block { label, function: function as u32, terminator: 0 });
    }

    /// Checks an instruction that frames a graph (SPV_ARM_graph).
    pub(super) fn graph_part(&mut self, instruction: Instruction<'a>) -> Check {
        let op = instruction.op();
        if op == Op::GraphARM {
            self.cx.graphs.push(instruction.index() as u32 + 1);
        }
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
}
