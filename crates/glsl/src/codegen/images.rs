//! Sampling, fetching, reading, writing and querying images. The roles of a row's parameters drive
//! it all.

use super::place::Place;
use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Decoration, Id, ImageOperands, Literal, Op, Version, With};
use spirant_syntax::Stage;

use super::builtins::Call;
use super::special_types::in_image;
use super::{Generator, Ids};
use crate::builtins::{FunctionRow, Hook, Mode, Operand, Role};
use crate::gather::Gather;
use crate::ir::*;

/// By whether the level is explicit, there is a depth reference, and the coordinate is projective.
const SAMPLE: [Op; 8] = [
    Op::ImageSampleImplicitLod,
    Op::ImageSampleExplicitLod,
    Op::ImageSampleDrefImplicitLod,
    Op::ImageSampleDrefExplicitLod,
    Op::ImageSampleProjImplicitLod,
    Op::ImageSampleProjExplicitLod,
    Op::ImageSampleProjDrefImplicitLod,
    Op::ImageSampleProjDrefExplicitLod,
];
const SPARSE_SAMPLE: [Op; 4] = [
    Op::ImageSparseSampleImplicitLod,
    Op::ImageSparseSampleExplicitLod,
    Op::ImageSparseSampleDrefImplicitLod,
    Op::ImageSparseSampleDrefExplicitLod,
];

impl Generator<'_> {
    /// The image operand of a call, without its sampler unless `keeps_sampler`, and its type and
    /// memory qualifiers.
    fn image_argument(&mut self, call: &mut Call<'_>, keeps_sampler: bool) -> (Id, Type, Flags) {
        if call.given(0).is_none() {
            // A storage image is passed as a place, since its qualifiers matter.
            let place = call.place(0);
            return (self.plain(|this| this.load(place)), place.ty, place.flags);
        }

        let Expr { ty, is_nonuniform, .. } = self.program[call.arguments[0]];
        let flags = self
            .program
            .root(call.arguments[0])
            .map_or(Flags::NONE, |root| self.program[root].qualifiers.flags);
        let Some(image) = ty.as_image().filter(|&image| self.is_combined(image) && !keeps_sampler)
        else {
            return (call.operand(0), ty, flags);
        };

        let texture = Type::image(ty.scalar(), Image { kind: ImageKind::Texture, ..image });
        let id = self.plain(|this| this.typed(Op::Image, texture, &[call.operand(0)]));
        if is_nonuniform {
            self.module.mark_nonuniform(id);
        }
        (id, ty, flags)
    }

    /// Converts the arguments that are 16-bit floats.
    fn widen_halves(&mut self, call: &mut Call<'_>) {
        for index in 1..call.values.len() {
            let ty = self.argument_type(call, index);
            if let Some(value) = call.given(index).filter(|_| in_image(ty) != ty) {
                call.values[index] = Some(self.convert(value, ty, in_image(ty)));
            }
        }
    }

    /// The coordinate, and the depth reference if there is one.
    fn coordinates(&mut self, call: &Call<'_>, shape: ImageShape) -> (Id, Option<Id>) {
        let projective = call.find(Role::Proj).or(call.find(Role::Proj4));
        let Some(index) = projective.or(call.find(Role::Coord)).or(call.find(Role::Icoord)) else {
            return (self.own_pixel(), None);
        };

        let mut coordinate = call.operand(index);
        let ty = in_image(self.argument_type(call, index));
        let last = ty.rows() - 1;

        // GLSL §8.9: without an argument of its own, the reference is a component of the
        // coordinate.
        let packed = (shape.is_shadow() && call.find(Role::Compare).is_none())
            .then(|| if projective.is_some() { 2 } else { last });
        let reference = call.value(Role::Compare).or_else(|| {
            packed.map(|component| self.extract(coordinate, ty.component(), &[component]))
        });

        // The divisor must follow the coordinate directly.
        if projective.is_some() && last != shape.axes() {
            let divisor = self.extract(coordinate, ty.component(), &[last]);
            let type_id = self.ty(ty);
            let position = [Literal(shape.axes())];
            let operands = [divisor, coordinate];
            coordinate = self
                .plain(|this| this.emit_with(Op::CompositeInsert, type_id, &operands, &position));
        }
        (coordinate, reference)
    }

    fn image_operands(&mut self, call: &Call<'_>, ty: Type, flags: Flags) -> With<ImageOperands> {
        let sampled = ty.scalar();
        let mut operands = With::from(ImageOperands::None);
        for (index, parameter) in call.row.parameters.get().iter().enumerate() {
            let (Some(role), Some(value)) = (parameter.role(), call.given(index)) else { continue };
            let is_constant = self.program[call.arguments[index]].constness != Constness::Runtime;
            operands |= match role {
                Role::Bias => ImageOperands::bias(value),
                Role::Lod | Role::Level => ImageOperands::lod(value),
                Role::Dx => ImageOperands::grad(value, call.operand(index + 1)),
                Role::Offset if is_constant => ImageOperands::const_offset(value),
                Role::Offset => ImageOperands::offset(value),
                Role::Offsets if is_constant => ImageOperands::const_offsets(value),
                Role::Offsets => ImageOperands::offsets(value),
                Role::Sample => ImageOperands::sample(value),
                Role::Clamp => ImageOperands::min_lod(value),
                _ => continue,
            };
        }

        // GLSL §8.9: a stage that has no derivatives samples the base level.
        let has_derivatives =
            self.program.stage == Stage::Fragment || self.program.modes.has(Key::Derivatives);
        if matches!(call.row.hook, Hook::Sample | Hook::Footprint)
            && !has_derivatives
            && !operands.value().intersects(ImageOperands::Lod | ImageOperands::Grad)
        {
            // A rectangle has no levels to name, so it gets gradients of zero.
            operands |= if ty.as_image().is_some_and(|image| image.shape.has_levels()) {
                ImageOperands::lod(self.scalar(Type::FLOAT, 0))
            } else {
                let zero = self.filled(Type::vector(ScalarType::F32, 2), 0);
                ImageOperands::grad(zero, zero)
            };
        }

        let coherence = self.coherence(flags);
        if let Some(scope) = coherence.scope {
            operands |= if call.row.hook == Hook::Write {
                ImageOperands::make_texel_available(scope)
            } else {
                ImageOperands::make_texel_visible(scope)
            };
        }

        // From SPIR-V 1.4 on, an instruction can say how integer texels are extended. Those of 64
        // bits never are.
        let is_extended = self.module.version >= Version::V1_4
            && call.row.hook != Hook::Footprint
            && sampled.bits() < 64;
        let bits = [
            (coherence.is_nonprivate, ImageOperands::NonPrivateTexel),
            (coherence.is_volatile, ImageOperands::VolatileTexel),
            (
                flags.has(Flags::NONTEMPORAL) && self.module.version >= Version::V1_6,
                ImageOperands::Nontemporal,
            ),
            (is_extended && sampled.is_signed(), ImageOperands::SignExtend),
            (is_extended && sampled.is_unsigned(), ImageOperands::ZeroExtend),
        ];
        for (applies, bit) in bits {
            if applies {
                operands |= bit;
            }
        }
        self.module.needs.enumerant(operands.value());
        operands
    }

    pub(super) fn image_operation(&mut self, call: &mut Call<'_>) -> Option<Id> {
        let row = call.row;
        let hook = call.row.hook;
        let (handle, ty, flags) = self.image_argument(call, hook != Hook::Fetch);
        let image = ty.as_image()?;
        self.widen_halves(call);
        let (coordinate, reference) = self.coordinates(call, image.shape);
        let mask = self.image_operands(call, ty, flags);

        // A sparse function returns the residency, and has an output for the texel.
        let output = row.parameters.get().iter().position(|parameter| parameter.mode == Mode::Out);
        let is_sparse = usize::from(output.is_some());
        let mut ids = Ids::from_slice(&[handle, coordinate]);
        ids.extend(reference);
        if image.kind == ImageKind::Storage && image.format == 0 {
            self.module.needs.capability(if hook == Hook::Write {
                Capability::StorageImageWriteWithoutFormat
            } else {
                Capability::StorageImageReadWithoutFormat
            });
        }

        let op = match hook {
            Hook::Sample => {
                let is_explicit = mask.value().intersects(ImageOperands::Lod | ImageOperands::Grad);
                let index = usize::from(is_explicit)
                    + 2 * usize::from(reference.is_some())
                    + 4 * usize::from(call.find(Role::Coord).is_none());
                if output.is_some() { SPARSE_SAMPLE[index] } else { SAMPLE[index] }
            }
            Hook::Gather if reference.is_some() => {
                [Op::ImageDrefGather, Op::ImageSparseDrefGather][is_sparse]
            }
            Hook::Gather => {
                // GL_QCOM_image_processing3 adds a mode as a fourth operand, in its own
                // instruction.
                ids.push(call.value(Role::Component).unwrap_or_else(|| self.int(0)));
                if let [Operand::Constant(mode)] = *row.operands.get() {
                    ids.push(self.int(mode));
                }
                if ids.len() == 4 {
                    row.op(ty.scalar())
                } else {
                    [Op::ImageGather, Op::ImageSparseGather][is_sparse]
                }
            }
            Hook::Fetch => [Op::ImageFetch, Op::ImageSparseFetch][is_sparse],
            Hook::Read => [Op::ImageRead, Op::ImageSparseRead][is_sparse],
            Hook::Write => {
                self.function
                    .body
                    .begin(Op::ImageWrite)
                    .ids(&ids)
                    .put(call.value(Role::Texel))
                    .put(mask.non_empty());
                return None;
            }
            _ => {
                // The granularity and the choice of the coarse level stand before the output.
                ids.extend([call.operand(output? - 2), call.operand(output? - 1)]);
                Op::ImageSampleFootprintNV
            }
        };

        if let Some(output) = output {
            return Some(self.image_operation_with_output(call, op, &ids, mask, output));
        }
        let result_type = self.ty(in_image(call.ty));
        let id = self.module.id();
        self.function.body.begin(op).id(result_type).id(id).ids(&ids).put(mask.non_empty());
        self.apply_style(id, op);
        Some(self.convert(id, in_image(call.ty), call.ty))
    }

    /// An instruction whose result is a structure. Its first member is returned, and the others
    /// go to the argument at `output`.
    #[cold]
    fn image_operation_with_output(
        &mut self,
        call: &mut Call<'_>,
        op: Op,
        operands: &[Id],
        mask: With<ImageOperands>,
        output: usize,
    ) -> Id {
        let stored = self.argument_type(call, output);
        let sampled = self.argument_type(call, 0).scalar();
        self.module.needs.op(op);
        self.note_arithmetic(stored);
        let mut parts = vec![call.ty];
        match stored.as_struct() {
            Some(id) => parts.extend(self.program.types[id].members.iter().map(|member| member.ty)),
            None => parts.push(in_image(stored.with_scalar(sampled))),
        }

        let result_type = self.tuple(&parts);
        let id = self.module.id();
        self.function.body.begin(op).id(result_type).id(id).ids(operands).put(mask.non_empty());
        let values: Ids =
            parts.iter().zip(0..).map(|(&part, index)| self.extract(id, part, &[index])).gather();

        if stored.is_aggregate() {
            let footprint = self.composite(stored, &values[1..]);
            self.store_result(call, output, footprint, stored);
        } else {
            self.store_result(call, output, values[1], parts[1]);
        }
        values[0]
    }

    pub(super) fn image_query(&mut self, call: &mut Call<'_>) -> Id {
        let mut op = call.row.op(ScalarType::F32);
        let (handle, ty, _) = self.image_argument(call, op == Op::ImageQueryLod);
        self.widen_halves(call);
        let mut ids = Ids::from_elem(handle, 1);
        if ty.as_image().is_some_and(|image| image.kind == ImageKind::Subpass) {
            ids.push(self.own_pixel());
        }
        ids.extend((1..call.values.len()).filter_map(|index| call.given(index)));
        if op == Op::ImageQuerySize && ids.len() == 2 {
            op = Op::ImageQuerySizeLod;
        }

        self.module.needs.capability(if call.row.hook == Hook::Query {
            Capability::ImageQuery
        } else {
            Capability::FragmentMaskAMD
        });
        let result = self.typed(op, in_image(call.ty), &ids);
        self.convert(result, in_image(call.ty), call.ty)
    }

    /// The coordinate in a subpass input. Vulkan wants a plain constant, even where others are
    /// replicated.
    fn own_pixel(&mut self) -> Id {
        let zero = self.int(0);
        let ty = self.ty(Type::vector(ScalarType::I32, 2));
        self.module.intern(Op::ConstantComposite, Some(ty), &[zero, zero][..])
    }

    /// Weighted sampling and block matching need their textures and samplers decorated as such.
    pub(super) fn decorate_processed(
        &mut self,
        row: &FunctionRow,
        argument: usize,
        sources: &mut [Place],
    ) {
        let op = row.op(ScalarType::F32);
        let is_weighted = op == Op::ImageSampleWeightedQCOM;
        let is_window =
            matches!(op, Op::ImageBlockMatchWindowSADQCOM | Op::ImageBlockMatchWindowSSDQCOM);
        let texture = if is_weighted {
            Decoration::WeightTextureQCOM
        } else {
            Decoration::BlockMatchTextureQCOM
        };
        let rows = [
            (0, texture, !is_weighted || argument == 2),
            (sources.len() - 1, Decoration::BlockMatchSamplerQCOM, is_window),
        ];
        for (source, decoration, is_wanted) in rows {
            if is_wanted {
                let pointer = self.address(&mut sources[source]);
                self.module.needs.enumerant(decoration);
                self.module.decorate_once(pointer, decoration);
            }
        }
    }
}
