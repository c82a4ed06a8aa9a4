//! The code generator: from a linked program to words, in one pass with variables, loads and
//! stores.
//!
//! Types, constants, variables and functions are written when they are first needed, so a module
//! holds its interface and what its entry point can reach.
//!
//! The program has been checked and linked, so nothing here reports an error of the language. The
//! state has three parts: a [`Builder`] of the module, which knows nothing of GLSL; the
//! [`Declared`] ids of what the source names; and the [`FunctionState`] of the one function that is
//! being written.

mod accesses;
mod atomics;
mod builder;
mod builtins;
mod calls;
mod constants;
mod constructors;
mod control_flow;
mod conversions;
mod cooperative;
mod declared;
mod decorations;
mod descriptor_arrays;
mod entry_point;
mod expressions;
mod function_state;
mod functions;
mod globals;
mod handles;
mod heap;
mod hooks;
mod images;
mod integers;
mod interface;
mod library;
mod memory;
mod messages;
mod modes;
mod operators;
mod options;
mod place;
mod precise;
mod prologue;
mod routes;
mod special_types;
mod statements;
mod storage;
mod subscripts;
mod templates;
mod types;
mod variables;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirant_spirv::{Capability, Decoration, Id, Literal, Op, OpTraits};
use spirant_syntax::{Client, Interner, Symbol};

use self::builder::Builder;
pub use self::builder::Misfit;
use self::declared::Declared;
use self::function_state::{FunctionState, Style};
use crate::Options;
use crate::debug::Marks;
use crate::ir::*;
use crate::limits::MAX_GLOBALS;

type Ids = SmallVec<[Id; 8]>;

/// A module, and where its parts come from if the options ask for debug information.
pub struct Generated {
    pub words: Vec<u32>,
    pub marks: Marks,
}

struct Generator<'a> {
    program: &'a Program,
    source_names: &'a Interner,
    options: &'a Options,
    /// The operations that a `precise` value depends on.
    precise: FxHashSet<ExprId>,
    module: Builder<'a>,
    declared: Declared,
    function: FunctionState,
    /// Whether instructions are written among the globals, as `OpSpecConstantOp`.
    is_specializing: bool,
}

/// Writes the module of a program. Only the finished module shows whether its target can hold it.
pub fn generate(
    program: &Program,
    names: &Interner,
    options: &Options,
) -> Result<Generated, Misfit> {
    let mut generator = Generator::new(program, names, options);
    generator.module.needs.capability(Capability::Shader);
    generator.declare_interface();
    let entry_point = generator.functions();

    // The rest depends on what the functions have used.
    generator.declare_shared();
    if is_ray_stage(program.stage) {
        generator.unlist_unused_ray_data();
    }
    generator.decorate_bindings();
    generator.mark_globals();
    generator.entry_point(entry_point);
    generator.finish()
}

/// SPIR-V §2.14: relaxed precision is for 32-bit numbers, and for comparisons of them.
fn has_precision(expr: &Expr) -> bool {
    let is_relation = expr.ty.scalar().is_bool()
        && matches!(expr.kind, ExprKind::Builtin(row, _) if row.parameters.get().len() == 2);
    expr.ty.is_numeric() && (expr.ty.scalar().bits() == 32 || is_relation)
}

impl<'a> Generator<'a> {
    fn new(program: &'a Program, source_names: &'a Interner, options: &'a Options) -> Self {
        // Enough room for most shaders, without reserving much for a huge one.
        let expressions = program.exprs.len().clamp(64, 4096);
        let precise =
            if program.has_precise { precise::operations(program) } else { FxHashSet::default() };
        Self {
            program,
            source_names,
            options,
            precise,
            module: Builder::new(options.spirv_version, expressions * 4, program.globals.len()),
            declared: Declared::new(program),
            function: FunctionState::with_capacity(expressions.min(2048) * 4),
            is_specializing: false,
        }
    }

    fn finish(self) -> Result<Generated, Misfit> {
        let has_too_many_globals = self.program.globals.len() + self.declared.tables.len()
            > MAX_GLOBALS
            && self.declared.count_globals() > MAX_GLOBALS;
        let (words, marks) = self.module.finish()?;
        if has_too_many_globals {
            return Err(Misfit::TooManyGlobals);
        }
        Ok(Generated { words, marks })
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.source_names.text(symbol)
    }

    fn is_vulkan(&self) -> bool {
        self.options.client == Client::Vulkan
    }

    /// Writes an instruction that has a result, in the current style.
    #[inline]
    fn emit(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        self.emit_with(op, ty, operands, &[])
    }

    #[inline(never)]
    fn emit_with(&mut self, op: Op, ty: Id, operands: &[Id], literals: &[Literal]) -> Id {
        let id = self.module.id();
        if self.is_specializing {
            self.emit_specialized(op, ty, id, operands, literals);
        } else {
            self.function.body.begin(op).put([ty, id]).put(operands).put(literals);
            self.apply_style(id, op);
        }
        id
    }

    #[inline(never)]
    fn emit_specialized(&mut self, op: Op, ty: Id, id: Id, operands: &[Id], literals: &[Literal]) {
        self.module.globals.spec_constant_op(ty, id, op, operands, literals);
    }

    #[inline]
    fn apply_style(&mut self, id: Id, op: Op) {
        if self.function.style != Style::default() {
            self.decorate_with_style(id, op);
        }
    }

    #[inline(never)]
    fn decorate_with_style(&mut self, id: Id, op: Op) {
        let Style { is_relaxed, is_precise, is_nonuniform } = self.function.style;
        if is_relaxed {
            self.module.mark_relaxed(id);
        }
        if is_precise && op.has(OpTraits::ARITHMETIC) {
            self.module.decorations.decorate(id, Decoration::NoContraction);
        }
        if is_nonuniform {
            self.module.mark_nonuniform(id);
        }
    }

    /// Makes the following instructions those of an expression's own operation.
    #[inline]
    fn begin_operation(&mut self, id: ExprId) {
        self.mark_expression(id);

        let expr = &self.program[id];
        let is_precise = self.program.has_precise && self.precise.contains(&id);
        self.function.style = Style {
            is_relaxed: expr.precision.is_relaxed() && has_precision(expr),
            is_precise,
            is_nonuniform: expr.is_nonuniform,
        };
    }

    /// Writes instructions that only move values about, without the current style.
    #[inline]
    fn plain<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let style = std::mem::take(&mut self.function.style);
        let result = write(self);
        self.function.style = style;
        result
    }
}
