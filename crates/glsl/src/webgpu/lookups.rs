//! The lookups and queries of images that WebGPU lacks.

use spirant_analysis::{Image, Type};
use spirant_spirv::{Id, ImageOperands, Instruction, Op};

use super::features::is_float;
use super::rules::Finder;

impl Finder<'_> {
    fn image_of(&self, value: Id) -> Option<Image> {
        match self.type_of(value) {
            Type::SampledImage { image } => self.ty(image).image(),
            other => other.image(),
        }
    }

    /// naga gives only the width and the height of an image with layers.
    pub(super) fn reads_layer_count(&self, user: Instruction<'_>) -> bool {
        let is_size_with_layers = |&id: &Id| {
            let is_size = |own: &Instruction<'_>| {
                matches!(own.op(), Op::ImageQuerySize | Op::ImageQuerySizeLod)
            };
            let query =
                self.module.def(id).filter(is_size).filter(|own| own.index() != user.index());
            query.and_then(|own| self.image_of(own.id(3))).is_some_and(|image| image.arrayed == 1)
        };
        let lanes = match user.op() {
            Op::CompositeExtract => &user.words()[4..],
            Op::VectorShuffle => &user.words()[5..],
            _ => &[2],
        };
        lanes.iter().any(|&lane| lane >= 2) && self.ids(user).iter().any(is_size_with_layers)
    }

    pub(super) fn of_lookup(&self, lookup: Instruction<'_>, name: &str) -> Option<&'static str> {
        use ImageOperands as Operands;
        let image = self.image_of(lookup.id(3))?;
        let is_sampling = name.starts_with("OpImageSample");
        if !is_sampling && !name.ends_with("Gather") {
            return None;
        }
        let compares = name.contains("Dref");
        let position = if compares || !is_sampling { 6 } else { 5 };
        let has = |operands: Operands| lookup.word(position) & operands.0 != 0;

        let is_specialized = |word: usize| {
            let op = self.module.def(lookup.id(word)).map(Instruction::op);
            matches!(op, Some(Op::SpecConstant | Op::SpecConstantOp | Op::SpecConstantComposite))
        };
        let has_specialized_offset =
            has(Operands::ConstOffset) && is_specialized(lookup.words().len() - 1);

        if is_sampling && !is_float(self.ty(image.sampled_type)) {
            Some("sampling of integer textures, which `texelFetch` can read")
        } else if has(Operands::Offset) || has(Operands::ConstOffsets) || has_specialized_offset {
            Some("texel offsets that are not one constant")
        } else if lookup.op() == Op::ImageGather && is_specialized(5) {
            Some("gathering of a specialized component")
        } else if has(Operands::MinLod) {
            Some("a clamp on the level of detail")
        } else if compares
            && (has(Operands::Bias)
                || has(Operands::Grad)
                || has(Operands::Lod) && self.constant(lookup.id(position + 1)) != Some(0))
        {
            Some("depth comparisons with a bias, gradients or a level other than 0")
        } else {
            None
        }
    }
}
