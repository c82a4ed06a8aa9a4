//! Runs the integer programs that `generator` makes, before and after they are optimized.

use std::collections::HashMap;

use spirant_fold::{ScalarType, binary, unary};
use spirant_spirv::{GLSLstd450, Grammar, Id, Instruction, Module, Op, StorageClass};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Whatever is computed from it is undefined too, and no branch or store may depend on it.
    Undefined,
    Number(u32),
    Parts(Vec<Value>),
    /// A variable's place in memory, and indices.
    Pointer(usize, Vec<u32>),
}

impl Value {
    fn number(&self) -> u32 {
        if let Value::Number(number) = *self {
            number
        } else {
            panic!("{self:?} is used as a number")
        }
    }

    fn at(&mut self, path: &[u32]) -> &mut Value {
        path.iter().fold(self, |value, &index| match value {
            Value::Parts(parts) => &mut parts[index as usize],
            _ => panic!("{value:?} has no parts"),
        })
    }

    fn lanes(self) -> Vec<Value> {
        if let Value::Parts(parts) = self { parts } else { vec![self] }
    }
}

struct Killed;

struct Machine<'m> {
    module: &'m Module<'m>,
    values: HashMap<Id, Value>,
    memory: Vec<Value>,
    steps: usize,
}

/// What the one buffer holds after the entry point has run, and whether the invocation was killed.
pub fn run(words: &[u32], buffer: &[u32]) -> (Vec<u32>, bool) {
    let module = Module::parse(words, Grammar::builtin()).unwrap();
    let contents =
        Value::Parts(vec![Value::Parts(buffer.iter().copied().map(Value::Number).collect())]);
    let mut machine =
        Machine { module: &module, values: HashMap::new(), memory: vec![contents], steps: 0 };
    for inst in module
        .instructions()
        .take_while(|instruction| instruction.op() != Op::Function)
        .filter(|instruction| instruction.result_type().is_some())
    {
        let value = machine.evaluate(inst);
        machine.values.insert(inst.id(2), value);
    }

    let entry =
        module.instructions().find(|instruction| instruction.op() == Op::EntryPoint).unwrap();
    let is_killed = machine.call(entry.id(2), Vec::new()).is_err();
    (machine.memory[0].at(&[0]).clone().lanes().iter().map(Value::number).collect(), is_killed)
}

impl Machine<'_> {
    fn get(&self, id: u32) -> Value {
        self.values[&Id(id)].clone()
    }

    /// A value of a type that has `leaf` in every part.
    fn filled(&self, ty: Id, leaf: &Value) -> Value {
        let ty = self.module.def(ty).unwrap();
        Value::Parts(match ty.op() {
            Op::TypeVector => vec![leaf.clone(); ty.word(3) as usize],
            Op::TypeArray => {
                vec![self.filled(ty.id(2), leaf); self.get(ty.word(3)).number() as usize]
            }
            Op::TypeStruct => {
                ty.arguments().iter().map(|&member| self.filled(Id(member), leaf)).collect()
            }
            _ => return leaf.clone(),
        })
    }

    fn place(&mut self, pointer: u32) -> &mut Value {
        let Value::Pointer(variable, path) = self.get(pointer) else {
            panic!("%{pointer} is no pointer")
        };
        self.memory[variable].at(&path)
    }

    fn call(&mut self, function: Id, arguments: Vec<Value>) -> Result<Value, Killed> {
        let module = self.module;
        let mut position = module.def_index(function).unwrap() + 1;
        for argument in arguments {
            self.values.insert(module.instruction(position).id(2), argument);
            position += 1;
        }

        // The labels of the present block and of the one before it.
        let mut block = 0;
        let mut phis = Vec::new();
        let mut from = 0;
        loop {
            let inst = module.instruction(position);
            let args = inst.arguments();
            position += 1;
            self.steps += 1;
            assert!(self.steps < 10_000_000, "the program does not end");

            // The phis of a block all read their values before any of them is written.
            if inst.op() == Op::Phi {
                phis.push((
                    inst.id(2),
                    self.get(args.chunks(2).find(|pair| pair[1] == from).unwrap()[0]),
                ));
                continue;
            }

            self.values.extend(phis.drain(..));
            let mut target = None;
            match inst.op() {
                Op::Label => block = inst.word(1),
                Op::SelectionMerge | Op::LoopMerge => {}
                Op::Branch => target = Some(args[0]),
                Op::BranchConditional => {
                    target = Some(args[2 - self.get(args[0]).number() as usize])
                }
                Op::Switch => {
                    let case =
                        args[2..].chunks(2).find(|case| case[0] == self.get(args[0]).number());
                    target = Some(case.map_or(args[1], |case| case[1]));
                }
                Op::Return => return Ok(Value::Undefined),
                Op::ReturnValue => return Ok(self.get(args[0])),
                Op::Kill => return Err(Killed),
                Op::Store => *self.place(args[0]) = self.get(args[1]),
                Op::FunctionCall => {
                    let result =
                        self.call(Id(args[0]), args[1..].iter().map(|&id| self.get(id)).collect())?;
                    self.values.insert(inst.id(2), result);
                }
                _ => {
                    let value = self.evaluate(inst);
                    self.values.insert(inst.id(2), value);
                }
            }

            if let Some(target) = target {
                from = block;
                position = module.def_index(Id(target)).unwrap();
            }
        }
    }

    fn evaluate(&mut self, inst: Instruction<'_>) -> Value {
        let args = inst.arguments();
        let ty = inst.id(1);
        let is_vector = self.module.def(ty).unwrap().op() == Op::TypeVector;
        match inst.op() {
            Op::Constant => Value::Number(args[0]),
            Op::ConstantTrue | Op::ConstantFalse => {
                Value::Number((inst.op() == Op::ConstantTrue).into())
            }
            Op::SpecConstantTrue => Value::Number(1),
            Op::ConstantNull => self.filled(ty, &Value::Number(0)),
            Op::Undef => self.filled(ty, &Value::Undefined),
            Op::Variable | Op::UntypedVariableKHR if args[0] == StorageClass::StorageBuffer.0 => {
                Value::Pointer(0, Vec::new())
            }
            Op::Variable => {
                let empty = self.filled(self.module.def(ty).unwrap().id(3), &Value::Undefined);
                self.memory.push(args.get(1).map_or(empty, |&value| self.get(value)));
                Value::Pointer(self.memory.len() - 1, Vec::new())
            }
            Op::AccessChain | Op::UntypedAccessChainKHR => {
                let args = &args[usize::from(inst.op() != Op::AccessChain)..];
                let Value::Pointer(variable, mut path) = self.get(args[0]) else {
                    panic!("the base is no pointer")
                };
                path.extend(args[1..].iter().map(|&index| self.get(index).number()));
                Value::Pointer(variable, path)
            }
            Op::ArrayLength | Op::UntypedArrayLengthKHR => {
                Value::Number(self.memory[0].at(&[0]).clone().lanes().len() as u32)
            }
            // These are what clamps an index.
            Op::ExtInst => {
                let numbers: Vec<u32> = args[2..].iter().map(|&id| self.get(id).number()).collect();
                Value::Number(match (GLSLstd450(args[1]), &numbers[..]) {
                    (GLSLstd450::UMin, &[a, b]) => a.min(b),
                    (GLSLstd450::UMax, &[a, b]) => a.max(b),
                    (GLSLstd450::SClamp, &[x, 0, last]) => (x as i32).clamp(0, last as i32) as u32,
                    other => panic!("{other:?} is not known"),
                })
            }
            Op::Load => self.place(args[0]).clone(),
            Op::CompositeConstruct if is_vector => {
                Value::Parts(args.iter().flat_map(|&id| self.get(id).lanes()).collect())
            }
            Op::ConstantComposite | Op::CompositeConstruct => {
                Value::Parts(args.iter().map(|&id| self.get(id)).collect())
            }
            Op::CompositeExtract => self.get(args[0]).at(&args[1..]).clone(),
            Op::VectorExtractDynamic => self.get(args[0]).at(&[self.get(args[1]).number()]).clone(),
            Op::CompositeInsert => {
                let mut whole = self.get(args[1]);
                *whole.at(&args[2..]) = self.get(args[0]);
                whole
            }
            Op::VectorInsertDynamic => {
                let mut whole = self.get(args[0]);
                *whole.at(&[self.get(args[2]).number()]) = self.get(args[1]);
                whole
            }
            Op::VectorShuffle => {
                let lanes = [self.get(args[0]).lanes(), self.get(args[1]).lanes()].concat();
                Value::Parts(args[2..].iter().map(|&lane| lanes[lane as usize].clone()).collect())
            }
            op => {
                let operands: Vec<Vec<Value>> =
                    args.iter().map(|&id| self.get(id).lanes()).collect();
                let lane = |lane: usize| {
                    compute(
                        op,
                        &operands
                            .iter()
                            .map(|operand| &operand[lane % operand.len()])
                            .collect::<Vec<_>>(),
                    )
                };

                if is_vector {
                    Value::Parts((0..operands[operands.len() - 1].len()).map(lane).collect())
                } else {
                    lane(0)
                }
            }
        }
    }
}

/// One lane of an operation.
fn compute(op: Op, operands: &[&Value]) -> Value {
    let is_logical = matches!(
        op,
        Op::LogicalEqual | Op::LogicalNotEqual | Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot
    );
    let ty = if is_logical { ScalarType::Bool } else { ScalarType::U32 };
    let result = match (op, operands) {
        (Op::Select, &[&Value::Number(condition), yes, no]) => {
            return if condition != 0 { yes } else { no }.clone();
        }
        // The optimizer makes these of a selection, whose other side may be undefined.
        (Op::LogicalAnd, [Value::Number(0), _]) => Some(0),
        (Op::LogicalOr, [Value::Number(1), _]) => Some(1),
        (_, &[&Value::Number(a)]) => unary(op, ty, ty, a.into()),
        (_, &[&Value::Number(a), &Value::Number(b)]) => binary(op, ty, a.into(), b.into()),
        _ => return Value::Undefined,
    };
    Value::Number(result.unwrap_or_else(|| panic!("{op} of {operands:?} is undefined")) as u32)
}
