//! Rust values as the bodies of macros.

/// The value as it prints, but a float as a float of GLSL: Rust prints `1.0` as `1`, which GLSL
/// takes for an integer.
pub(super) fn macro_body<T: ToString>(value: T) -> String {
    let text = value.to_string();
    // Stable Rust has no other way to treat two types apart and still take all that print.
    let literal =
        match std::any::type_name::<T>().trim_start_matches('&').trim_start_matches("mut ") {
            "f32" | "f64" => text.parse().ok().map(float_literal),
            _ => None,
        };
    literal.unwrap_or(text)
}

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
