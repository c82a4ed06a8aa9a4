//! Types as data, from which a program can write the host's side.

use spirant_reflect::{Base, Scalar, reflect};
use spirant_spirv::Dim;

use crate::words;

/// The type of a variable whose type `%t` has this declaration.
fn base(declaration: &str) -> Base {
    let text = format!(
        "%bool = OpTypeBool %byte = OpTypeInt 8 0 %int = OpTypeInt 32 1 %odd = OpTypeInt 24 0
        %half = OpTypeFloat 16 %double = OpTypeFloat 64
        %f16vec2 = OpTypeVector %half 2 %dvec3 = OpTypeVector %double 3
        %depths = OpTypeImage %half Cube 1 1 0 1 Unknown
        %t = {declaration} %p = OpTypePointer UniformConstant %t %v = OpVariable %p UniformConstant"
    );
    reflect(&words(&text)).unwrap().variables[0].ty.base
}

#[test]
fn numbers_have_a_scalar_and_a_shape() {
    let vector = |scalar, count| Base::Vector { scalar, count };
    let matrix = |scalar, columns, rows| Base::Matrix { scalar, columns, rows };
    for (declaration, expected, name) in [
        ("OpTypeInt 64 0", Base::Scalar(Scalar::U64), "uint64_t"),
        ("OpTypeFloat 16 BFloat16KHR", Base::Scalar(Scalar::BF16), "bfloat16_t"),
        ("OpTypeVector %bool 2", vector(Scalar::Bool, 2), "bvec2"),
        ("OpTypeVector %byte 4", vector(Scalar::U8, 4), "u8vec4"),
        ("OpTypeVector %odd 3", vector(Scalar::Unknown, 3), "vec3"),
        ("OpTypeMatrix %f16vec2 4", matrix(Scalar::F16, 4, 2), "f16mat4x2"),
        ("OpTypeMatrix %dvec3 3", matrix(Scalar::F64, 3, 3), "dmat3"),
        ("OpTypeRayQueryKHR", Base::Unknown, "void"),
    ] {
        assert_eq!((base(declaration), expected.to_string().as_str()), (expected, name));
    }
}

#[test]
fn an_image_has_its_operands() {
    let Base::Image(combined) = base("OpTypeSampledImage %depths") else { panic!("no image") };
    assert_eq!((combined.scalar, combined.dim), (Scalar::F16, Dim::Cube));
    assert!(combined.is_combined && combined.is_arrayed && combined.is_depth);
    assert_eq!(combined.to_string(), "f16samplerCubeArrayShadow");

    let Base::Image(storage) = base("OpTypeImage %int 2D 0 0 1 2 R32i") else { panic!("no image") };
    assert!(storage.is_storage && storage.is_multisampled && !storage.is_combined);
    assert_eq!(storage.to_string(), "iimage2DMS");
}

#[cfg(feature = "serde")]
#[test]
fn serde_gives_back_what_it_wrote() {
    let reflection = reflect(&words(crate::SCENE)).unwrap();
    let text = serde_json::to_string(&reflection).unwrap();
    assert!(text.contains(r#"{"Matrix":{"scalar":"F32","columns":3,"rows":2}}"#), "{text}");
    assert_eq!(serde_json::from_str::<spirant_reflect::Reflection>(&text).unwrap(), reflection);
}
