//! Entry points, their workgroup sizes, and the global variables that each uses.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Id, Module, Op, OperandContext};

use crate::annotations::Annotations;
use crate::types::Types;
use crate::{EntryPoint, Error, Length};

/// The positions of the entry points that use each global variable.
pub type Users = FxHashMap<Id, Vec<usize>>;

pub fn read(
    module: &Module<'_>,
    annotations: &Annotations<'_>,
    types: &Types<'_>,
) -> Result<(Vec<EntryPoint>, Users), Error> {
    let (mut sizes, mut built_in_size) = (FxHashMap::default(), None);
    let declarations = module.instructions().take_while(|it| it.op() != Op::Function);
    for it in declarations.clone() {
        let by_ids = || [3, 4, 5].map(|word| types.length(it.id(word)));
        match (it.op(), ExecutionMode(it.word(2))) {
            (Op::ExecutionMode, ExecutionMode::LocalSize) => {
                _ = sizes.insert(it.id(1), [3, 4, 5].map(|word| Length::Fixed(it.word(word))))
            }
            (Op::ExecutionModeId, ExecutionMode::LocalSizeId) => _ = sizes.insert(it.id(1), by_ids()),
            (Op::ConstantComposite | Op::SpecConstantComposite, _)
                if annotations.value((it.id(2), None), Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0) =>
            {
                built_in_size = Some(by_ids())
            }
            _ => {}
        }
    }
    let mentions = mentions(module, declarations.clone().count())?;
    let (mut entry_points, mut users) = (Vec::new(), Users::default());
    for (position, it) in declarations.filter(|it| it.op() == Op::EntryPoint).enumerate() {
        let (model, own_size) = (ExecutionModel(it.word(1)), sizes.get(&it.id(2)).copied());
        let has_workgroups = own_size.is_some() || model == ExecutionModel::GLCompute;
        entry_points.push(EntryPoint {
            name: it.string(3),
            model,
            workgroup_size: built_in_size.filter(|_| has_workgroups).or(own_size),
        });
        let (mut pending, mut seen) = (vec![it.id(2)], FxHashSet::default());
        while let Some(id) = pending.pop() {
            match mentions.get(&id) {
                _ if !seen.insert(id) => {}
                Some(mentioned) => pending.extend(mentioned),
                None => users.entry(id).or_default().push(position),
            }
        }
    }
    Ok((entry_points, users))
}

/// The global variables and the functions that each function names. Debug information does not count.
fn mentions(module: &Module<'_>, declarations: usize) -> Result<FxHashMap<Id, FxHashSet<Id>>, Error> {
    let (mut all, mut function) = (FxHashMap::<Id, FxHashSet<Id>>::default(), Id(0));
    for it in module.instructions().skip(declarations) {
        if it.op() == Op::Function {
            function = it.id(2);
        }
        if it.op() == Op::ExtInst && module.ext_set(it.id(3)).is_some_and(|set| set.is_non_semantic) {
            continue;
        }
        let mentioned = all.entry(function).or_default();
        module.for_each_id(it, |_, id| {
            mentioned.extend(module.def(id).and_then(|def| match def.op() {
                Op::Variable | Op::UntypedVariableKHR if def.index() < declarations => Some(id),
                op => (op == Op::Function).then_some(id),
            }));
        })?;
    }
    Ok(all)
}
