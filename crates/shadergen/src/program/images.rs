//! Textures with separate samplers, and a storage image. Each starts as the input words, four to a
//! row.

use super::Generator;
use super::types::{Type, UINT};

/// The second texture has a byte in each channel. The first sampler repeats, and the second clamps.
pub const DECLARATIONS: &str = "layout(binding = 5, r32ui) uniform uimage2D canvas;
layout(binding = 6) uniform utexture2D textures[2];
layout(binding = 7) uniform sampler samplers[2];
vec2 centre(uvec2 texel) { return (vec2(texel & 7u) + 0.5) / 4.0; }
uvec4 gather(utexture2D image, sampler filtering, uvec2 texel) {
uvec4 sum = uvec4(0);
for (uint i = 0u; i <= (texel.x & 1u); i++)
    sum += textureLod(usampler2D(image, filtering), centre(texel + i), 0.0);
return sum;
}
";

const READS: [&str; 6] = [
    "textureLod(usampler2D(TEXTURE, SAMPLER), centre(TEXEL), 0.0)",
    "textureLodOffset(usampler2D(TEXTURE, SAMPLER), centre(TEXEL), 0.0, ivec2(1, -1))",
    "texelFetch(usampler2D(TEXTURE, SAMPLER), ivec2(TEXEL & 3u), 0)",
    "gather(TEXTURE, SAMPLER, TEXEL)",
    "imageLoad(canvas, ivec2(TEXEL & 1u))",
    "imageLoad(canvas, ivec2(TEXEL & 1u))",
];

const WRITES: [&str; 3] = [
    "imageStore(canvas, ivec2(TEXEL & 1u), uvec4(VALUE));\n",
    "digest += imageAtomicAdd(canvas, ivec2(TEXEL & 1u), VALUE);\n",
    "imageAtomicXor(canvas, ivec2(TEXEL & 3u), VALUE);\n",
];

impl Generator {
    /// An expression of the type `uvec4`.
    pub(super) fn image_read(&mut self, depth: u32) -> String {
        let texture = format!("textures[{}]", self.index(2, depth, &mut false));
        let sampler = format!("samplers[{}]", self.index(2, depth, &mut false));
        let texel = self.expression(&Type::Vector(UINT, 2), depth);
        self.random
            .pick(&READS)
            .replace("TEXTURE", &texture)
            .replace("SAMPLER", &sampler)
            .replace("TEXEL", &texel)
    }

    pub(super) fn image_statement(&mut self) -> String {
        let texel = self.expression(&Type::Vector(UINT, 2), 1);
        let value = self.expression(&Type::Vector(UINT, 1), 2);
        self.random.pick(&WRITES).replace("TEXEL", &texel).replace("VALUE", &value)
    }
}
