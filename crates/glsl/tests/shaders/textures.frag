// vulkan1.0
#version 450
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform texture2DArray layers;
layout(binding = 1) uniform sampler filter_;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform isampler2DMS samples;
layout(binding = 4) uniform sampler2D flat_;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 colour;
void main() {
    colour = textureOffset(sampler2DArray(layers, filter_), at.xyz, ivec2(1, -1), 0.5);
    colour += textureProj(shadow, at) + textureGather(shadow, at.xy, at.z);
    colour += textureGrad(flat_, at.xy, at.zz, at.ww) + texelFetch(samples, textureSize(samples), 2);
    if (sparseTexelsResidentARB(sparseTextureLodARB(flat_, at.xy, 1.0, colour))) colour.xy = textureQueryLod(flat_, at.xy);
}
