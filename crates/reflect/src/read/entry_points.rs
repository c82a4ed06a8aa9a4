//! Entry points, their workgroup sizes, and the global variables that each uses.

use rustc_hash::FxHashMap;
use spirant_analysis::Decorations;
use spirant_spirv::{
    BuiltIn, ExecutionMode, ExecutionModel, Id, Module, Op, OperandContext, Reach,
};

use super::types::Types;
use crate::error::ReflectError;
use crate::interface::EntryPoint;
use crate::types::Length;

/// The positions of the entry points that use each global variable.
pub type Users = FxHashMap<Id, Vec<usize>>;

/// The sizes of workgroups that a module declares.
#[derive(Default)]
struct WorkgroupSizes {
    /// Those of execution modes, by the entry point's function.
    modes: FxHashMap<Id, [Length; 3]>,
    /// The constant that is the built-in `WorkgroupSize`.
    built_in: Option<[Length; 3]>,
}

impl WorkgroupSizes {
    fn read(module: &Module<'_>, decorations: &Decorations<'_>, types: &Types<'_>) -> Self {
        const SIDES: [usize; 3] = [3, 4, 5];
        let mut sizes = Self::default();
        for instruction in module.declarations() {
            match (instruction.op(), ExecutionMode(instruction.word(2))) {
                (Op::ExecutionMode, ExecutionMode::LocalSize) => {
                    let size = SIDES.map(|word| Length::Fixed(instruction.word(word)));
                    sizes.modes.insert(instruction.id(1), size);
                }
                (Op::ExecutionModeId, ExecutionMode::LocalSizeId) => {
                    let size = SIDES.map(|word| types.length(instruction.id(word)));
                    sizes.modes.insert(instruction.id(1), size);
                }
                // In a kernel the built-in is a variable, which declares no size.
                (Op::Variable | Op::UntypedVariableKHR, _) => {}
                _ if instruction.result_type().is_some()
                    && decorations.built_in(instruction.id(2)) == Some(BuiltIn::WorkgroupSize) =>
                {
                    sizes.built_in = Some(types.sides(instruction));
                }
                _ => {}
            }
        }
        sizes
    }

    /// The built-in beats an execution mode, for each entry point that runs in workgroups.
    fn of(&self, function: Id, model: ExecutionModel) -> Option<[Length; 3]> {
        let own = self.modes.get(&function).copied();
        if own.is_some() || model.has_workgroups() { self.built_in.or(own) } else { None }
    }
}

pub fn read(
    module: &Module<'_>,
    decorations: &Decorations<'_>,
    types: &Types<'_>,
) -> Result<(Vec<EntryPoint>, Users), ReflectError> {
    let sizes = WorkgroupSizes::read(module, decorations, types);

    // Functions are numbered densely. An id that is defined twice keeps its first number.
    let mut functions = FxHashMap::default();
    for function in module.instructions().filter(|instruction| instruction.op() == Op::Function) {
        let position = functions.len();
        functions.entry(function.id(2)).or_insert(position);
    }
    let reach = variables_reached(module, module.declarations().count(), &functions)?;

    let mut entry_points = Vec::new();
    let mut users = Users::default();
    for entry in module.declarations().filter(|instruction| instruction.op() == Op::EntryPoint) {
        let model = ExecutionModel(entry.word(1));
        let function = entry.id(2);
        if let Some(&number) = functions.get(&function) {
            for variable in reach.ids(number) {
                users.entry(variable).or_default().push(entry_points.len());
            }
        }
        let workgroup_size = sizes.of(function, model);
        entry_points.push(EntryPoint { name: entry.string(3), model, workgroup_size });
    }
    Ok((entry_points, users))
}

/// The global variables that each function uses, itself or through its callees. Debug information
/// does not count.
fn variables_reached(
    module: &Module<'_>,
    declarations: usize,
    functions: &FxHashMap<Id, usize>,
) -> Result<Reach, ReflectError> {
    let mut callees = vec![Vec::new(); functions.len()];
    let mut uses = Vec::new();
    let mut function = 0;
    for instruction in module.instructions().skip(declarations) {
        let op = instruction.op();
        if op == Op::Function {
            function = functions[&instruction.id(2)];
        }
        if op == Op::ExtInst
            && module.ext_set(instruction.id(3)).is_some_and(|set| set.is_non_semantic)
        {
            continue;
        }

        module.for_each_id(instruction, |_, id| {
            match module.def(id).map(|def| (def.op(), def.index())) {
                // A variable among the declarations is a global one.
                Some((Op::Variable | Op::UntypedVariableKHR, index)) if index < declarations => {
                    uses.push((function, id))
                }
                Some((Op::Function, _)) => callees[function].extend(functions.get(&id)),
                _ => {}
            }
        })?;
    }
    Ok(Reach::new(functions.len(), uses.into_iter(), |function| callees[function].iter().copied()))
}
