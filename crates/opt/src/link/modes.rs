//! Gives each entry point the execution modes that the files of its shader declare (GLSL 4.60
//! §4.4.1 and §4.4.2).

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::file_facts::{Fact, Mode};
use spirant_spirv::{ExecutionMode as M, ExecutionModel, Op};

use super::LinkOptions;
use super::files::Files;
use super::shaders::Shader;
use super::unify::{Rules, unify};
use crate::error::Result;
use crate::ir::{Arg, Args, Id, NONE, Program, id_args};

/// Modes of which a shader has at most one, under the name that GLSL has for them. Any other mode
/// is a group of its own.
const GROUPS: &[(&str, &[M])] = &[
    (
        "input primitive",
        &[
            M::InputPoints,
            M::InputLines,
            M::InputLinesAdjacency,
            M::Triangles,
            M::InputTrianglesAdjacency,
            M::Quads,
            M::Isolines,
        ],
    ),
    (
        "output primitive",
        &[
            M::OutputPoints,
            M::OutputLineStrip,
            M::OutputTriangleStrip,
            M::OutputLinesEXT,
            M::OutputTrianglesEXT,
        ],
    ),
    ("number of output vertices", &[M::OutputVertices]),
    ("number of output primitives", &[M::OutputPrimitivesEXT]),
    ("number of invocations", &[M::Invocations]),
    ("vertex spacing", &[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd]),
    ("vertex order", &[M::VertexOrderCw, M::VertexOrderCcw]),
    ("origin", &[M::OriginUpperLeft, M::OriginLowerLeft]),
    ("depth layout", &[M::DepthGreater, M::DepthLess, M::DepthUnchanged]),
    ("derivative group", &[M::DerivativeGroupQuadsKHR, M::DerivativeGroupLinearKHR]),
    (
        "interlock",
        &[
            M::PixelInterlockOrderedEXT,
            M::PixelInterlockUnorderedEXT,
            M::SampleInterlockOrderedEXT,
            M::SampleInterlockUnorderedEXT,
            M::ShadingRateInterlockOrderedEXT,
            M::ShadingRateInterlockUnorderedEXT,
        ],
    ),
];

/// One mode of each group that some file of the stage must declare.
fn required(stage: ExecutionModel) -> &'static [M] {
    match stage {
        ExecutionModel::TessellationControl => &[M::OutputVertices],
        ExecutionModel::TessellationEvaluation => &[M::Triangles],
        ExecutionModel::Geometry => &[M::Triangles, M::OutputPoints, M::OutputVertices],
        ExecutionModel::MeshEXT => &[M::OutputPoints, M::OutputVertices, M::OutputPrimitivesEXT],
        _ => &[],
    }
}

fn group_of(mode: M, literals: &[u32]) -> String {
    match GROUPS.iter().find(|(_, modes)| modes.contains(&mode)) {
        Some((name, _)) => (*name).into(),
        // These hold for the floats of one width each.
        None if (M::DenormPreserve..=M::RoundingModeRTZ).contains(&mode) => {
            format!("mode {mode} {literals:?}")
        }
        None => format!("mode {mode}"),
    }
}

/// What the files of a shader declare together, each with the export or the instruction that says
/// so.
#[derive(Default)]
pub struct Declared {
    by_group: BTreeMap<String, (Id, Mode)>,
    layouts: BTreeMap<String, (Id, String)>,
}

impl Declared {
    /// The mode in the group of this one.
    pub fn like(&self, mode: M) -> Option<&Mode> {
        self.by_group.get(&group_of(mode, &[])).map(|(_, mode)| mode)
    }

    pub fn number(&self, layout: &str) -> Option<(Id, u32)> {
        let (source, value) = self.layouts.get(layout)?;
        Some((*source, value.parse().ok()?))
    }

    pub fn add_layout(&mut self, files: &Files, source: Id, name: &str, value: &str) -> Result<()> {
        let (first, earlier) =
            self.layouts.entry(name.into()).or_insert_with(|| (source, value.into()));
        if earlier == value {
            return Ok(());
        }
        Err(files.error(
            source,
            format!("its {name} is {value}, but that of {} is {earlier}", files.of(*first).name),
        ))
    }

    fn add_mode(
        &mut self,
        program: &mut Program,
        files: &Files,
        source: Id,
        mode: &Mode,
    ) -> Result<()> {
        let group = group_of(mode.mode, &mode.literals);
        let (first, earlier) = match self.by_group.get(&group) {
            Some(_) if mode.is_default => return Ok(()),
            Some((first, earlier)) if !earlier.is_default => (*first, earlier),
            _ => {
                self.by_group.insert(group, (source, mode.clone()));
                return Ok(());
            }
        };
        if earlier == mode
            && unify(
                program,
                operand_ids(program, first),
                operand_ids(program, source),
                Rules::Spirv,
            )
        {
            return Ok(());
        }

        let spell = |mode: &Mode| {
            mode.literals
                .iter()
                .fold(mode.mode.to_string(), |text, number| format!("{text} {number}"))
        };

        let other = &files.of(first).name;
        Err(files.error(
            source,
            format!(
                "its {group} is `{}`, which contradicts `{}` in {other}",
                spell(mode),
                spell(earlier)
            ),
        ))
    }
}

/// The composite of the ids that a stated mode takes, or `NONE`.
fn operand_ids(program: &Program, source: Id) -> Id {
    if program[source].op == Op::Variable { program.id(source, 1) } else { NONE }
}

/// The instructions that give each function its modes.
pub fn existing(program: &Program) -> FxHashMap<Id, Vec<Id>> {
    let mut modes: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for inst in program.declared(Op::ExecutionMode).chain(program.declared(Op::ExecutionModeId)) {
        modes.entry(program.id(inst, 0)).or_default().push(inst);
    }
    modes
}

pub fn add(program: &mut Program, function: Id, mode: M, operands: &[Arg]) -> Id {
    let op =
        if matches!(operands, [Arg::Id(_), ..]) { Op::ExecutionModeId } else { Op::ExecutionMode };
    let inst = program.add(op, NONE, &[&[function.into(), Arg::Word(mode.0)], operands].concat());
    program.preamble.push(inst);
    inst
}

pub fn merge(
    program: &mut Program,
    files: &Files,
    shaders: &mut [Shader],
    options: &LinkOptions,
) -> Result<()> {
    let existing = existing(program);
    let mut replaced = FxHashSet::default();
    for shader in shaders {
        let function = shader.function(program);
        let own = existing.get(&function).map_or(&[][..], Vec::as_slice);
        shader.modes = gather(program, files, shader, own)?;
        if shader.entry_point == NONE || shader.facts(files).next().is_none() {
            continue;
        }
        if !options.create_library && !options.allow_partial_linkage {
            check_complete(files, shader)?;
        }

        for &inst in own {
            let Mode { mode, literals, .. } = read(program, inst);
            let has_tiles =
                mode == M::LocalSize && shader.modes.like(M::TileShadingRateQCOM).is_some();
            let stated = shader.modes.by_group.get(&group_of(mode, &literals));
            if has_tiles || stated.is_some_and(|&(source, _)| source != inst) {
                replaced.insert(inst);
            }
        }

        for (source, Mode { mode, literals, .. }) in
            shader.modes.by_group.values().filter(|(source, _)| !own.contains(source))
        {
            let mut operands: Args = id_args(program.ids(operand_ids(program, *source)));
            operands.extend(literals.iter().copied().map(Arg::Word));
            add(program, function, *mode, &operands);
        }
    }
    program.preamble.retain(|inst| !replaced.contains(inst));
    Ok(())
}

/// A mode of a module that states no facts. One that says what GLSL assumes is taken to be no
/// declaration.
fn read(program: &Program, inst: Id) -> Mode {
    let mode = M(program.word(inst, 1));
    let literals: Vec<u32> = program.words(inst, 2).collect();
    let is_default = matches!(
        (mode, &literals[..]),
        (M::SpacingEqual | M::VertexOrderCcw | M::OriginLowerLeft | M::PixelInterlockOrderedEXT, _)
            | (M::Invocations, [1])
    );
    Mode { mode, literals, is_default }
}

fn gather(program: &mut Program, files: &Files, shader: &Shader, own: &[Id]) -> Result<Declared> {
    let mut declared = Declared::default();
    if shader.is_open(files) && files.of(shader.entry_point).facts.is_empty() {
        for &inst in own {
            let mode = read(program, inst);
            if GROUPS.iter().any(|(_, modes)| modes.contains(&mode.mode)) {
                declared.add_mode(program, files, inst, &mode)?;
            }
        }
    }

    for (export, fact) in shader.facts(files) {
        match fact {
            Fact::Mode(mode) => declared.add_mode(program, files, export, mode)?,
            Fact::Layout { name, value } => declared.add_layout(files, export, name, value)?,
            _ => {}
        }
    }
    Ok(declared)
}

fn check_complete(files: &Files, shader: &Shader) -> Result<()> {
    let lacks = |mode: M| shader.modes.like(mode).is_none();
    let message = match required(shader.stage).iter().find(|&&mode| lacks(mode)) {
        _ if files.of(shader.entry_point).facts.is_empty() => return Ok(()),
        Some(&mode) => {
            format!(
                "a {} shader must declare its {}, and no module does",
                shader.stage,
                group_of(mode, &[])
            )
        }
        None if !lacks(M::PostDepthCoverage) && lacks(M::EarlyFragmentTests) => {
            "`post_depth_coverage` needs `early_fragment_tests`, which no module declares".into()
        }
        None => return Ok(()),
    };
    Err(files.error(shader.entry_point, message))
}
