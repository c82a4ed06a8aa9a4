// vulkan1.3
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
layout(descriptor_heap) uniform sampler samplers[];
layout(buffer_type) buffer Tint { vec4 value; };
layout(heap_offset = 64) resourceheap Material { uint index; texture2D albedo; Tint tint; } material;
layout(location = 0) out vec4 color;

void main() {
    color = texture(sampler2D(material.albedo, samplers[material.index]), vec2(0)) * material.tint.value;
}
