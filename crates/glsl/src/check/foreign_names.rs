//! Names that people bring from C, HLSL, Shadertoy, early GLSL and the other API, and what GLSL has
//! for them.

use spirant_syntax::Stage;

use super::suggestions::Wanted::{self, Callee, Type, Value};
use crate::builtins::{Dialect, Meaning, Namespace};

/// Each with what takes the same arguments and gives the same.
const COUNTERPARTS: &[(&str, &str)] = &[
    ("gl_VertexID", "gl_VertexIndex"),
    ("gl_InstanceID", "gl_InstanceIndex"),
    ("gl_VertexIndex", "gl_VertexID"),
    ("gl_InstanceIndex", "gl_InstanceID"),
    ("gl_FragDepthEXT", "gl_FragDepth"),
    ("fragCoord", "gl_FragCoord.xy"),
    ("fabs", "abs"),
    ("fmin", "min"),
    ("fmax", "max"),
    ("atan2", "atan"),
    ("unsigned", "uint"),
    ("half", "float"),
    ("lerp", "mix"),
    ("frac", "fract"),
    ("rsqrt", "inversesqrt"),
    ("mad", "fma"),
    ("ddx", "dFdx"),
    ("ddy", "dFdy"),
    ("ddx_fine", "dFdxFine"),
    ("ddy_fine", "dFdyFine"),
    ("ddx_coarse", "dFdxCoarse"),
    ("ddy_coarse", "dFdyCoarse"),
    ("countbits", "bitCount"),
    ("reversebits", "bitfieldReverse"),
    ("firstbitlow", "findLSB"),
    ("firstbithigh", "findMSB"),
    ("tex2D", "texture"),
    ("tex3D", "texture"),
    ("texCUBE", "texture"),
];

/// Names that no one name can replace.
const ADVICE: &[(Wanted, &[&str], &str)] = &[
    (Callee, &["saturate"], "write `clamp(x, 0.0, 1.0)`"),
    (Callee, &["mul"], "multiply matrices and vectors with `*`"),
    (Callee, &["rcp"], "write `1.0 / x`"),
    (Callee, &["clip"], "write `if (x < 0.0) discard;`"),
    (Callee, &["log10"], "write `log(x) / log(10.0)`"),
    (Callee, &["fmod", "fmodf"], "write `mod(x, y)`, whose result has the sign of `y`"),
    (Callee, &["asint", "asuint"], "write `floatBitsToInt` or `floatBitsToUint`"),
    (Callee, &["asfloat"], "write `intBitsToFloat` or `uintBitsToFloat`"),
    (Value, &["M_PI", "PI"], "GLSL has no such constant; declare `const float PI = 3.14159265;`"),
    (Type, &["auto", "var", "let"], "GLSL infers no types; write the type of the value"),
    (Type, &["char", "short", "long", "size_t"], "the integers of GLSL are `int` and `uint`"),
    (
        Callee,
        &["rand", "random"],
        "GLSL has no random numbers; hash a coordinate, or read a noise texture",
    ),
    (
        Callee,
        &["printf"],
        "for Vulkan, GL_EXT_debug_printf has `debugPrintfEXT`; otherwise show the value as a color",
    ),
    (
        Value,
        &[
            "iTime",
            "iTimeDelta",
            "iFrame",
            "iResolution",
            "iMouse",
            "iDate",
            "iChannel0",
            "iChannel1",
            "iChannel2",
            "iChannel3",
        ],
        "Shadertoy declares this; declare it as a uniform, and set it from your application",
    ),
    (
        Value,
        &[
            "gl_ModelViewMatrix",
            "gl_ProjectionMatrix",
            "gl_ModelViewProjectionMatrix",
            "gl_NormalMatrix",
            "gl_TextureMatrix",
            "gl_LightSource",
            "gl_FrontMaterial",
            "gl_Fog",
        ],
        "the fixed state is gone; declare a uniform of your own, and set it from your application",
    ),
    (
        Value,
        &["gl_Vertex", "gl_Normal", "gl_Color", "gl_MultiTexCoord0", "gl_MultiTexCoord1"],
        "declare an input of your own, such as `layout(location = 0) in vec4 value;`",
    ),
    (
        Value,
        &["gl_TexCoord", "gl_FrontColor", "gl_BackColor", "gl_FogFragCoord"],
        "pass it on yourself, as an `out` of one stage and an `in` of the next",
    ),
    (Callee, &["ftransform"], "multiply the position by a matrix that you declare as a uniform"),
];

const OUTPUT_ADVICE: &str =
    "declare an output such as `layout(location = 0) out vec4 color;`, and write to that";

/// The name that does in GLSL what this one does elsewhere. It may not be available.
pub fn counterpart(name: &str) -> Option<String> {
    let listed = |name: &str| COUNTERPARTS.iter().find(|&&(foreign, _)| foreign == name);
    if let Some(&(_, own)) = listed(name) {
        return Some(own.into());
    }

    // C has `sqrtf` and `fabsf` for floats.
    if let Some(stem) = name.strip_suffix('f') {
        let rows = Namespace::Names.rows(stem);
        let is_function = rows.iter().any(|row| matches!(row.meaning, Meaning::Function(_)));
        return if is_function { Some(stem.into()) } else { Some(listed(stem)?.1.into()) };
    }
    hlsl_type(name).or_else(|| texture_function(name))
}

/// `float3` or `float4x4`. Whether another matrix is to be transposed depends on the program.
fn hlsl_type(name: &str) -> Option<String> {
    let scalars =
        [("float", ""), ("half", ""), ("double", "d"), ("int", "i"), ("uint", "u"), ("bool", "b")];
    scalars.into_iter().find_map(|(scalar, prefix)| match name.strip_prefix(scalar)? {
        size @ ("2" | "3" | "4") => Some(format!("{prefix}vec{size}")),
        size @ ("2x2" | "3x3" | "4x4") => Some(format!("{prefix}mat{}", &size[..1])),
        _ => None,
    })
}

/// GLSL 1.30 took the shape out of names such as `texture2DLodEXT`.
fn texture_function(name: &str) -> Option<String> {
    let shaped = name.strip_prefix("texture")?;
    let shapes = ["1DArray", "2DArray", "2DRect", "1D", "2D", "3D", "Cube"];
    let rest = shapes.into_iter().find_map(|shape| shaped.strip_prefix(shape))?;
    let rest = rest.strip_suffix("EXT").or(rest.strip_suffix("ARB")).unwrap_or(rest);
    Some(format!("texture{rest}"))
}

/// What to do in place of using a name that this shader does not have.
pub fn advice_on(name: &str, wanted: Wanted, dialect: &Dialect) -> Option<&'static str> {
    match (name, dialect.stage) {
        ("gl_FragColor" | "gl_FragData", Stage::Fragment) => Some(OUTPUT_ADVICE),
        ("gl_Position", Stage::Fragment) => Some(
            "a fragment has `gl_FragCoord`, in pixels; pass any other position as an `out` and an \
             `in`",
        ),
        ("shadow1D" | "shadow2D", _) if dialect.version.at_least(130, 300) => {
            Some("write `texture`, which gives a `float` for a shadow sampler")
        }
        _ => {
            let row =
                ADVICE.iter().find(|&&(kind, names, _)| kind == wanted && names.contains(&name));
            row.map(|&(_, _, advice)| advice)
        }
    }
}
