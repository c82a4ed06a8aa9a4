//! The execution modes and the layouts that the files of a shader declare, which must agree (GLSL
//! 4.4.1 and 4.4.2).

use std::collections::BTreeMap;

use spirant_spirv::ExecutionMode as M;
use spirant_spirv::file_facts::Mode;

use super::files::Files;
use super::unify::{Rules, unify};
use crate::error::Result;
use crate::ir::operands::OpVariable;
use crate::ir::{Id, NONE, Program};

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

/// These hold for the floats of one width each (SPV_KHR_float_controls).
const FOR_ONE_WIDTH: [M; 5] = [
    M::DenormPreserve,
    M::DenormFlushToZero,
    M::SignedZeroInfNanPreserve,
    M::RoundingModeRTE,
    M::RoundingModeRTZ,
];

/// What GLSL calls the group of a mode, if it is in one of [`GROUPS`].
pub fn group_in_glsl(mode: M) -> Option<&'static str> {
    GROUPS.iter().find(|(_, modes)| modes.contains(&mode)).map(|&(name, _)| name)
}

/// The name of the group of any mode.
pub fn group_of(mode: M, literals: &[u32]) -> String {
    match group_in_glsl(mode) {
        Some(name) => name.into(),
        None if FOR_ONE_WIDTH.contains(&mode) => format!("mode {mode} {literals:?}"),
        None => format!("mode {mode}"),
    }
}

/// The composite of the ids that a stated mode takes, or `NONE`. It is the initializer of the
/// variable that is exported to state the mode.
pub fn operand_ids(program: &Program, source: Id) -> Id {
    program.find(source, OpVariable::INITIALIZER).unwrap_or(NONE)
}

/// What the files of a shader declare together, each with its source: the export or the instruction
/// that says so.
#[derive(Default)]
pub struct DeclaredModes {
    pub by_group: BTreeMap<String, (Id, Mode)>,
    /// The layout qualifiers that are no modes by themselves, such as `local_size_x`.
    layouts: BTreeMap<String, (Id, String)>,
}

impl DeclaredModes {
    /// The mode in the group of this one.
    pub fn like(&self, mode: M) -> Option<&Mode> {
        self.by_group.get(&group_of(mode, &[])).map(|(_, mode)| mode)
    }

    /// The source and the value of a layout qualifier that is a number.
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
        let other = &files.of(*first).name;
        Err(files.error(source, format!("its {name} is {value}, but that of {other} is {earlier}")))
    }

    pub fn add_mode(
        &mut self,
        program: &mut Program,
        files: &Files,
        source: Id,
        mode: &Mode,
    ) -> Result<()> {
        // A mode that a file has only by default gives way to a declared one.
        let group = group_of(mode.mode, &mode.literals);
        let (first, earlier) = match self.by_group.get(&group) {
            Some(_) if mode.is_default => return Ok(()),
            Some((first, earlier)) if !earlier.is_default => (*first, earlier),
            _ => {
                self.by_group.insert(group, (source, mode.clone()));
                return Ok(());
            }
        };
        let [first_ids, ids] = [first, source].map(|side| operand_ids(program, side));
        if earlier == mode && unify(program, first_ids, ids, Rules::Spirv) {
            return Ok(());
        }

        let [new, old] = [mode, earlier].map(spell);
        let other = &files.of(first).name;
        Err(files
            .error(source, format!("its {group} is `{new}`, which contradicts `{old}` in {other}")))
    }
}

/// A mode as assembly text has it.
fn spell(mode: &Mode) -> String {
    mode.literals.iter().fold(mode.mode.to_string(), |text, number| format!("{text} {number}"))
}
