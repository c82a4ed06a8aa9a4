//! The code generator: from a linked program to words, in one pass with variables, loads and
//! stores.
//!
//! Types, constants, variables and functions are written when they are first needed, so a module
//! holds its interface and what its entry point can reach.

mod atomics;
mod builtins;
mod calls;
mod constants;
mod constructors;
mod control_flow;
mod cooperative;
mod decorations;
mod descriptor_arrays;
mod entry_point;
mod expressions;
mod functions;
mod handles;
mod heap;
mod images;
mod integers;
mod interface;
mod library;
mod memory;
mod messages;
mod modes;
mod operators;
mod options;
mod places;
mod precise;
mod prologue;
mod storage;
mod subscripts;
mod types;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirant_spirv::{
    Capability, Decoration, Id, Literal, Op, Requirements, Section, StorageClass, Version,
    module_words,
};
use spirant_syntax::{Client, Diagnostic, Session, Span, Symbol};

use self::control_flow::Construct;
use self::functions::Instance;
use self::handles::Route;
use self::places::Place;
use self::variables::Binding;
use crate::Options;
use crate::ir::*;
use crate::limits::{MAX_GLOBALS, MAX_ID_BOUND};

type Ids = SmallVec<[Id; 8]>;

/// The decorations that the instructions of one operation get.
#[derive(Clone, Copy, Default)]
struct Style {
    is_relaxed: bool,
    is_precise: bool,
    is_nonuniform: bool,
}

/// The parts of a module, in their order.
#[derive(Default)]
struct Sections {
    imports: Section,
    entry_point: Section,
    sources: Section,
    names: Section,
    decorations: Section,
    globals: Section,
    prototypes: Section,
    functions: Section,
}

struct Generator<'a> {
    program: &'a Program,
    session: &'a Session,
    options: &'a Options,
    version: Version,
    bound: u32,
    needs: Requirements,
    out: Sections,
    error: Option<Box<Diagnostic>>,

    types: FxHashMap<(Type, Option<Arrangement>), Id>,
    pointers: FxHashMap<(StorageClass, Id), Id>,
    scalars: FxHashMap<(Type, u64), Id>,
    /// Other types and constants, by their words.
    interned: FxHashMap<SmallVec<[u32; 8]>, Id>,
    /// Large constants, by their type and where their components start.
    large_constants: FxHashMap<(Type, u32), Id>,
    /// Specialization constant expressions.
    expressions: FxHashMap<ExprId, Id>,
    /// The private variables that hold the constants which are indexed with variables.
    tables: FxHashMap<Id, Id>,
    imports: Vec<(&'a str, Id)>,
    /// The extensions that a shader's intrinsics name.
    named_extensions: Vec<&'a str>,
    /// The buffer references whose blocks are still to be written.
    forward: Vec<(Id, StructId, Option<Arrangement>)>,
    type_depth: u32,
    /// The narrow scalars that are computed with, as [`Contents`].
    arithmetic: u64,
    /// Those that a storage capability has been declared for.
    stored: u64,
    /// Decorations that must be given only once.
    decorated: FxHashSet<(Id, Decoration)>,
    bindings: Vec<Binding>,
    /// The pointer types and initializers of the shared variables that are still to be written.
    shared: FxHashMap<Id, (Id, Option<Id>)>,
    interface: Vec<Id>,
    heaps: [Option<Id>; 2],
    instances: FxHashMap<Instance, Id>,
    queue: Vec<(Instance, Id)>,
    /// The function that initializes the globals of a library.
    initializer: Option<Id>,
    /// Whether the code has a place where `--invert-y` takes effect.
    negates_position: bool,
    precise: FxHashSet<ExprId>,

    locals: Section,
    /// What the function computes before its first statement. `None` while that is being written.
    prologue: Option<Section>,
    prologue_values: FxHashMap<ExprId, Id>,
    prologue_places: FxHashMap<ExprId, Place>,
    /// The ways to those of the function's opaque arguments that are not passed whole.
    routes: Vec<Route>,
    body: Section,
    /// The label of the open block. `None` where code cannot be reached.
    block: Option<Id>,
    /// The statement being written.
    span: Span,
    is_entry_point: bool,
    constructs: Vec<Construct>,
    style: Style,
    /// Whether instructions are written as `OpSpecConstantOp`.
    is_specializing: bool,
    /// The targets of the open compound assignments, and what each held once that is loaded.
    updates: Vec<(Place, Option<Id>)>,
}

pub fn generate(
    program: &Program,
    session: &Session,
    options: &Options,
) -> Result<Vec<u32>, Box<Diagnostic>> {
    let mut generator = Generator::new(program, session, options);
    generator.needs.capability(Capability::Shader);
    generator.declare_interface();
    let entry_point = generator.functions();
    generator.declare_shared();
    if is_ray_stage(program.stage) {
        generator.unlist_unused_ray_data();
    }
    generator.decorate_bindings();
    generator.mark_globals();
    generator.entry_point(entry_point);
    generator.finish()
}

impl<'a> Generator<'a> {
    fn new(program: &'a Program, session: &'a Session, options: &'a Options) -> Self {
        let size = program.exprs.len().min(4096);
        let section = |words: usize| Section::with_capacity(words);
        let out = Sections {
            names: section(256),
            decorations: section(256),
            globals: section(512),
            functions: section(size * 4),
            ..Sections::default()
        };
        fn map<K, V>(capacity: usize) -> FxHashMap<K, V> {
            FxHashMap::with_capacity_and_hasher(capacity, Default::default())
        }
        Self {
            program,
            session,
            options,
            version: options.spirv_version,
            bound: 1,
            needs: Requirements::new(options.spirv_version),
            out,
            error: None,
            types: map(28),
            pointers: map(28),
            scalars: map(28),
            interned: map(14),
            large_constants: FxHashMap::default(),
            expressions: FxHashMap::default(),
            tables: FxHashMap::default(),
            imports: Vec::new(),
            named_extensions: Vec::new(),
            forward: Vec::new(),
            type_depth: 0,
            arithmetic: 0,
            stored: 0,
            decorated: FxHashSet::default(),
            bindings: vec![Binding::Unset; program.variables.len()],
            interface: Vec::with_capacity(program.globals.len()),
            shared: FxHashMap::default(),
            heaps: [None; 2],
            instances: FxHashMap::default(),
            queue: Vec::new(),
            initializer: None,
            negates_position: false,
            precise: if program.has_precise {
                precise::operations(program)
            } else {
                FxHashSet::default()
            },
            locals: section(128),
            prologue: Some(Section::default()),
            prologue_values: FxHashMap::default(),
            prologue_places: FxHashMap::default(),
            routes: Vec::new(),
            body: section(size * 2),
            block: None,
            span: Span::NONE,
            is_entry_point: false,
            constructs: Vec::new(),
            style: Style::default(),
            is_specializing: false,
            updates: Vec::new(),
        }
    }

    fn finish(mut self) -> Result<Vec<u32>, Box<Diagnostic>> {
        if let Some((needed, cause)) = self.needs.shortfall() {
            let message = format!(
                "this shader needs SPIR-V {needed} for `{cause}`, and the target is {}",
                self.version
            );
            let error = Diagnostic::error(Span::NONE, message)
                .help("choose a later one with `--target-env`");
            self.error.get_or_insert(Box::new(error));
        } else if self.bound > MAX_ID_BOUND {
            self.fail(
                Span::NONE,
                format!("the module has more ids than the limit of {MAX_ID_BOUND}"),
            );
        } else if self.program.globals.len() + self.tables.len() > MAX_GLOBALS
            && self.bindings.iter().filter(|binding| binding.is_global()).count() > MAX_GLOBALS
        {
            self.fail(
                Span::NONE,
                format!("the module has more global variables than the limit of {MAX_GLOBALS}"),
            );
        }

        if let Some(error) = self.error {
            return Err(error);
        }
        let mut head = Section::with_capacity(32);
        self.needs.write(&mut head);
        let declared =
            if self.named_extensions.is_empty() { Vec::new() } else { self.needs.extensions() };
        for name in self.named_extensions.iter().filter(|name| !declared.contains(name)) {
            head.extension(name);
        }

        let Sections {
            imports,
            entry_point,
            sources,
            names,
            decorations,
            globals,
            prototypes,
            functions,
        } = &self.out;
        module_words(
            self.version,
            self.bound,
            &[
                &head,
                imports,
                entry_point,
                sources,
                names,
                decorations,
                globals,
                prototypes,
                functions,
            ],
        )
        .map_err(|error| Box::new(Diagnostic::error(Span::NONE, error.to_string())))
    }

    #[cold]
    fn fail(&mut self, span: Span, message: String) {
        self.error.get_or_insert_with(|| Box::new(Diagnostic::error(span, message)));
    }

    #[inline]
    fn id(&mut self) -> Id {
        self.bound += 1;
        Id(self.bound - 1)
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.session.names.text(symbol)
    }

    fn is_vulkan(&self) -> bool {
        self.options.client == Client::Vulkan
    }

    fn import(&mut self, name: &'a str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|import| import.0 == name) {
            return id;
        }
        let id = self.id();
        self.out.imports.ext_inst_import(id, name);
        self.imports.push((name, id));
        if name.starts_with("NonSemantic.") && self.version < Version::V1_6 {
            self.needs.extension("SPV_KHR_non_semantic_info");
        }
        id
    }

    /// Writes an instruction that has a result, in the current style.
    #[inline]
    fn emit(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        self.emit_with(op, ty, operands, &[])
    }

    #[inline]
    fn emit_with(&mut self, op: Op, ty: Id, operands: &[Id], literals: &[Literal]) -> Id {
        let id = self.id();
        if self.is_specializing {
            self.out.globals.spec_constant_op(ty, id, op, operands, literals);
        } else {
            self.body.begin(op).id(ty).id(id).ids(operands).put(literals);
            self.apply_style(id, op);
        }
        id
    }

    #[inline]
    fn apply_style(&mut self, id: Id, op: Op) {
        let Style { is_relaxed, is_precise, is_nonuniform } = self.style;
        if is_relaxed {
            self.out.decorations.decorate(id, Decoration::RelaxedPrecision);
        }
        if is_precise && (Op::SNegate..=Op::Dot).contains(&op) {
            self.out.decorations.decorate(id, Decoration::NoContraction);
        }
        if is_nonuniform {
            self.mark_nonuniform(id);
        }
    }

    fn mark_nonuniform(&mut self, id: Id) {
        self.needs.capability(Capability::ShaderNonUniform);
        self.decorate_once(id, Decoration::NonUniform);
    }

    fn decorate_once(&mut self, id: Id, decoration: Decoration) {
        if self.decorated.insert((id, decoration)) {
            self.out.decorations.decorate(id, decoration);
        }
    }

    /// Makes the following instructions those of an expression's own operation.
    #[inline]
    fn begin_operation(&mut self, id: ExprId) {
        self.mark_expression(id);
        let expr = &self.program[id];
        let is_relation = expr.ty.scalar().is_bool()
            && matches!(expr.kind, ExprKind::Builtin(row, _) if row.parameters.get().len() == 2);
        let has_precision = expr.ty.is_numeric() && (expr.ty.scalar().bits() == 32 || is_relation);
        let is_precise = self.program.has_precise && self.precise.contains(&id);
        self.style = Style {
            is_relaxed: has_precision && expr.precision.is_relaxed(),
            is_precise,
            is_nonuniform: expr.is_nonuniform,
        };
    }

    /// Writes instructions that only move values about, without the current style.
    #[inline]
    fn plain<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let style = std::mem::take(&mut self.style);
        let result = write(self);
        self.style = style;
        result
    }
}
