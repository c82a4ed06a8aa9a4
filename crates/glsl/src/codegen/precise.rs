//! Finds the operations that a `precise` value depends on (GLSL §4.9), by following assignments
//! backwards.
//!
//! An object is a variable with a path of members. An assignment matters to an object if either
//! path starts the other.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::*;

type Path = SmallVec<[u32; 4]>;
type Object = (VarId, Path);

/// How many parts of objects are told apart. After that any part stands for its whole variable,
/// which only marks more.
const MAX_PARTS: usize = 1 << 16;

/// The object that an access names. Indices are ignored, so an element stands for its array.
fn object(program: &Program, id: ExprId) -> Option<Object> {
    let mut path = Path::new();
    for part in program.path(id) {
        if let ExprKind::Member(_, index) = program[part].kind {
            path.push(index);
        }
    }
    path.reverse();
    Some((program.root(id)?, path))
}

fn is_precise(qualifiers: &Qualifiers) -> bool {
    qualifiers.flags.has(Flags::PRECISE)
}

#[derive(Default)]
struct Search {
    /// The values that are stored to each object.
    stored: FxHashMap<Object, Vec<ExprId>>,
    /// The members of each object that something is stored to, or into.
    stored_members: FxHashMap<Object, FxHashSet<u32>>,
    /// For each structure, whether it has a precise member at any depth.
    has_precise_member: Vec<bool>,
    /// The values that matter, each with the part of it that does.
    work: Vec<(ExprId, Path)>,
    /// The objects whose stores have been followed.
    followed: FxHashSet<Object>,
    /// The work that has been spent on telling parts apart.
    parts: usize,
    marked: FxHashSet<ExprId>,
}

#[cold]
pub fn operations(program: &Program) -> FxHashSet<ExprId> {
    let mut search = Search::default();
    // A structure is declared after those that it holds.
    for definition in &program.types.structs {
        let holds_precise = |member: &Member| {
            is_precise(&member.qualifiers) || search.holds_precise(program, member.ty)
        };
        let has_precise_member = definition.members.iter().any(holds_precise);
        search.has_precise_member.push(has_precise_member);
    }

    search.find_stores(program);
    for function in program.functions.iter().filter(|function| is_precise(&function.qualifiers)) {
        for index in function.body.clone().unwrap_or_default() {
            if let Statement::Return(Some(value)) = program.statements[index as usize] {
                search.work.push((value, Path::new()));
            }
        }
    }

    while let Some((id, part)) = search.work.pop() {
        search.follow_value(program, id, part);
    }
    search.marked
}

impl Search {
    fn holds_precise(&self, program: &Program, ty: Type) -> bool {
        let id = program.types.base(ty).as_struct();
        id.is_some_and(|id| self.has_precise_member.get(id.0 as usize) == Some(&true))
    }

    fn find_stores(&mut self, program: &Program) {
        for expr in &program.exprs {
            if let ExprKind::Assign(target, value) | ExprKind::Update { target, value, .. } =
                expr.kind
            {
                let mut members = program.path(target).filter_map(|part| program.member(part));
                let is_precise_member = members.any(|member| is_precise(&member.qualifiers));
                self.store(program, object(program, target), is_precise_member, value);
            }
        }

        for statement in &program.statements {
            if let Statement::Declare(variable, Some(value)) = *statement {
                self.store(program, Some((variable, Path::new())), false, value);
            }
        }
        for &(variable, value) in &program.global_initializers {
            self.store(program, Some((variable, Path::new())), false, value);
        }
    }

    fn store(
        &mut self,
        program: &Program,
        target: Option<Object>,
        is_precise_member: bool,
        value: ExprId,
    ) {
        let is_precise_variable =
            target.as_ref().is_some_and(|(variable, _)| is_precise(&program[*variable].qualifiers));
        if is_precise_member || is_precise_variable {
            self.work.push((value, Path::new()));
        } else {
            self.want_precise_members(program, value, program[value].ty, &mut Path::new());
        }

        let Some((variable, path)) = target else { return };
        for (depth, &member) in path.iter().enumerate() {
            self.stored_members.entry((variable, path[..depth].into())).or_default().insert(member);
        }
        self.stored.entry((variable, path)).or_default().push(value);
    }

    /// Adds the precise members under one part of a value to the work.
    fn want_precise_members(
        &mut self,
        program: &Program,
        value: ExprId,
        ty: Type,
        path: &mut Path,
    ) {
        let Some(id) =
            program.types.base(ty).as_struct().filter(|_| self.holds_precise(program, ty))
        else {
            return;
        };
        let members = &program.types[id].members;
        self.parts += members.len();
        if self.parts > MAX_PARTS {
            return self.work.push((value, Path::new()));
        }

        for (member, index) in members.iter().zip(0..) {
            path.push(index);
            if is_precise(&member.qualifiers) {
                self.work.push((value, path.clone()));
            } else {
                self.want_precise_members(program, value, member.ty, path);
            }
            path.pop();
        }
    }

    fn follow_value(&mut self, program: &Program, id: ExprId, part: Path) {
        if let Some((variable, mut path)) = object(program, id) {
            path.extend(part);
            return self.follow_object(variable, path);
        }

        let Expr { kind, ty, .. } = program[id];
        match kind {
            ExprKind::Construct(members) if !part.is_empty() && ty.as_struct().is_some() => {
                self.work.push((program[members][part[0] as usize], part[1..].into()));
            }
            _ if !self.marked.insert(id) => {}
            // An address or an index chooses a value, and does not compute it.
            ExprKind::Dereference(..) | ExprKind::Length(_) => {}
            ExprKind::Index(whole, _) => self.work.push((whole, Path::new())),
            _ => {
                for operand in program.operands(id) {
                    self.work.push((operand, Path::new()));
                }
            }
        }
    }

    fn follow_object(&mut self, variable: VarId, mut path: Path) {
        if self.parts > MAX_PARTS {
            path.clear();
        }
        if self.followed.contains(&(variable, path.clone())) {
            return;
        }

        // Of what is stored to something that holds the object, only a part matters.
        for depth in 0..path.len() {
            let values =
                self.stored.get(&(variable, path[..depth].into())).map_or(&[][..], Vec::as_slice);
            self.parts += values.len();
            self.work.extend(values.iter().map(|&value| (value, path[depth..].into())));
        }

        // All that is stored to the object, or to something inside it, matters as a whole.
        let mut inside = vec![(variable, path)];
        while let Some(object) = inside.pop() {
            if !self.followed.insert(object.clone()) {
                continue;
            }
            for &value in self.stored.get(&object).into_iter().flatten() {
                self.work.push((value, Path::new()));
            }
            for &member in self.stored_members.get(&object).into_iter().flatten() {
                inside.push((variable, object.1.iter().copied().chain([member]).collect()));
            }
        }
    }
}
