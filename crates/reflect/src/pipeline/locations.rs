//! Matches the outputs of each stage with the inputs of the next, and lists vertex attributes.

use std::collections::BTreeMap;

use spirant_spirv::{ExecutionModel as Model, Version};

use super::{Pipeline, PipelineError, Seen, StageFlags, VertexAttribute, VertexFormat};
use crate::interface::{Variable, VariableKind as Kind};
use crate::types::{Base, Length, Member, Scalar, Type};

/// In the order in which they run.
pub(super) const GRAPHICS_STAGES: [Model; 7] = [
    Model::Vertex,
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
    Model::TaskEXT,
    Model::MeshEXT,
    Model::Fragment,
];

/// The stages that can pass variables directly to each other.
const NEIGHBOURS: [(Model, Model); 8] = [
    (Model::Vertex, Model::TessellationControl),
    (Model::Vertex, Model::Geometry),
    (Model::Vertex, Model::Fragment),
    (Model::TessellationControl, Model::TessellationEvaluation),
    (Model::TessellationEvaluation, Model::Geometry),
    (Model::TessellationEvaluation, Model::Fragment),
    (Model::Geometry, Model::Fragment),
    (Model::MeshEXT, Model::Fragment),
];

/// The most elements, members and columns that the inputs or the outputs of a stage may have.
const MAX_PARTS: u64 = 1 << 17;

/// A scalar or a vector within an input or an output.
#[derive(Clone, Copy)]
struct Slot<'a> {
    seen: Seen<'a>,
    scalar: Scalar,
    count: u32,
}

/// By location and first component.
type Slots<'a> = BTreeMap<(u32, u32), Slot<'a>>;

/// Each input that is used needs an output of its type (Vulkan, Interface Matching).
pub(super) fn check(pipeline: &Pipeline, variables: &[Seen<'_>]) -> Result<(), PipelineError> {
    let find = |model| {
        let stage = pipeline.stages.iter().find(|stage| stage.flag() == StageFlags::of(model))?;
        Some((model, &pipeline.modules[stage.module]))
    };
    let order: Vec<_> = GRAPHICS_STAGES.into_iter().filter_map(find).collect();

    for &[(before, writer), (after, reader)] in order.array_windows() {
        if !NEIGHBOURS.contains(&(before, after)) {
            continue;
        }
        let outputs = slots(variables, before, Kind::Output)?;
        for (place, input) in slots(variables, after, Kind::Input)? {
            let written = match outputs.get(&place) {
                Some(output) if output.serves(&input) => continue,
                Some(output) => output.describe("output"),
                None if input.seen.is_used() => "no output there".into(),
                None => continue,
            };
            let subject = match place {
                (location, 0) => format!("location {location}"),
                (location, component) => format!("location {location}, component {component}"),
            };
            let sides = [(writer, written), (reader, input.describe("input"))];
            return Err(PipelineError::disagreement(&subject, sides));
        }
    }
    Ok(())
}

impl Slot<'_> {
    fn serves(&self, input: &Slot<'_>) -> bool {
        // SPIR-V 1.6 needs Vulkan 1.3, whose `maintenance4` lets an input drop components.
        let may_be_wider = input.seen.module.reflection.version >= Version::V1_6.0;
        self.scalar == input.scalar
            && (self.count == input.count || (may_be_wider && self.count > input.count))
            && self.seen.variable.is_patch == input.seen.variable.is_patch
    }

    /// Such as ``the output `vec3 normal` ``, or `` `vec2` within the input `Data data` ``.
    fn describe(&self, direction: &str) -> String {
        let Slot { seen, scalar, count } = *self;
        let patch = if seen.variable.is_patch { "patch " } else { "" };
        let whole = format!("the {patch}{direction} {}", seen.quoted());
        let own = if count == 1 { Base::Scalar(scalar) } else { Base::Vector { scalar, count } };
        if seen.variable.ty.base == own { whole } else { format!("`{own}` within {whole}") }
    }
}

pub(super) fn vertex_attributes(
    variables: &[Seen<'_>],
) -> Result<Vec<VertexAttribute>, PipelineError> {
    let mut attributes: Vec<VertexAttribute> = Vec::new();
    for ((location, component), slot) in slots(variables, Model::Vertex, Kind::Input)? {
        // A component is 32 bits. Variables that share a location come from one attribute.
        let before = if slot.scalar.size() == 8 { component / 2 } else { component };
        let format = VertexFormat::new(slot.scalar, before.saturating_add(slot.count));
        let format = format.ok_or_else(|| {
            let cause = format!("no vertex format holds the input {}", slot.seen.quoted());
            PipelineError::alone(slot.seen.module, &cause)
        })?;

        let declaration = slot.seen.declaration;
        match attributes.last_mut() {
            Some(last) if last.location == location => last.format = format,
            _ => attributes.push(VertexAttribute { location, format, declaration }),
        }
    }
    Ok(attributes)
}

/// A type that is yet to be given locations.
#[derive(Clone, Copy)]
struct Part<'a> {
    base: Base,
    /// How many of it follow each other.
    copies: u64,
    /// The member that it is, which may have a location of its own.
    member: Option<&'a Member>,
}

impl<'a> Part<'a> {
    fn new(ty: &Type, lengths: &[Length], member: Option<&'a Member>) -> Part<'a> {
        let length = |length: &Length| u64::from(length.value().unwrap_or(0));
        let copies = lengths.iter().map(length).fold(1, u64::saturating_mul);
        let base = if ty.is_pointer { Base::Scalar(Scalar::U64) } else { ty.base };
        Part { base, copies, member }
    }
}

/// The inputs or the outputs of a stage, by the rules of Vulkan, Location Assignment.
fn slots<'a>(variables: &[Seen<'a>], stage: Model, kind: Kind) -> Result<Slots<'a>, PipelineError> {
    let mut slots = Slots::new();
    let mut parts = 0_u64;
    let own = |seen: &&Seen<'_>| seen.variable.kind == kind && seen.stages.contains(stage);

    for &seen in variables.iter().filter(own) {
        let Seen { variable, module, .. } = seen;
        let lengths = &variable.ty.array[..];
        let lengths = lengths.get(usize::from(is_arrayed(variable, stage))..).unwrap_or_default();
        let mut pending = vec![Part::new(&variable.ty, lengths, None)];
        let mut location = variable.location;

        while let Some(part) = pending.pop().filter(|_| parts <= MAX_PARTS) {
            parts += 1;
            location = part.member.and_then(|member| member.location).or(location);
            let component = part.member.map_or(variable.component, |member| member.component);
            let (scalar, count, copies) = match part.base {
                Base::Scalar(scalar) => (scalar, 1, part.copies),
                Base::Vector { scalar, count } => (scalar, count, part.copies),
                Base::Matrix { scalar, columns, rows } => {
                    (scalar, rows, part.copies.saturating_mul(columns.into()))
                }
                Base::Structure(id) if part.copies > 0 => {
                    let members = module.reflection.structures.get(&id).map(|own| &own.members);
                    let members = members.map_or(&[][..], Vec::as_slice).iter().rev();
                    parts += members.len() as u64;
                    pending.push(Part { copies: part.copies - 1, member: None, ..part });
                    pending.extend(members.map(|own| Part::new(&own.ty, &own.ty.array, Some(own))));
                    continue;
                }
                _ => continue,
            };

            // A built-in has no location. More than 16 bytes take two.
            let Some(next) = &mut location else { continue };
            let step = if count.saturating_mul(scalar.size()) > 16 { 2 } else { 1 };
            parts = parts.saturating_add(copies).min(2 * MAX_PARTS);
            for _ in 0..copies.min(MAX_PARTS) {
                slots.insert((*next, component.unwrap_or(0)), Slot { seen, scalar, count });
                *next = next.saturating_add(step);
            }
        }

        if parts > MAX_PARTS {
            let name = kind.name();
            let cause = format!("its {name}s have more parts than the limit of {MAX_PARTS}");
            return Err(PipelineError::alone(module, &cause));
        }
    }
    Ok(slots)
}

/// Whether the outermost array counts vertices or primitives, and so takes no locations.
fn is_arrayed(variable: &Variable, stage: Model) -> bool {
    match (stage, variable.kind) {
        (Model::TessellationControl, _) | (Model::TessellationEvaluation, Kind::Input) => {
            !variable.is_patch
        }
        (Model::Geometry, Kind::Input) | (Model::MeshEXT, Kind::Output) => true,
        _ => variable.is_per_vertex,
    }
}
