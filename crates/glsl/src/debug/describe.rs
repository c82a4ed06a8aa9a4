//! NonSemantic.Shader.DebugInfo.100: functions, scopes, variables and lines.

use rustc_hash::FxHashMap;
use spirant_analysis::Type;
pub(super) use spirant_spirv::NonSemanticShaderDebugInfo100DebugInfoFlags as Flags;
use spirant_spirv::StorageClass;
use spirant_spirv::{
    Id, Instruction, Literal, Module, NonSemanticShaderDebugInfo100 as Debug, Op, Section,
    SourceLanguage, Version,
};
use spirant_syntax::Span;

use super::files::{Files, Place};
use super::marks::{Item, Mark, Marks};
use super::scopes::Scopes;
use super::settings::Settings;
use super::{Ids, Parts, can_follow_note, copy};
use crate::DebugInfo;

const EXTENSION: &str = "SPV_KHR_non_semantic_info";

pub(super) struct Describer<'a> {
    pub(super) module: &'a Module<'a>,
    pub(super) files: Files<'a>,
    settings: &'a Settings,
    scopes: Scopes,
    ids: Ids,
    parts: &'a mut Parts,
    /// The global instructions but the sources, which go before them.
    globals: Section,
    set: Id,
    void: Id,
    uint: Id,
    truth: Option<Id>,
    /// The `DebugCompilationUnit`.
    pub(super) unit: Id,
    /// The empty `DebugExpression`.
    expression: Id,
    numbers: FxHashMap<u32, Id>,
    strings: FxHashMap<String, Id>,
    pub(super) types: FxHashMap<Id, Id>,
}

/// What is known inside one function.
struct Function {
    /// Its `DebugFunction`.
    id: Id,
    /// Where the next instruction comes from, and the last such that its block has stated.
    wanted: Option<(Id, Place)>,
    stated: Option<(Id, Place)>,
    /// Instructions that wait for a place where they may stand.
    waiting: Vec<(Debug, Vec<Id>)>,
    parameters: u32,
}

/// Writes the functions of a module to `parts`, with all that describes them.
pub(super) fn describe(
    module: &Module<'_>,
    marks: &Marks,
    files: Files<'_>,
    mut ids: Ids,
    level: DebugInfo,
    settings: &Settings,
    parts: &mut Parts,
) -> Ids {
    let [set, unit, expression] = [(); 3].map(|()| ids.next());
    let is_declaration = |instruction: Instruction<'_>| {
        instruction.op() == Op::Extension && instruction.string(1) == EXTENSION
    };
    if module.header().version < Version::V1_6 && !module.declarations().any(is_declaration) {
        parts.extensions.extension(EXTENSION);
    }
    parts.extensions.ext_inst_import(set, "NonSemantic.Shader.DebugInfo.100");

    let void = find_type(module, Op::TypeVoid, &[], &mut ids, parts);
    let uint = find_type(module, Op::TypeInt, &[32, 0], &mut ids, parts);
    let mut describer = Describer {
        module,
        scopes: Scopes::new(&files.session.ast),
        files,
        settings,
        ids,
        parts,
        globals: Section::new(),
        set,
        void,
        uint,
        truth: None,
        unit,
        expression,
        numbers: FxHashMap::default(),
        strings: FxHashMap::default(),
        types: FxHashMap::default(),
    };

    describer.describe_unit();
    describer.describe_types(&marks.globals);
    for &mark in &marks.globals {
        describer.describe_global(mark);
    }
    describer.describe_functions(&marks.in_functions(module));
    describer.write_sources(level == DebugInfo::VariablesAndSource);
    describer.parts.declarations.append(&describer.globals);
    describer.ids
}

/// The module's own type of this form, which must not be declared twice, or else a new one.
fn find_type(
    module: &Module<'_>,
    op: Op,
    operands: &[u32],
    ids: &mut Ids,
    parts: &mut Parts,
) -> Id {
    let is_wanted = |ty: &Instruction<'_>| ty.op() == op && ty.words()[2..] == *operands;
    if let Some(known) = module.declarations().find(is_wanted) {
        return known.id(1);
    }

    let id = ids.next();
    let mut writer = parts.declarations.begin(op).id(id);
    for &operand in operands {
        writer.push(Literal(operand));
    }
    id
}

impl Describer<'_> {
    fn describe_unit(&mut self) {
        let format_version = self.number(1);
        let dwarf_version = self.number(4);
        let language = self.number(SourceLanguage::GLSL.0);
        let operands = [format_version, dwarf_version, self.files[0].source_id, language];
        self.globals.ext_inst(
            self.void,
            self.unit,
            self.set,
            Debug::DebugCompilationUnit,
            &operands,
        );
        self.globals.ext_inst(self.void, self.expression, self.set, Debug::DebugExpression, &[]);
    }

    pub(super) fn truth(&mut self) -> Id {
        let id = self.truth.unwrap_or_else(|| {
            let ty = find_type(self.module, Op::TypeBool, &[], &mut self.ids, self.parts);
            let id = self.ids.next();
            self.parts.declarations.constant_true(ty, id);
            id
        });
        *self.truth.insert(id)
    }

    /// A non-semantic instruction takes no literals, so each number is a constant.
    pub(super) fn number(&mut self, value: u32) -> Id {
        *self.numbers.entry(value).or_insert_with(|| {
            let id = self.ids.next();
            self.parts.declarations.constant(self.uint, id, value.into());
            id
        })
    }

    pub(super) fn flags(&mut self, flags: Flags) -> Id {
        self.number(flags.0)
    }

    pub(super) fn string(&mut self, text: &str) -> Id {
        *self.strings.entry(text.into()).or_insert_with(|| {
            let id = self.ids.next();
            self.parts.strings.string(id, text);
            id
        })
    }

    pub(super) fn global(&mut self, instruction: Debug, operands: &[Id]) -> Id {
        let id = self.ids.next();
        self.globals.ext_inst(self.void, id, self.set, instruction, operands);
        id
    }

    fn local(&mut self, instruction: Debug, operands: &[Id]) {
        self.parts.functions.ext_inst(self.void, self.ids.next(), self.set, instruction, operands);
    }

    /// The source, line and column.
    pub(super) fn at(&mut self, place: Place) -> [Id; 3] {
        [self.files[place.file].source_id, self.number(place.line), self.number(0)]
    }

    pub(super) fn at_span(&mut self, span: Span) -> [Id; 3] {
        let place = self.files.place(span, &mut self.ids);
        self.at(place.unwrap_or(Place::START))
    }

    fn name(&mut self, mark: Mark) -> Id {
        self.string(mark.name.map_or("", |name| self.files.session.names.text(name)))
    }

    fn write_sources(&mut self, with_text: bool) {
        self.files.write_names(&mut self.parts.strings);
        for index in 0..self.files.all.len() {
            let pieces = if with_text { self.files[index].pieces("") } else { Vec::new() };
            let pieces: Vec<Id> = pieces.iter().map(|piece| self.string(piece)).collect();
            let file = &self.files[index];
            let section = &mut self.parts.declarations;
            let operands: Vec<Id> =
                [file.name_id].into_iter().chain(pieces.first().copied()).collect();
            section.ext_inst(self.void, file.source_id, self.set, Debug::DebugSource, &operands);
            for &piece in pieces.iter().skip(1) {
                section.ext_inst(
                    self.void,
                    self.ids.next(),
                    self.set,
                    Debug::DebugSourceContinued,
                    &[piece],
                );
            }
        }
    }

    fn describe_global(&mut self, mark: Mark) {
        let Some((subject, ty)) = mark.subject.and_then(|id| Some((id, self.module.type_of(id)?)))
        else {
            return;
        };
        let name = self.name(mark);
        let ty = self.debug_type(ty);
        let [source, line, column] = self.at_span(mark.span);
        let operands = [
            name,
            ty,
            source,
            line,
            column,
            self.unit,
            name,
            subject,
            self.flags(Flags::FlagIsDefinition),
        ];
        self.global(Debug::DebugGlobalVariable, &operands);
    }

    fn describe_functions(&mut self, items: &[Item<'_>]) {
        let mut function = None;
        let mut previous = Op::FunctionEnd;
        for run in items.split_inclusive(|item| matches!(item, Item::Instruction(_))) {
            let Some((&Item::Instruction(instruction), marks)) = run.split_last() else { continue };
            let op = instruction.op();
            let can_note = can_follow_note(previous, op);

            for item in marks {
                // What has been marked gets its line even if it has no code.
                if let Some(function) = &mut function
                    && can_note
                    && previous != Op::FunctionEnd
                {
                    self.catch_up(function);
                }
                if let Item::Mark(mark) = *item {
                    self.follow(mark, &mut function);
                }
            }

            // A scope and a line end with their block.
            match &mut function {
                Some(function) if op == Op::Label => function.stated = None,
                Some(function) if op != Op::Function && can_note => self.catch_up(function),
                _ => {}
            }
            copy(&mut self.parts.functions, instruction);
            previous = op;
        }
    }

    /// States the scope, the line and the new variables that apply from here on.
    fn catch_up(&mut self, function: &mut Function) {
        if let Some((scope, place)) = function.wanted.filter(|_| function.wanted != function.stated)
        {
            if function.stated.is_none_or(|(stated, _)| stated != scope) {
                self.local(Debug::DebugScope, &[scope]);
            }
            let [source, line, column] = self.at(place);
            self.local(Debug::DebugLine, &[source, line, line, column, column]);
            function.stated = function.wanted;
        }
        for (instruction, operands) in function.waiting.drain(..) {
            self.local(instruction, &operands);
        }
    }

    fn follow(&mut self, mark: Mark, function: &mut Option<Function>) {
        let subject = mark.subject.and_then(|id| self.module.def(id));
        if let Some(definition) = subject.filter(|subject| subject.op() == Op::Function) {
            *function = Some(self.describe_function(mark, definition));
        }
        let Some(function) = function else { return };

        let scope = self.scope(self.scopes.around(mark.span), function.id);
        if let Some(place) = self.files.place(mark.span, &mut self.ids) {
            function.wanted = Some((scope, place));
        }
        if let Some(definition) = subject.filter(|subject| subject.op() != Op::Function) {
            self.describe_local(mark, definition, scope, function);
        }
    }

    fn describe_function(&mut self, mark: Mark, definition: Instruction<'_>) -> Function {
        let public = self.flags(Flags::FlagIsPublic);
        let types = match Type::named(self.module, definition.id(4)) {
            Type::Function { result, parameters } => [&[result.0], parameters].concat(),
            _ => Vec::new(),
        };
        let signature: Vec<Id> =
            [public].into_iter().chain(types.iter().map(|&ty| self.debug_type(Id(ty)))).collect();
        let signature = self.global(Debug::DebugTypeFunction, &signature);

        let name = self.name(mark);
        let [source, line, column] = self.at_span(mark.span);
        let id = self.global(
            Debug::DebugFunction,
            &[name, signature, source, line, column, self.unit, name, public, line],
        );

        // A debugger compiles an edited shader again with the entry point's command line.
        let mut head = self.module.instructions().take_while(|instruction| {
            instruction.op() != Op::String && instruction.op() != Op::Source
        });
        if head.any(|instruction| {
            instruction.op() == Op::EntryPoint && instruction.id(2) == definition.id(2)
        }) {
            let operands =
                [id, self.unit, self.string("spirant"), self.string(&self.settings.command_line())];
            self.global(Debug::DebugEntryPoint, &operands);
        }
        Function {
            id,
            waiting: vec![(Debug::DebugFunctionDefinition, vec![id, definition.id(2)])],
            wanted: None,
            stated: None,
            parameters: 0,
        }
    }

    fn describe_local(
        &mut self,
        mark: Mark,
        definition: Instruction<'_>,
        scope: Id,
        function: &mut Function,
    ) {
        let ty = definition.id(1);
        let subject = definition.id(2);
        let name = self.name(mark);
        let described = self.debug_type(ty);
        let [source, line, column] = self.at_span(mark.span);
        let mut operands =
            vec![name, described, source, line, column, scope, self.flags(Flags::FlagIsLocal)];
        // What is declared outside the function's body is a parameter.
        if self.scopes.around(mark.span).is_none() {
            function.parameters += 1;
            operands.push(self.number(function.parameters));
        }

        let variable = self.global(Debug::DebugLocalVariable, &operands);
        let is_memory = matches!(definition.op(), Op::Variable | Op::FunctionParameter)
            && matches!(Type::named(self.module, ty), Type::Pointer { class, .. } if class != StorageClass::PhysicalStorageBuffer);
        let instruction = if is_memory { Debug::DebugDeclare } else { Debug::DebugValue };
        function.waiting.push((instruction, vec![variable, subject, self.expression]));
    }

    /// The lexical block of a scope. The body of a function is the function's own scope.
    fn scope(&mut self, index: Option<usize>, function: Id) -> Id {
        // The scopes that have no block yet, the innermost first.
        let mut chain = Vec::new();
        let mut outer = function;
        for index in std::iter::successors(index, |&index| self.scopes.0[index].parent) {
            match self.scopes.0[index].id {
                Some(id) => {
                    outer = id;
                    break;
                }
                None if self.scopes.0[index].parent.is_some() => chain.push(index),
                None => {}
            }
        }

        for index in chain.into_iter().rev() {
            let [source, line, column] = self.at_span(self.scopes.0[index].span);
            outer = self.global(Debug::DebugLexicalBlock, &[source, line, column, outer]);
            self.scopes.0[index].id = Some(outer);
        }
        outer
    }
}
