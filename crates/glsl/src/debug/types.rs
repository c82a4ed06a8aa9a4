//! The debug type of each type of the module.

use rustc_hash::FxHashMap;
use spirant_analysis::{Constant, DebugNames, Image, Type};
use spirant_spirv::{
    Dim, Id, NonSemanticShaderDebugInfo100 as Debug,
    NonSemanticShaderDebugInfo100DebugBaseTypeAttributeEncoding as Encoding,
    NonSemanticShaderDebugInfo100DebugCompositeType as Tag, NumberKind, NumberType, Op,
    StorageClass,
};
use spirant_syntax::Span;

use super::describe::{Describer, Flags};
use super::marks::Mark;

/// Where each member of each structure is declared.
type MemberSpans = FxHashMap<Id, Vec<Span>>;

impl Describer<'_> {
    /// Types are defined before their uses, so one pass describes them without recursion.
    pub(super) fn describe_types(&mut self, marks: &[Mark]) {
        let mut spans = MemberSpans::default();
        for mark in marks {
            if let Some(subject) = mark.subject {
                spans.entry(subject).or_default().push(mark.span);
            }
        }

        let names = DebugNames::read(self.module);
        for instruction in self.module.declarations() {
            let is_type = instruction.result_type().is_none()
                && !matches!(instruction.op(), Op::String | Op::ExtInstImport);
            if is_type
                && let Some(id) = instruction.result_id()
                && let Some(described) = self.describe_type(id, &names, &spans)
            {
                self.types.set((id.0, 0), described.0);
            }
        }
    }

    /// The debug type of a value, or of what a variable holds.
    pub(super) fn debug_type(&mut self, ty: Id) -> Id {
        // Only a reference that is declared ahead of its block has not been seen.
        self.types
            .get((ty.0, 0))
            .map(Id)
            .unwrap_or_else(|| self.basic("reference", 64, Encoding::Unsigned))
    }

    fn describe_type(&mut self, id: Id, names: &DebugNames<'_>, spans: &MemberSpans) -> Option<Id> {
        let none = self.number(0);
        Some(match Type::named(self.module, id) {
            Type::Void => id,
            Type::Function { .. } => return None,
            Type::Bool => self.basic("bool", 32, Encoding::Boolean),
            Type::Number(number) => self.number_type(id, number),
            Type::Vector { component, count } => {
                // A debugger's vector has at most four components, of a type that it knows.
                let is_basic = Type::named(self.module, component).float_encoding().is_none();
                let kind = if is_basic && count <= 4 {
                    Debug::DebugTypeVector
                } else {
                    Debug::DebugTypeArray
                };
                let operands = [self.debug_type(component), self.number(count)];
                self.global(kind, &operands)
            }
            Type::Matrix { column, count } => {
                let operands = [self.debug_type(column), self.number(count), self.truth()];
                self.global(Debug::DebugTypeMatrix, &operands)
            }
            Type::Array { element, length }
            | Type::VectorId { component: element, count: length } => {
                // A specialized length counts as its default, and a computed one as unknown.
                let constant = self.module.def(length).and_then(Constant::declared_by);
                let length = match constant {
                    Some(Constant::Number(length)) => length as u32,
                    _ => 0,
                };
                self.array(element, length)
            }
            Type::RuntimeArray { element } => self.array(element, 0),
            Type::Pointer { class: class @ StorageClass::PhysicalStorageBuffer, pointee } => {
                let operands = [self.debug_type(pointee), self.number(class.0), none];
                self.global(Debug::DebugTypePointer, &operands)
            }
            Type::Pointer { pointee, .. } => self.debug_type(pointee),
            Type::Struct { members } => {
                self.structure(id, members, names, spans.get(&id).map_or(&[], Vec::as_slice))
            }
            Type::Image(image) => self
                .opaque(&image_name(image, if image.is_storage() { "image" } else { "texture" })),
            Type::SampledImage { image } => {
                self.opaque(&image_name(Type::named(self.module, image).image()?, "sampler"))
            }
            Type::Sampler => self.opaque("sampler"),
            _ => self.opaque(self.module.def(id)?.op().to_string().trim_start_matches("OpType")),
        })
    }

    fn number_type(&mut self, id: Id, NumberType { kind, width }: NumberType) -> Id {
        match kind {
            NumberKind::Unsigned => self.basic(&sized("uint", width), width, Encoding::Unsigned),
            NumberKind::Signed => self.basic(&sized("int", width), width, Encoding::Signed),
            _ if Type::named(self.module, id).float_encoding().is_some() => {
                self.opaque(&format!("float of {width} bits"))
            }
            _ if width == 64 => self.basic("double", width, Encoding::Float),
            _ => self.basic(&sized("float", width), width, Encoding::Float),
        }
    }

    fn array(&mut self, element: Id, length: u32) -> Id {
        let operands = [self.debug_type(element), self.number(length)];
        self.global(Debug::DebugTypeArray, &operands)
    }

    fn basic(&mut self, name: &str, bits: u32, encoding: Encoding) -> Id {
        let operands =
            [self.string(name), self.number(bits), self.number(encoding.0), self.number(0)];
        self.global(Debug::DebugTypeBasic, &operands)
    }

    fn opaque(&mut self, name: &str) -> Id {
        let size = self.global(Debug::DebugInfoNone, &[]);
        self.composite(name, &format!("@{name}"), Span::NONE, size, &[])
    }

    fn structure(
        &mut self,
        id: Id,
        member_types: &[u32],
        names: &DebugNames<'_>,
        spans: &[Span],
    ) -> Id {
        let span = |member: u32| spans.get(member as usize).copied().unwrap_or(Span::NONE);
        let none = self.number(0);
        let public = self.flags(Flags::FlagIsPublic);

        let mut members = Vec::new();
        for (&member_type, index) in member_types.iter().zip(0..) {
            let member_name = self.string(&names.of_member(id, index));
            let described = self.debug_type(Id(member_type));
            let [source, line, column] = self.at_span(span(index));
            let operands = [member_name, described, source, line, column, none, none, public];
            members.push(self.global(Debug::DebugTypeMember, &operands));
        }

        // A block that gathers plain uniforms has no braces.
        let own_span = self.files.session.sources.name_before_brace(span(0)).unwrap_or(span(0));
        let name = names.of(id);
        self.composite(&name, &name, own_span, none, &members)
    }

    fn composite(
        &mut self,
        name: &str,
        linkage_name: &str,
        span: Span,
        size: Id,
        members: &[Id],
    ) -> Id {
        let name = self.string(name);
        let tag = self.number(Tag::Structure.0);
        let [source, line, column] = self.at_span(span);
        let linkage_name = self.string(linkage_name);
        let public = self.flags(Flags::FlagIsPublic);
        let operands = [name, tag, source, line, column, self.unit, linkage_name, size, public];
        self.global(Debug::DebugTypeComposite, &[&operands, members].concat())
    }
}

fn sized(name: &str, bits: u32) -> String {
    if bits == 32 { name.into() } else { format!("{name}{bits}_t") }
}

fn image_name(image: Image, kind: &str) -> String {
    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        return "attachment".into();
    }
    let shadow = if image.depth == 1 { "Shadow" } else { "" };
    [kind, &image.glsl_suffix(), shadow].concat()
}
