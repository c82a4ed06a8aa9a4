//! The debug type of each type of the module.

use rustc_hash::FxHashMap;
use spirant_spirv::{
    Id, Instruction, NonSemanticShaderDebugInfo100 as Debug,
    NonSemanticShaderDebugInfo100DebugBaseTypeAttributeEncoding as Encoding,
    NonSemanticShaderDebugInfo100DebugCompositeType as Tag, Op, StorageClass,
};
use spirant_syntax::Span;

use super::Mark;
use super::describe::{Describer, Flags};

/// What `OpName` and `OpMemberName` say, the first with no index.
type Names = FxHashMap<(Id, Option<u32>), String>;

/// Where each member of each structure is declared.
type MemberSpans = FxHashMap<Id, Vec<Span>>;

impl Describer<'_> {
    /// Types are defined before their uses, so one pass describes them without recursion.
    pub(super) fn describe_types(&mut self, count: usize) {
        let mut spans = MemberSpans::default();
        for mark in self.module.instructions().take(count).filter_map(Mark::read) {
            if let Some(subject) = mark.subject {
                spans.entry(subject).or_default().push(mark.span);
            }
        }

        let mut names = Names::default();
        for instruction in self.module.instructions().take(count) {
            match (instruction.op(), instruction.result_id()) {
                (Op::Name, _) => {
                    drop(names.insert((instruction.id(1), None), instruction.string(2)))
                }
                (Op::MemberName, _) => {
                    drop(names.insert(
                        (instruction.id(1), Some(instruction.word(2))),
                        instruction.string(3),
                    ))
                }
                (op, Some(id))
                    if instruction.result_type().is_none()
                        && !matches!(op, Op::String | Op::ExtInstImport) =>
                {
                    let described = self.describe_type(instruction, &names, &spans);
                    self.types.extend(described.map(|described| (id, described)));
                }
                _ => {}
            }
        }
    }

    /// The debug type of a value, or of what a variable holds.
    pub(super) fn debug_type(&mut self, ty: Id) -> Id {
        // Only a reference that is declared ahead of its block has not been seen.
        self.types
            .get(&ty)
            .copied()
            .unwrap_or_else(|| self.basic("reference", 64, Encoding::Unsigned))
    }

    fn describe_type(
        &mut self,
        ty: Instruction<'_>,
        names: &Names,
        spans: &MemberSpans,
    ) -> Option<Id> {
        let none = self.number(0);
        Some(match ty.op() {
            Op::TypeVoid => ty.id(1),
            Op::TypeFunction => return None,
            Op::TypeBool => self.basic("bool", 32, Encoding::Boolean),
            Op::TypeInt if ty.word(3) == 0 => {
                self.basic(&sized("uint", ty.word(2)), ty.word(2), Encoding::Unsigned)
            }
            Op::TypeInt => self.basic(&sized("int", ty.word(2)), ty.word(2), Encoding::Signed),
            Op::TypeFloat if ty.words().len() > 3 => {
                self.opaque(&format!("float of {} bits", ty.word(2)))
            }
            Op::TypeFloat if ty.word(2) == 64 => self.basic("double", 64, Encoding::Float),
            Op::TypeFloat => self.basic(&sized("float", ty.word(2)), ty.word(2), Encoding::Float),
            Op::TypeVector => {
                let component = self.debug_type(ty.id(2));
                let count = self.number(ty.word(3));
                let is_basic = self
                    .module
                    .def(ty.id(2))
                    .is_some_and(|def| def.op() != Op::TypeFloat || def.words().len() == 3);
                let kind = if is_basic && ty.word(3) <= 4 {
                    Debug::DebugTypeVector
                } else {
                    Debug::DebugTypeArray
                };
                self.global(kind, &[component, count])
            }
            Op::TypeMatrix => {
                let operands = [self.debug_type(ty.id(2)), self.number(ty.word(3)), self.truth()];
                self.global(Debug::DebugTypeMatrix, &operands)
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeVectorIdEXT => {
                let length = ty.words().get(3).and_then(|&length| self.module.def(Id(length)));
                let length =
                    length.filter(|length| matches!(length.op(), Op::Constant | Op::SpecConstant));
                let operands = [
                    self.debug_type(ty.id(2)),
                    self.number(length.map_or(0, |length| length.word(3))),
                ];
                self.global(Debug::DebugTypeArray, &operands)
            }
            Op::TypePointer if StorageClass(ty.word(2)) == StorageClass::PhysicalStorageBuffer => {
                let operands = [self.debug_type(ty.id(3)), self.number(ty.word(2)), none];
                self.global(Debug::DebugTypePointer, &operands)
            }
            Op::TypePointer => self.debug_type(ty.id(3)),
            Op::TypeStruct => {
                self.structure(ty, names, spans.get(&ty.id(1)).map_or(&[], Vec::as_slice))
            }
            Op::TypeImage => {
                self.opaque(&image_name(ty, if ty.word(7) == 2 { "image" } else { "texture" }))
            }
            Op::TypeSampledImage => self.opaque(&image_name(self.module.def(ty.id(2))?, "sampler")),
            Op::TypeSampler => self.opaque("sampler"),
            other => self.opaque(other.to_string().trim_start_matches("OpType")),
        })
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

    fn structure(&mut self, ty: Instruction<'_>, names: &Names, spans: &[Span]) -> Id {
        let name = |member| names.get(&(ty.id(1), member)).map_or("", String::as_str);
        let span = |member: u32| spans.get(member as usize).copied().unwrap_or(Span::NONE);
        let none = self.number(0);
        let public = self.flags(Flags::FlagIsPublic);

        let mut members = Vec::new();
        for (&member_type, index) in ty.words()[2..].iter().zip(0..) {
            let member_name = self.string(name(Some(index)));
            let described = self.debug_type(Id(member_type));
            let [source, line, column] = self.at_span(span(index));
            let operands = [member_name, described, source, line, column, none, none, public];
            members.push(self.global(Debug::DebugTypeMember, &operands));
        }

        // A block that gathers plain uniforms has no braces.
        let own_span = self.files.session.sources.name_before_brace(span(0)).unwrap_or(span(0));
        self.composite(name(None), name(None), own_span, none, &members)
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

fn image_name(image: Instruction<'_>, kind: &str) -> String {
    let shape = ["1D", "2D", "3D", "Cube", "2DRect", "Buffer"].get(image.word(3) as usize);
    let part = |index, text| if image.word(index) == 1 { text } else { "" };
    shape.map_or("attachment".into(), |shape| {
        [kind, shape, part(6, "MS"), part(5, "Array"), part(4, "Shadow")].concat()
    })
}
