//! Rust values as the bodies of macros.

/// The value as it prints, but a float as a float of GLSL: Rust prints `1.0` as `1`, which GLSL
/// takes for an integer.
pub(super) fn macro_body<T: ToString>(value: T) -> String {
    let text = value.to_string();
    // Stable Rust has no other way to treat two types apart and still take all that print.
    let type_name = std::any::type_name::<T>().trim_start_matches('&').trim_start_matches("mut ");
    match type_name {
        "f32" | "f64" => text.parse().map_or(text, float_literal),
        _ => text,
    }
}

/// An expression of GLSL with this value. GLSL has no literal for NaN or infinity.
fn float_literal(value: f64) -> String {
    let single = value as f32;
    if value.is_nan() {
        "(0.0 / 0.0)".into()
    } else if value.is_infinite() {
        format!("({:?} / 0.0)", value.signum())
    } else if single.is_infinite() || (single == 0.0 && value != 0.0) {
        // Only a `double` holds it.
        format!("{value:?}lf")
    } else {
        format!("{value:?}")
    }
}
