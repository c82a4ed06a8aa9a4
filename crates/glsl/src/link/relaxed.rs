//! Vulkan's relaxed rules (GL_EXT_vulkan_glsl_relaxed). The checker lets plain uniforms and atomic
//! counters through, and this moves them to blocks.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Code, Diagnostic, Session, Span, Symbol};

use super::{offset_faults, report};
use crate::ir::*;
use crate::{Backing, Options};

/// The block that a uniform goes to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Home {
    Default,
    Counters { binding: u32 },
}

fn home(program: &Program, variable: &Variable) -> Option<Home> {
    let base = program.types.base(variable.ty);
    let is_plain =
        variable.qualifiers.storage == Storage::Uniform && program.block_of(variable).is_none();
    match base.kind() {
        _ if !is_plain => None,
        Kind::Simple(Simple::AtomicCounter) => Some(Home::Counters {
            binding: variable.qualifiers.layout.get(Key::Binding).unwrap_or(0),
        }),
        Kind::Numeric | Kind::Struct(_) | Kind::Reference(_) => Some(Home::Default),
        _ => None,
    }
}

/// All stages get the same blocks, since one buffer backs each.
pub fn apply_relaxed_rules(
    session: &mut Session,
    programs: &mut [&mut Program],
    options: &Options,
) {
    for program in programs.iter_mut() {
        super::opaque_members::split(session, program, options);
    }
    let mut homes: BTreeMap<Home, Vec<(usize, VarId)>> = BTreeMap::new();
    for (stage, program) in programs.iter().enumerate() {
        for &id in &program.globals {
            if let Some(home) = home(program, &program[id]) {
                homes.entry(home).or_default().push((stage, id));
            }
        }
    }

    for (home, mut uniforms) in homes {
        let stages: Vec<usize> = (0..programs.len())
            .filter(|&stage| uniforms.iter().any(|&(own, _)| own == stage))
            .collect();

        // A uniform that several stages declare is one member.
        let mut seen = FxHashSet::default();
        uniforms.retain(|&(stage, id)| seen.insert(programs[stage][id].name));
        for stage in stages {
            let member = |&(from, id): &(usize, VarId)| member_for(programs, from, id, stage);
            let members = uniforms.iter().map(member).collect();
            gather(session, programs[stage], home, members, options);
        }
    }
    for program in programs {
        change_backings(session, program, options);
    }
}

/// The member that stands in the stage `to` for a uniform of the stage `from`.
fn member_for(programs: &mut [&mut Program], from: usize, id: VarId, to: usize) -> Member {
    let name = programs[from][id].name;
    let own = programs[to].globals.iter().copied().find(|&own| {
        from != to
            && programs[to][own].name == name
            && home(programs[to], &programs[to][own]).is_some()
    });
    let (from, id) = own.map_or((from, id), |own| (to, own));
    let Variable { mut ty, qualifiers, span, .. } = programs[from][id].clone();
    if let Ok([source, target]) = programs.get_disjoint_mut([from, to]) {
        ty = import(&source.types, ty, &mut target.types, &mut FxHashMap::default());
    }

    let mut qualifiers = Qualifiers { storage: Storage::Uniform, ..qualifiers };
    qualifiers.layout.retain(|item| matches!(item.key, Key::Offset | Key::RowMajor));
    Member::new(name.unwrap_or(Symbol(0)), ty, qualifiers, span)
}

/// A type of another stage, or one that takes the same room.
fn import(source: &Types, ty: Type, target: &mut Types, known: &mut FxHashMap<Type, Type>) -> Type {
    if let Some(&copy) = known.get(&ty) {
        return copy;
    }
    let copy = match ty.kind() {
        Kind::Array => {
            let element = import(source, source.element(ty), target, known);
            target.array(element, Size::Literal(source.parts(ty)))
        }
        Kind::Struct(id) => {
            let copy = target.add_struct(source[id].name);
            for member in &source[id].members {
                let ty = import(source, member.ty, target, known);
                target[copy].push(Member { ty, ..member.clone() });
            }
            target.summarize(copy);
            Type::structure(copy)
        }
        Kind::Reference(_) => Type::vector(Type::UINT.scalar(), 2),
        _ => ty,
    };
    *known.entry(ty).or_insert(copy)
}

/// The variable of a new block for the uniforms of one home.
fn new_block(
    session: &mut Session,
    program: &mut Program,
    home: Home,
    members: Vec<Member>,
    options: &Options,
) -> Variable {
    let rules = &options.relaxed_rules;
    let span = members.first().map_or(Span::NONE, |member| member.span);
    let holds_counters = home != Home::Default;
    let (name, set, binding) = match home {
        Home::Default => {
            let name = rules.uniform_block_name.as_deref().unwrap_or("gl_DefaultUniformBlock");
            (name.to_owned(), rules.uniform_block_set, rules.uniform_block_binding)
        }
        Home::Counters { binding } => {
            let prefix = rules.counter_block_prefix.as_deref().unwrap_or("gl_AtomicCounterBlock");
            let own = (!options.auto_bindings).then_some(binding);
            (format!("{prefix}_{binding}"), rules.counter_block_set, own)
        }
    };

    let is_pushed = rules
        .backings
        .iter()
        .any(|(own, backing)| *own == name && *backing == Backing::PushConstant);
    if binding.is_none() && !options.auto_bindings && !is_pushed {
        report(
            session,
            Code::MissingLayout,
            span,
            "the block of plain uniforms needs a binding: give one, or map bindings automatically"
                .into(),
        );
    }

    let (storage, packing) = if holds_counters {
        (Storage::Buffer, Packing::Std430)
    } else {
        (Storage::Uniform, Packing::Std140)
    };
    let mut qualifiers = Qualifiers::of(storage);
    qualifiers.layout.set(Key::Packing, packing as u32);
    for (key, value) in [(Key::Set, set), (Key::Binding, binding)] {
        if let Some(value) = value {
            qualifiers.layout.set(key, value);
        }
    }

    let block = program.types.add_struct(Some(session.names.intern(&name)));
    for mut member in members {
        if holds_counters {
            member.ty = program.types.with_base(member.ty, Type::UINT);
            member.qualifiers.flags = Flags::COHERENT.with(Flags::VOLATILE);
        }
        member.qualifiers.storage = storage;
        program.types[block].push(member);
    }

    program.types[block].block = Some(qualifiers.clone());
    program.types.summarize(block);
    session.diagnostics.extend(offset_faults(program, &session.names, options, block, span));
    Variable::new(None, Type::structure(block), qualifiers, Scope::Global, span)
}

/// Replaces the uniforms of one home by members of a new block.
fn gather(
    session: &mut Session,
    program: &mut Program,
    home: Home,
    members: Vec<Member>,
    options: &Options,
) {
    let holds_counters = home != Home::Default;
    let variable = new_block(session, program, home, members, options);
    let Some(block) = variable.ty.as_struct() else { return };

    // The position in the block of each uniform that moves.
    let moved = |&id: &VarId| {
        Some((id, program.types[block].position(program[id].name?)? as u32))
            .filter(|_| self::home(program, &program[id]) == Some(home))
    };
    let moved: FxHashMap<VarId, u32> = program.globals.iter().filter_map(moved).collect();
    for variable in
        program.globals.iter().filter(|id| moved.contains_key(id)).map(|&id| &program[id])
    {
        if variable.value.is_some() {
            session.diagnostics.push(Diagnostic::warning(
                Code::Initializer,
                variable.span,
                "for Vulkan, the initializer of a uniform is ignored",
            ));
        }
    }

    let first = program.globals.iter().position(|id| moved.contains_key(id)).unwrap_or(0);
    let (variable, whole) = program.add_global_at(first, variable);
    program[variable].is_written = holds_counters;
    program.globals.retain(|id| !moved.contains_key(id));

    for index in 0..program.exprs.len() {
        let Expr { kind, ty, .. } = program.exprs[index];
        if let ExprKind::Variable(id) = kind
            && let Some(&position) = moved.get(&id)
        {
            program.exprs[index].kind = ExprKind::Member(whole, position);
            program[variable].is_used = true;
            program.types[block].members[position as usize].is_used = true;
        }
        if holds_counters && program.types.base(ty) == Type::simple(Simple::AtomicCounter) {
            program.exprs[index].ty = program.types.with_base(ty, Type::UINT);
            // `nonuniformEXT(…)` would copy a number, and all the counters are in one buffer.
            if let ExprKind::Copy(counter) = kind {
                program.exprs[index] = program[counter];
            }
        }
    }
}

/// Makes the blocks that the options name uniform blocks, buffers or push constants.
fn change_backings(session: &mut Session, program: &mut Program, options: &Options) {
    for id in program.globals.clone() {
        let Some(block) =
            program.block_of(&program[id]).filter(|_| program[id].qualifiers.storage.is_resource())
        else {
            continue;
        };
        let name = program.types[block].name.map_or("", |name| session.names.text(name));
        let Some(&(_, backing)) =
            options.relaxed_rules.backings.iter().rfind(|(own, _)| own == name)
        else {
            continue;
        };

        let Variable { qualifiers, span, ty, .. } = &mut program[id];
        let span = *span;
        let is_array = ty.is_array();
        let was_buffer = qualifiers.storage == Storage::Buffer;
        qualifiers.storage =
            if backing == Backing::Buffer { Storage::Buffer } else { Storage::Uniform };
        qualifiers.layout.remove(Key::PushConstant);
        if backing == Backing::PushConstant {
            qualifiers.layout.retain(|item| !matches!(item.key, Key::Set | Key::Binding));
            qualifiers.layout.set(Key::PushConstant, 1);
        }

        if qualifiers.layout.packing() != Some(Packing::Scalar) {
            let packing =
                if backing == Backing::Uniform { Packing::Std140 } else { Packing::Std430 };
            qualifiers.layout.set(Key::Packing, packing as u32);
        }

        let qualifiers = qualifiers.clone();
        let is_unbound = backing != Backing::PushConstant
            && !qualifiers.layout.has(Key::Binding)
            && !options.auto_bindings;
        let is_written = was_buffer
            && backing != Backing::Buffer
            && (program[id].is_written
                || program.types[block].summary.contents.has(Contents::UNSIZED));
        if is_unbound || is_written || is_array && backing == Backing::PushConstant {
            report(
                session,
                Code::Layout,
                span,
                format!("the block `{name}` cannot be given this backing"),
            );
        }
        for member in &mut program.types[block].members {
            member.qualifiers.storage = qualifiers.storage;
        }
        program.types[block].block = Some(qualifiers);
        session.diagnostics.extend(offset_faults(program, &session.names, options, block, span));
    }

    let mut pushed = program
        .globals
        .iter()
        .map(|&id| &program[id])
        .filter(|variable| variable.qualifiers.layout.has(Key::PushConstant));
    if let Some(second) = pushed.nth(1).filter(|_| !options.relaxed_rules.backings.is_empty()) {
        report(
            session,
            Code::Overlap,
            second.span,
            "a stage can have only one push constant block".into(),
        );
    }
}

impl Program {
    /// Adds a global at a place in the order of declaration, and an expression that names it.
    pub(super) fn add_global_at(&mut self, position: usize, variable: Variable) -> (VarId, ExprId) {
        let id = VarId(self.variables.len() as u32);
        self.exprs.push(Expr {
            precision: variable.qualifiers.precision,
            ..Expr::new(ExprKind::Variable(id), variable.ty)
        });
        self.variables.push(variable);
        self.globals.insert(position, id);
        (id, ExprId(self.exprs.len() as u32 - 1))
    }
}
