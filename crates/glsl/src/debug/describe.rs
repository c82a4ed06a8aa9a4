//! NonSemantic.Shader.DebugInfo.100: functions, scopes, variables and lines.

use rustc_hash::FxHashMap;
pub(super) use spirant_spirv::NonSemanticShaderDebugInfo100DebugInfoFlags as Flags;
use spirant_spirv::{
    Id, Instruction, Literal, Module, NonSemanticShaderDebugInfo100 as Debug, Op, Section,
    SourceLanguage, Version,
};
use spirant_syntax::Span;

use super::files::{Files, Place};
use super::scopes::Scopes;
use super::settings::Settings;
use super::{Ids, Mark, Parts, can_follow_note, copy};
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
#[derive(Default)]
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

pub(super) fn describe(
    module: &Module<'_>,
    first_function: usize,
    files: Files<'_>,
    mut ids: Ids,
    level: DebugInfo,
    settings: &Settings,
    parts: &mut Parts,
) -> Ids {
    let scopes = Scopes::new(&files.session.ast);
    let [set, unit, expression] = [(); 3].map(|()| ids.next());
    if module.header().version < Version::V1_6
        && !module.instructions().any(|instruction| {
            instruction.op() == Op::Extension && instruction.string(1) == EXTENSION
        })
    {
        parts.extensions.extension(EXTENSION);
    }

    parts.extensions.ext_inst_import(set, "NonSemantic.Shader.DebugInfo.100");
    let globals = Section::new();
    let void = Id(0);
    let uint = Id(0);
    let truth = None;
    let (numbers, strings, types) = Default::default();
    let mut this = Describer {
        module,
        files,
        settings,
        scopes,
        ids,
        parts,
        globals,
        set,
        void,
        uint,
        truth,
        unit,
        expression,
        numbers,
        strings,
        types,
    };
    this.void = this.find_type(Op::TypeVoid, &[]);
    this.uint = this.find_type(Op::TypeInt, &[32, 0]);

    let operands = [
        this.number(1),
        this.number(4),
        this.files[0].source_id,
        this.number(SourceLanguage::GLSL.0),
    ];
    this.globals.ext_inst(this.void, unit, set, Debug::DebugCompilationUnit, &operands);
    this.globals.ext_inst(this.void, expression, set, Debug::DebugExpression, &[]);
    this.describe_types(first_function);
    for mark in module.instructions().take(first_function).filter_map(Mark::read) {
        this.describe_global(mark);
    }
    this.describe_functions(first_function);
    this.write_sources(level == DebugInfo::VariablesAndSource);
    this.parts.declarations.append(&this.globals);
    this.ids
}

impl Describer<'_> {
    /// The module's own type of this form, which must not be declared twice, or else a new one.
    fn find_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let known = self
            .module
            .instructions()
            .find(|instruction| instruction.op() == op && instruction.words()[2..] == *operands);
        known.map(|known| known.id(1)).unwrap_or_else(|| {
            let id = self.ids.next();
            let mut writer = self.parts.declarations.begin(op).id(id);
            for &operand in operands {
                writer.push(Literal(operand));
            }
            id
        })
    }

    pub(super) fn truth(&mut self) -> Id {
        let id = self.truth.unwrap_or_else(|| {
            let ty = self.find_type(Op::TypeBool, &[]);
            let id = self.ids.next();
            self.parts.declarations.constant_true(ty, id);
            id
        });
        *self.truth.insert(id)
    }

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

    fn describe_functions(&mut self, first: usize) {
        let mut function = Function::default();
        let mut previous = Op::FunctionEnd;
        let mut next = None;
        for instruction in self.module.instructions().skip(first) {
            let op = instruction.op();
            match Mark::read(instruction) {
                Some(mark) => {
                    let mut rest = (instruction.index()..self.module.instruction_count())
                        .map(|it| self.module.instruction(it).op());
                    let next = *next.get_or_insert_with(|| {
                        rest.find(|&op| op != Op::Line).unwrap_or(Op::FunctionEnd)
                    });
                    // What has been marked gets its line even if it has no code.
                    if previous != Op::FunctionEnd && can_follow_note(previous, next) {
                        self.catch_up(&mut function);
                    }
                    self.follow(mark, &mut function);
                }
                None => {
                    if op == Op::Label {
                        function.stated = None;
                    } else if op != Op::Function && can_follow_note(previous, op) {
                        self.catch_up(&mut function);
                    }
                    copy(&mut self.parts.functions, instruction);
                    previous = op;
                    next = None;
                }
            }
        }
    }

    /// States the scope, the line and the new variables that apply from here on.
    fn catch_up(&mut self, function: &mut Function) {
        if let Some((scope, place)) = function.wanted.filter(|_| function.wanted != function.stated)
        {
            if function.stated.is_none_or(|stated| stated.0 != scope) {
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

    fn follow(&mut self, mark: Mark, function: &mut Function) {
        let subject = mark.subject.and_then(|id| self.module.def(id));
        if let Some(definition) = subject.filter(|subject| subject.op() == Op::Function) {
            *function = self.describe_function(mark, definition);
        }
        let scope = self.scope(self.scopes.around(mark.span), function.id);
        function.wanted = self
            .files
            .place(mark.span, &mut self.ids)
            .map(|place| (scope, place))
            .or(function.wanted);
        if let Some(definition) = subject.filter(|subject| subject.op() != Op::Function) {
            self.describe_local(mark, definition, scope, function);
        }
    }

    fn describe_function(&mut self, mark: Mark, definition: Instruction<'_>) -> Function {
        let public = self.flags(Flags::FlagIsPublic);
        let types =
            self.module.def(definition.id(4)).map_or(&[][..], |signature| &signature.words()[2..]);
        let signature: Vec<Id> =
            [public].into_iter().chain(types.iter().map(|&ty| self.debug_type(Id(ty)))).collect();
        let signature = self.global(Debug::DebugTypeFunction, &signature);
        let name = self.name(mark);
        let [source, line, column] = self.at_span(mark.span);
        let id = self.global(
            Debug::DebugFunction,
            &[name, signature, source, line, column, self.unit, name, public, line],
        );
        let mut head = self.module.instructions().take_while(|instruction| {
            instruction.op() != Op::String && instruction.op() != Op::Source
        });
        if head.any(|it| it.op() == Op::EntryPoint && it.id(2) == definition.id(2)) {
            let operands =
                [id, self.unit, self.string("spirant"), self.string(&self.settings.command_line())];
            self.global(Debug::DebugEntryPoint, &operands);
        }
        Function {
            id,
            waiting: vec![(Debug::DebugFunctionDefinition, vec![id, definition.id(2)])],
            ..Function::default()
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
        if self.scopes.around(mark.span).is_none() {
            function.parameters += 1;
            operands.push(self.number(function.parameters));
        }

        let variable = self.global(Debug::DebugLocalVariable, &operands);
        let is_memory = matches!(definition.op(), Op::Variable | Op::FunctionParameter)
            && self.module.def(ty).is_some_and(|ty| {
                ty.op() == Op::TypePointer
                    && ty.word(2) != spirant_spirv::StorageClass::PhysicalStorageBuffer.0
            });
        let instruction = if is_memory { Debug::DebugDeclare } else { Debug::DebugValue };
        function.waiting.push((instruction, vec![variable, subject, self.expression]));
    }

    /// The lexical block of a scope. The body of a function is the function's own scope.
    fn scope(&mut self, index: Option<usize>, function: Id) -> Id {
        let mut chain = Vec::new();
        let mut outer = function;
        for index in std::iter::successors(index, |&index| self.scopes.0[index].parent) {
            match self.scopes.0[index].id {
                Some(id) => {
                    outer = id;
                    break;
                }
                None => chain.extend(self.scopes.0[index].parent.map(|_| index)),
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
