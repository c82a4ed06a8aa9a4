//! NonSemantic.Shader.DebugInfo.100: the unit, its sources and its globals.

pub(super) use spirant_spirv::NonSemanticShaderDebugInfo100DebugInfoFlags as Flags;
use spirant_spirv::{
    Id, Instruction, Literal, Module, NonSemanticShaderDebugInfo100 as Debug, Op, Section,
    SourceLanguage, Version,
};
use spirant_syntax::Span;

use super::files::{Files, Place, pieces};
use super::marks::{Mark, Marks};
use super::scopes::Scopes;
use super::settings::Settings;
use super::{Ids, Parts};
use crate::DebugInfo;
use crate::table::Table;
use crate::unique::Unique;

const EXTENSION: &str = "SPV_KHR_non_semantic_info";

pub(super) struct Describer<'a> {
    pub(super) module: &'a Module<'a>,
    pub(super) files: Files<'a>,
    pub(super) settings: &'a Settings<'a>,
    pub(super) scopes: Scopes,
    pub(super) ids: Ids,
    pub(super) parts: &'a mut Parts,
    /// The global instructions but the sources, which go before them.
    globals: Section,
    pub(super) set: Id,
    pub(super) void: Id,
    uint: Id,
    truth: Option<Id>,
    /// The `DebugCompilationUnit`.
    pub(super) unit: Id,
    /// The empty `DebugExpression`.
    pub(super) expression: Id,
    numbers: Table,
    strings: Unique,
    /// The debug type of each type.
    pub(super) types: Table,
}

/// Writes the functions of a module to `parts`, with all that describes them.
pub(super) fn describe(
    module: &Module<'_>,
    marks: &Marks,
    files: Files<'_>,
    mut ids: Ids,
    level: DebugInfo,
    settings: &Settings<'_>,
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
        globals: Section::with_capacity(1024),
        set,
        void,
        uint,
        truth: None,
        unit,
        expression,
        numbers: Table::default(),
        strings: Unique::default(),
        types: Table::default(),
    };

    describer.describe_unit();
    describer.describe_types(&marks.globals);
    for &mark in &marks.globals {
        describer.describe_global(mark);
    }
    describer.describe_functions(marks);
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
        self.numbers.get((value, 0)).map(Id).unwrap_or_else(|| {
            let id = self.ids.next();
            self.parts.declarations.constant(self.uint, id, value.into());
            self.numbers.add((value, 0), id.0);
            id
        })
    }

    pub(super) fn flags(&mut self, flags: Flags) -> Id {
        self.number(flags.0)
    }

    pub(super) fn string(&mut self, text: &str) -> Id {
        let section = &mut self.parts.strings;
        let start = section.len();
        section.string(Id(self.ids.0), text);
        self.strings.merge_last(section, start, 1).unwrap_or_else(|| self.ids.next())
    }

    pub(super) fn global(&mut self, instruction: Debug, operands: &[Id]) -> Id {
        let id = self.ids.next();
        self.globals.ext_inst(self.void, id, self.set, instruction, operands);
        id
    }

    /// The source, line and column.
    pub(super) fn at(&mut self, place: Place) -> [Id; 3] {
        [self.files[place.file].source_id, self.number(place.line), self.number(0)]
    }

    pub(super) fn at_span(&mut self, span: Span) -> [Id; 3] {
        let place = self.files.place(span, &mut self.ids);
        self.at(place.unwrap_or(Place::START))
    }

    pub(super) fn name(&mut self, mark: Mark) -> Id {
        self.string(mark.name.map_or("", |name| self.files.session.names.text(name)))
    }

    fn write_sources(&mut self, with_text: bool) {
        self.files.write_names(&mut self.parts.strings);
        for index in 0..self.files.all.len() {
            let text = if with_text { self.files[index].text("") } else { "".into() };
            let pieces: Vec<Id> = pieces(&text).map(|piece| self.string(piece)).collect();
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
}
