//! The numbers that OpenGL gives to types, such as `GL_FLOAT_VEC2`.

const CODES: &str = "\
    float:1406 vec2:8b50 vec3:8b51 vec4:8b52 int:1404 ivec2:8b53 ivec3:8b54 ivec4:8b55 uint:1405 uvec2:8dc6 \
    uvec3:8dc7 uvec4:8dc8 bool:8b56 bvec2:8b57 bvec3:8b58 bvec4:8b59 double:140a dvec2:8ffc dvec3:8ffd dvec4:8ffe \
    int64_t:140e i64vec2:8fe9 i64vec3:8fea i64vec4:8feb uint64_t:140f u64vec2:8ff5 u64vec3:8ff6 u64vec4:8ff7 \
    float16_t:8ff8 f16vec2:8ff9 f16vec3:8ffa f16vec4:8ffb mat2:8b5a mat2x3:8b65 mat2x4:8b66 mat3x2:8b67 mat3:8b5b \
    mat3x4:8b68 mat4x2:8b69 mat4x3:8b6a mat4:8b5c dmat2:8f46 dmat2x3:8f49 dmat2x4:8f4a dmat3x2:8f4b dmat3:8f47 \
    dmat3x4:8f4c dmat4x2:8f4d dmat4x3:8f4e dmat4:8f48 f16mat2:91c5 f16mat2x3:91c8 f16mat2x4:91c9 f16mat3x2:91ca \
    f16mat3:91c6 f16mat3x4:91cb f16mat4x2:91cc f16mat4x3:91cd f16mat4:91c7 sampler1D:8b5d sampler2D:8b5e \
    sampler3D:8b5f samplerCube:8b60 sampler2DRect:8b63 samplerBuffer:8dc2 sampler1DArray:8dc0 sampler2DArray:8dc1 \
    samplerCubeArray:900c sampler2DMS:9108 sampler2DMSArray:910b image1D:904c image2D:904d image3D:904e \
    imageCube:9050 image2DRect:904f imageBuffer:9051 image1DArray:9052 image2DArray:9053 imageCubeArray:9054 \
    image2DMS:9055 image2DMSArray:9056 isampler1D:8dc9 isampler2D:8dca isampler3D:8dcb isamplerCube:8dcc \
    isampler2DRect:8dcd isamplerBuffer:8dd0 isampler1DArray:8dce isampler2DArray:8dcf isamplerCubeArray:900e \
    isampler2DMS:9109 isampler2DMSArray:910c iimage1D:9057 iimage2D:9058 iimage3D:9059 iimageCube:905b \
    iimage2DRect:905a iimageBuffer:905c iimage1DArray:905d iimage2DArray:905e iimageCubeArray:905f iimage2DMS:9060 \
    iimage2DMSArray:9061 usampler1D:8dd1 usampler2D:8dd2 usampler3D:8dd3 usamplerCube:8dd4 usampler2DRect:8dd5 \
    usamplerBuffer:8dd8 usampler1DArray:8dd6 usampler2DArray:8dd7 usamplerCubeArray:900f usampler2DMS:910a \
    usampler2DMSArray:910d uimage1D:9062 uimage2D:9063 uimage3D:9064 uimageCube:9066 uimage2DRect:9065 \
    uimageBuffer:9067 uimage1DArray:9068 uimage2DArray:9069 uimageCubeArray:906a uimage2DMS:906b \
    uimage2DMSArray:906c sampler1DShadow:8b61 sampler2DShadow:8b62 samplerCubeShadow:8dc5 sampler2DRectShadow:8b64 \
    sampler1DArrayShadow:8dc3 sampler2DArrayShadow:8dc4 samplerCubeArrayShadow:900d atomic_uint:92db";

/// The number in hexadecimal for a type as a shader spells it. A texture has that of its sampler.
pub fn of(name: &str) -> &'static str {
    let name = name.replace("texture", "sampler");
    CODES.split(' ').find_map(|row| row.strip_prefix(&name)?.strip_prefix(':')).unwrap_or("0")
}
