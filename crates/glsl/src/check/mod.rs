//! The checker: from the syntax tree of one file to typed code in the program of its stage.
//!
//! What fails to check becomes [`ExprId::NONE`] or [`Type::ERROR`], about which nothing more is
//! reported.

// This comes first, so that the others see its macros.
#[macro_use]
mod reports;

mod access;
mod assignments;
mod attributes;
mod block_members;
mod blocks;
mod builtin_arguments;
mod builtin_calls;
mod builtin_rules;
mod builtin_variables;
mod calls;
mod constructors;
mod conversions;
mod cooperative;
mod cooperative_arrays;
mod cooperative_calls;
mod directives;
mod expressions;
mod failed_calls;
mod fold;
mod foreign_names;
mod function_index;
mod functions;
mod gates;
mod initializers;
mod interface;
mod intrinsics;
mod layout_types;
mod layouts;
mod literals;
mod loops;
mod lvalues;
mod members;
mod memory_qualifiers;
mod modes;
mod names;
mod notes;
mod operators;
mod other_files;
mod overloads;
mod patterns;
mod precision;
mod qualifiers;
mod recent;
mod redeclarations;
mod redeclared_blocks;
mod references;
mod scope;
mod signatures;
mod sizes;
mod slots;
mod stage_arrays;
mod statements;
mod subroutines;
mod suggestions;
mod switches;
mod synchronization;
mod type_advice;
mod types;
mod variable_storage;
mod variables;
mod varyings;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::ast::{self, Ast, DeclKind};
use spirant_syntax::{
    Client, Diagnostic, Interner, Preprocessed, Session, SourceMap, Span, Stage, Symbol,
};

use self::functions::Body;
pub use self::members::SWIZZLE_SETS;
pub use self::patterns::Instance;
use self::scope::Scopes;
use crate::Options;
use crate::builtins::{At, BlockRow, Dialect, Extension, ExtensionSet, Limit};
use crate::ir::{Expr, ExprId, Layout, List, Program, Storage, StructId, Type, VarId, Variable};

/// What the files of one stage share, besides the program.
#[derive(Default)]
pub struct Linkage {
    /// The first that would have made an error go away.
    pub missing_extension: Option<Extension>,
    /// The number of the file being checked, from 1.
    unit: u32,
    functions: function_index::FunctionIndex,
    /// For each function, the last file that declared it.
    declared_in: Vec<u32>,
    /// The globals and structures of earlier files. A block is found by its own name and storage.
    globals: FxHashMap<(Symbol, Option<u8>), VarId>,
    structs: FxHashMap<Symbol, StructId>,
    references: FxHashMap<Symbol, StructId>,
    built_ins: Vec<(Symbol, VarId)>,
    built_in_blocks: Vec<(At<BlockRow>, VarId)>,
    /// The members with which a built-in block was first redeclared.
    redeclared_members: FxHashMap<VarId, FxHashSet<Symbol>>,
    built_in_structs: Vec<(Symbol, Type)>,
    /// Specialized sizes by their spelling, so that equal ones give the same type.
    sizes: FxHashMap<sizes::Spelling, ExprId>,
    /// That of the first sized input of a geometry shader.
    input_size: Option<crate::ir::Size>,
    slots: slots::Slots,
}

/// What `layout(…) uniform;` and its like have set (GLSL §4.4).
#[derive(Default)]
struct Defaults {
    uniform: Layout,
    buffer: Layout,
    shared: Layout,
    output: Layout,
}

/// What has been worked out since the extensions last changed.
#[derive(Default)]
struct Known {
    passages: gates::Passages,
    types: types::RecentTypes,
    calls: builtin_calls::RecentCalls,
    operators: operators::RecentOperators,
}

pub struct Checker<'a> {
    ast: &'a Ast,
    /// Those of the whole file.
    declarations: ast::List<ast::DeclId>,
    sources: &'a SourceMap,
    names: &'a mut Interner,
    diagnostics: &'a mut Vec<Diagnostic>,
    options: &'a Options,
    file: &'a Preprocessed,
    /// Held and not borrowed, which spares each use of an expression a load.
    program: Program,
    linkage: &'a mut Linkage,
    dialect: Dialect,
    known: Known,
    /// The extensions whose use is to be warned of.
    warned: ExtensionSet,
    /// The `#extension` directives that are in force.
    directives_applied: usize,
    /// The position of the first that is not.
    next_directive: u32,
    scopes: Scopes,
    defaults: Defaults,
    block_names: FxHashMap<(Symbol, u8), Span>,
    /// The buffer reference types that this file has given members.
    defined_references: FxHashSet<StructId>,
    /// What holds for each reference that is made by stepping from another.
    stepped_references: FxHashMap<ExprId, memory_qualifiers::Reach>,
    /// Whether two large constants are equal, by their type and where their components start.
    comparisons: FxHashMap<(Type, [u32; 2]), bool>,
    /// Those of the function being declared, until all are known.
    parameters: Vec<Variable>,
    body: Body,
    subroutines: subroutines::Subroutines,
    /// How many structure or block definitions are open.
    struct_depth: u32,
    /// Whether anything was declared that cannot be read. Until then, no read needs a check.
    has_unreadable: bool,
    /// Whether the expression being checked is where a constant is wanted.
    wants_constant: bool,
    /// Whether debug information or an editor wants to know where each expression is.
    places_expressions: bool,
}

/// Makes room for what a file is likely to add, since growing copies all that is there.
fn reserve(
    program: &mut Program,
    linkage: &mut Linkage,
    ast: &Ast,
    file: &Preprocessed,
    declarations: ast::List<ast::DeclId>,
) {
    let is_function = |id: &&ast::DeclId| matches!(ast[**id].kind, DeclKind::Function(_));
    let functions = ast[declarations].iter().filter(is_function).count();
    let globals = declarations.len() - functions + 4;
    program.functions.reserve(functions);
    program.globals.reserve(globals);
    linkage.functions.reserve(functions);
    linkage.declared_in.reserve(functions);

    // These shares of the tokens are enough for most real shaders.
    let tokens = (file.tokens.end - file.tokens.start) as usize;
    program.exprs.reserve(tokens / 2);
    program.statements.reserve(tokens / 5);
    program.lists.reserve(tokens / 6 + 16);
    program.values.reserve(tokens / 6 + 32);
    program.variables.reserve(tokens / 20 + globals + functions);
}

/// Checks one file, and adds it to the program of its stage.
pub fn check_file(
    session: &mut Session,
    file: &Preprocessed,
    declarations: ast::List<ast::DeclId>,
    options: &Options,
    mut program: Program,
    linkage: &mut Linkage,
) -> Program {
    let Session { names, sources, ast, diagnostics, .. } = session;

    reserve(&mut program, linkage, ast, file, declarations);
    if options.needs_expression_spans() {
        program.expression_spans.reserve(program.exprs.capacity());
    }
    program.types.packs_vectors = options.hlsl_offsets;
    linkage.unit += 1;
    if linkage.unit > 1 {
        linkage.remember(&program);
    }

    let dialect = Dialect {
        version: file.version,
        stage: program.stage,
        client: options.client,
        is_relaxed: options.is_relaxed(),
        is_for_translation: options.is_for_translation,
        extensions: ExtensionSet::default(),
    };
    let scopes = Scopes::new(names.len());
    let places_expressions = options.needs_expression_spans() || program.notes.is_some();
    let mut checker = Checker {
        ast,
        declarations,
        sources,
        names,
        diagnostics,
        options,
        file,
        program,
        linkage,
        dialect,
        known: Known::default(),
        warned: ExtensionSet::default(),
        directives_applied: 0,
        next_directive: directives::position_of(file, 0),
        scopes,
        defaults: Defaults::default(),
        block_names: FxHashMap::default(),
        defined_references: FxHashSet::default(),
        stepped_references: FxHashMap::default(),
        comparisons: FxHashMap::default(),
        parameters: Vec::new(),
        body: Body::default(),
        subroutines: subroutines::Subroutines::default(),
        struct_depth: 0,
        has_unreadable: false,
        wants_constant: false,
        places_expressions,
    };

    checker.enable_default_extensions();
    checker.read_pragmas();
    checker.set_default_precisions();
    for &declaration in &ast[declarations] {
        checker.declaration(declaration);
    }
    checker.finish_file();
    checker.program
}

impl Checker<'_> {
    fn declaration(&mut self, id: ast::DeclId) {
        let ast::Decl { ref kind, span } = self.ast[id];
        self.advance(span);
        match *kind {
            DeclKind::Variables(ref variables) => _ = self.variables(variables, span),
            DeclKind::Function(ref function) => self.function(function, span),
            DeclKind::Block(ref block) => self.block(block, span),
            DeclKind::Qualifiers { qualifiers, names } => {
                self.standalone_qualifiers(qualifiers, names, span)
            }
            DeclKind::Precision { precision, ty } => self.default_precision(precision, ty),
            DeclKind::Empty if self.dialect.version.is_desktop_from(460) => {}
            DeclKind::Empty => {
                error!(self, Unavailable, span, "a lone `;` at global scope needs GLSL 460")
            }
            DeclKind::Error(names) => {
                for name in &self.ast[names] {
                    self.poison(name.symbol);
                }
            }
        }
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.names.text(symbol)
    }

    #[cold]
    fn spell(&self, ty: Type) -> String {
        self.program.types.name(ty, self.names)
    }

    #[cold]
    fn variable_name(&self, id: VarId) -> &str {
        let variable = &self.program[id];
        let block = || self.program.types[self.program.block_of(variable)?].name;
        variable.name.or_else(block).map_or("", |name| self.text(name))
    }

    fn limit(&self, limit: Limit) -> i32 {
        self.options.limit(limit)
    }

    fn is_es(&self) -> bool {
        self.dialect.version.is_es()
    }

    fn is_vulkan(&self) -> bool {
        self.dialect.client == Client::Vulkan
    }

    fn generates_code(&self) -> bool {
        self.dialect.client != Client::None
    }

    fn stage(&self) -> Stage {
        self.dialect.stage
    }

    fn default_layout(&mut self, storage: Storage) -> Option<&mut Layout> {
        match storage {
            Storage::Uniform => Some(&mut self.defaults.uniform),
            Storage::Buffer => Some(&mut self.defaults.buffer),
            Storage::Shared => Some(&mut self.defaults.shared),
            Storage::Out => Some(&mut self.defaults.output),
            _ => None,
        }
    }

    #[inline]
    fn ty(&self, id: ExprId) -> Type {
        self.program[id].ty
    }

    #[inline]
    fn add(&mut self, expr: Expr) -> ExprId {
        self.program.exprs.push(expr);
        ExprId(self.program.exprs.len() as u32 - 1)
    }

    #[inline]
    fn list(&mut self, items: &[ExprId]) -> List {
        let list = List { start: self.program.lists.len() as u32, len: items.len() as u32 };
        // Most lists are short, for which a call of `memcpy` is slow.
        for &item in items {
            self.program.lists.push(item);
        }
        list
    }
}
