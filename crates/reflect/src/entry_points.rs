//! Entry points, their workgroup sizes, and the global variables that each uses.

use rustc_hash::FxHashMap;
use spirant_analysis::Decorations;
use spirant_spirv::{
    BuiltIn, ExecutionMode, ExecutionModel, Id, Module, Op, OperandContext, Reach,
};

use crate::types::Types;
use crate::{EntryPoint, Error, Length};

/// The positions of the entry points that use each global variable.
pub type Users = FxHashMap<Id, Vec<usize>>;

pub fn read(
    module: &Module<'_>,
    decorations: &Decorations<'_>,
    types: &Types<'_>,
) -> Result<(Vec<EntryPoint>, Users), Error> {
    let mut sizes = FxHashMap::default();
    let mut built_in_size = None;
    let declarations = module.declarations();
    for it in declarations.clone() {
        let by_ids = || [3, 4, 5].map(|word| types.length(it.id(word)));
        match (it.op(), ExecutionMode(it.word(2))) {
            (Op::ExecutionMode, ExecutionMode::LocalSize) => {
                _ = sizes.insert(it.id(1), [3, 4, 5].map(|word| Length::Fixed(it.word(word))))
            }
            (Op::ExecutionModeId, ExecutionMode::LocalSizeId) => {
                _ = sizes.insert(it.id(1), by_ids())
            }
            (Op::Variable | Op::UntypedVariableKHR, _) => {}
            _ if it.result_type().is_some()
                && decorations.built_in(it.id(2)) == Some(BuiltIn::WorkgroupSize) =>
            {
                built_in_size = Some(types.sides(it))
            }
            _ => {}
        }
    }

    let mut functions = FxHashMap::default();
    for function in module.instructions().filter(|instruction| instruction.op() == Op::Function) {
        let position = functions.len();
        functions.entry(function.id(2)).or_insert(position);
    }

    let reach = variables_reached(module, declarations.clone().count(), &functions)?;
    let mut entry_points = Vec::new();
    let mut users = Users::default();
    for (position, it) in
        declarations.filter(|declaration| declaration.op() == Op::EntryPoint).enumerate()
    {
        let model = ExecutionModel(it.word(1));
        let own_size = sizes.get(&it.id(2)).copied();
        let has_workgroups = own_size.is_some() || model.has_workgroups();
        entry_points.push(EntryPoint {
            name: it.string(3),
            model,
            workgroup_size: built_in_size.filter(|_| has_workgroups).or(own_size),
        });
        for variable in
            functions.get(&it.id(2)).map(|&function| reach.ids(function)).unwrap_or_default()
        {
            users.entry(variable).or_default().push(position);
        }
    }
    Ok((entry_points, users))
}

/// The global variables that each function uses, itself or through its callees. Debug information
/// does not count.
fn variables_reached(
    module: &Module<'_>,
    declarations: usize,
    functions: &FxHashMap<Id, usize>,
) -> Result<Reach, Error> {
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
