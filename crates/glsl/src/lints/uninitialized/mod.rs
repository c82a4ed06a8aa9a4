//! Locals and `out` parameters that are read before they are written (GLSL §4.3 and §6.1.1).
//!
//! Conditions often depend on each other in ways that this does not follow. So it takes a loop to
//! run at least once, and a `switch` or a chain of `else if` to cover every case. A value that only
//! some paths have written counts as missing only where no later condition guards the read.

mod expressions;
mod state;

use spirant_syntax::{Code, Diagnostic};

use super::Linter;
use crate::ir::*;
use crate::sort::sort_by_number;
use state::{Components, Exits, SLOT_BITS, SLOTS, State};

/// A selection, a loop or a `switch` that has begun.
struct Open {
    /// What holds where its next arm or label starts.
    arm: Option<State>,
    exits: Exits,
    /// The paths that reach a `continue`.
    continues: Exits,
    /// Whether this is an `if` that directly follows an `else`.
    is_chained: bool,
    /// The walker's `guarded` from before.
    outer_guarded: Components,
}

/// A read of something that has no value.
struct Read {
    variable: VarId,
    expr: ExprId,
    /// The components that lack one, of a vector that has others.
    lacking: Option<u8>,
    is_on_all_paths: bool,
    /// Whether it is under a condition in a loop, so that an earlier round may have written it.
    may_follow_round: bool,
}

struct Walker<'l, 'a> {
    linter: &'l Linter<'a>,
    /// The followed locals, each with the number of loops around its declaration.
    slots: [Option<(VarId, usize)>; SLOTS],
    declared: usize,
    /// The first bad read of each local. It ends the following of that local's reads.
    reads: Vec<Read>,
    read_in_slot: [Option<usize>; SLOTS],
    /// `None` in code that is not reached.
    state: Option<State>,
    /// What was written only sometimes when the innermost condition was tested.
    guarded: Components,
    open: Vec<Open>,
    /// The positions in `open` of what a `break` and a `continue` belong to.
    breakable: Vec<usize>,
    loops: Vec<usize>,
    /// The reads that a later write has excused.
    excused: Vec<usize>,
}

impl Linter<'_> {
    pub(super) fn uninitialized_reads(&mut self, function: &Function, body: &[Statement]) {
        let mut walker = Walker {
            linter: self,
            slots: [None; SLOTS],
            declared: 0,
            reads: Vec::new(),
            read_in_slot: [None; SLOTS],
            state: Some(State::default()),
            guarded: 0,
            open: Vec::new(),
            breakable: Vec::new(),
            loops: Vec::new(),
            excused: Vec::new(),
        };
        for parameter in function.parameters() {
            if self.program[parameter].qualifiers.storage == Storage::Out {
                walker.follow(parameter);
            }
        }

        let mut follows_else = false;
        for &statement in body.iter().filter(|own| !matches!(own, Statement::Source(_))) {
            walker.statement(statement, follows_else);
            follows_else = matches!(statement, Statement::Else);
        }

        let Walker { reads, mut excused, .. } = walker;
        sort_by_number(&mut excused, |&index| index as u64);
        for (index, read) in reads.iter().enumerate() {
            if excused.binary_search(&index).is_err() {
                self.report_read(read);
            }
        }
    }

    fn report_read(&mut self, read: &Read) {
        let variable = &self.program[read.variable];
        let mut name = self.name_of(variable).to_owned();
        if let Some(lacking) = read.lacking {
            name.push('.');
            let letters = "xyzw".chars().enumerate();
            name.extend(letters.filter(|(bit, _)| lacking >> bit & 1 != 0).map(|(_, own)| own));
        }

        let when = if read.is_on_all_paths { "" } else { "on some paths, " };
        let message = format!("{when}`{name}` is read before it is written");
        let declared = match variable.scope {
            Scope::Parameter => "an `out` parameter starts without a value, unlike an `inout` one",
            _ => "it is declared without a value",
        };
        let finding = Diagnostic::warning(Code::Uninitialized, self.span_of(read.expr), message);
        self.found.push(finding.label(variable.span, declared));
    }
}

impl Walker<'_, '_> {
    /// Starts to follow a variable that has no value.
    fn follow(&mut self, id: VarId) {
        let program = self.linter.program;
        let Variable { ty, ref qualifiers, .. } = program[id];
        let Some(state) = &mut self.state else { return };
        if program.types.holds(ty, Contents::OPAQUE) || qualifiers.has_intrinsics() {
            return;
        }

        let slot = self.declared % SLOTS;
        self.declared += 1;
        self.slots[slot] = Some((id, self.loops.len()));
        self.read_in_slot[slot] = None;
        let whole_slot = 0b1111 << (slot * SLOT_BITS);
        state.write(whole_slot);
        state.never |= Components::from(expressions::all_components(ty)) << (slot * SLOT_BITS);
        self.guarded &= !whole_slot;
    }

    fn statement(&mut self, statement: Statement, follows_else: bool) {
        if let Some(operand) = statement.operand().filter(|_| self.declared > 0) {
            self.evaluate(operand);
        }

        match statement {
            Statement::Declare(id, None) => self.follow(id),
            Statement::If { condition, .. } => {
                let outcome = self.linter.outcome(condition);
                self.begin(self.state.filter(|_| outcome != Some(true)), follows_else);
                self.state = self.state.filter(|_| outcome != Some(false));
            }
            Statement::Switch { .. } => {
                self.breakable.push(self.open.len());
                self.begin(self.state, false);
                self.state = None;
            }
            Statement::Loop(_) => {
                self.breakable.push(self.open.len());
                self.loops.push(self.open.len());
                self.begin(None, false);
            }
            Statement::Break if let Some(&target) = self.breakable.last() => {
                self.open[target].exits.add(self.state.take());
            }
            Statement::Continue if let Some(&target) = self.loops.last() => {
                self.open[target].continues.add(self.state.take());
            }
            _ if self.linter.ends_path(statement) => self.state = None,
            _ => self.within(statement),
        }
    }

    fn begin(&mut self, arm: Option<State>, is_chained: bool) {
        let entry = self.state.unwrap_or_default();
        let outer_guarded = std::mem::replace(&mut self.guarded, entry.sometimes);
        let exits = Exits::new(entry);
        self.open.push(Open {
            arm,
            exits,
            continues: Exits::new(entry),
            is_chained,
            outer_guarded,
        });
    }

    /// The statements that divide or end what is open.
    fn within(&mut self, statement: Statement) {
        let Some(open) = self.open.last_mut() else { return };
        match statement {
            Statement::Else => {
                open.exits.add(std::mem::replace(&mut self.state, open.arm.take()));
                return;
            }
            Statement::Case { .. } => {
                // What falls through knows at least as much as what jumps here.
                self.state = self.state.or(open.arm);
                return;
            }
            Statement::Continuing => {
                open.continues.add(self.state);
                open.continues.doubt();
                self.state = open.continues.joined();
                return;
            }

            Statement::EndIf => {
                open.exits.add(self.state);
                if open.arm.is_some() && !(open.is_chained && self.state.is_some()) {
                    open.exits.add(open.arm);
                }
            }
            Statement::EndSwitch => {
                if self.state.is_some() {
                    open.exits.add(self.state);
                }
                self.breakable.pop();
            }
            Statement::EndLoop(_) => {
                open.exits.add(self.state);
                open.exits.doubt();
                self.breakable.pop();
                self.loops.pop();
            }
            _ => return,
        }
        self.state = open.exits.joined();
        self.guarded = open.outer_guarded;
        self.open.pop();
    }
}
