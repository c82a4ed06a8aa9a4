//! Geometric functions of whole float vectors. One that gives a vector writes it to `out`, which
//! has the right length.

use crate::ScalarType;
use crate::float::{decode_float, encode_float, round};

/// Succeeds for a float type and vectors of one length.
fn alike(ty: ScalarType, first: &[u64], others: &[&[u64]]) -> Option<()> {
    let are_alike = ty.is_float() && others.iter().all(|other| other.len() == first.len());
    are_alike.then_some(())
}

fn numbers(ty: ScalarType, vector: &[u64]) -> impl Iterator<Item = f64> {
    vector.iter().map(move |&bits| decode_float(ty, bits))
}

/// Rounds the value of each component into `out`.
pub(crate) fn fill(ty: ScalarType, out: &mut [u64], component: impl Fn(usize) -> f64) {
    for (index, slot) in out.iter_mut().enumerate() {
        *slot = encode_float(ty, component(index));
    }
}

/// Adds products from left to right, rounding every step, as the same expression written out would.
pub(crate) fn sum_of_products(ty: ScalarType, pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    pairs
        .map(|(x, y)| round(ty, x * y))
        .reduce(|sum, product| round(ty, sum + product))
        .unwrap_or(0.0)
}

fn inner_product(ty: ScalarType, a: &[u64], b: &[u64]) -> f64 {
    sum_of_products(ty, numbers(ty, a).zip(numbers(ty, b)))
}

fn magnitude(components: impl Iterator<Item = f64>) -> f64 {
    libm::sqrt(components.map(|x| x * x).sum())
}

/// Evaluates `OpDot`.
pub fn dot(ty: ScalarType, a: &[u64], b: &[u64]) -> Option<u64> {
    alike(ty, a, &[b])?;
    Some(encode_float(ty, inner_product(ty, a, b)))
}

/// The length of a vector (GLSL 8.5).
pub fn length(ty: ScalarType, x: &[u64]) -> Option<u64> {
    ty.is_float().then(|| encode_float(ty, magnitude(numbers(ty, x))))
}

/// The length of the difference of two vectors.
pub fn distance(ty: ScalarType, a: &[u64], b: &[u64]) -> Option<u64> {
    alike(ty, a, &[b])?;
    Some(encode_float(ty, magnitude(numbers(ty, a).zip(numbers(ty, b)).map(|(x, y)| x - y))))
}

/// The cross product of two vectors of three.
pub fn cross(ty: ScalarType, a: &[u64], b: &[u64], out: &mut [u64]) -> Option<()> {
    alike(ty, &[0; 3], &[a, b, out])?;
    let product =
        |i: usize, j: usize| round(ty, decode_float(ty, a[i % 3]) * decode_float(ty, b[j % 3]));
    fill(ty, out, |i| product(i + 1, i + 2) - product(i + 2, i + 1));
    Some(())
}

/// The vector of length one in the same direction. A vector of length zero gives NaN.
pub fn normalize(ty: ScalarType, x: &[u64], out: &mut [u64]) -> Option<()> {
    alike(ty, x, &[out])?;
    let length = magnitude(numbers(ty, x));
    fill(ty, out, |i| decode_float(ty, x[i]) / length);
    Some(())
}

/// `normal`, turned round unless `reference` points against `incident`.
pub fn face_forward(
    ty: ScalarType,
    normal: &[u64],
    incident: &[u64],
    reference: &[u64],
    out: &mut [u64],
) -> Option<()> {
    alike(ty, normal, &[incident, reference, out])?;
    let sign = if inner_product(ty, reference, incident) < 0.0 { 1.0 } else { -1.0 };
    fill(ty, out, |i| sign * decode_float(ty, normal[i]));
    Some(())
}

/// The direction of `incident` after a surface with this normal has mirrored it.
pub fn reflect(ty: ScalarType, incident: &[u64], normal: &[u64], out: &mut [u64]) -> Option<()> {
    alike(ty, incident, &[normal, out])?;
    let scale = 2.0 * inner_product(ty, normal, incident);
    fill(ty, out, |i| {
        decode_float(ty, incident[i]) - round(ty, scale * decode_float(ty, normal[i]))
    });
    Some(())
}

/// The direction of `incident` after it has entered a surface. The ratio of the indices of
/// refraction, `eta`, has type `ty`, like the vectors.
pub fn refract(
    ty: ScalarType,
    incident: &[u64],
    normal: &[u64],
    eta: u64,
    out: &mut [u64],
) -> Option<()> {
    alike(ty, incident, &[normal, out])?;
    let eta = decode_float(ty, eta);
    let cosine = inner_product(ty, normal, incident);
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    let scale = eta * cosine + libm::sqrt(k);

    // With `k` below zero the ray is reflected whole, and GLSL 8.5 gives the zero vector.
    fill(ty, out, |i| {
        if k < 0.0 {
            0.0
        } else {
            eta * decode_float(ty, incident[i]) - scale * decode_float(ty, normal[i])
        }
    });
    Some(())
}
