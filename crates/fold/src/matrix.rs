//! Float matrices, as column-major slices. A result is written to `out`, which has the right
//! length.

use crate::ScalarType;
use crate::float::{decode_float, encode_float};
use crate::vector::{fill, sum_of_products};

/// Multiplies `a`, which has `inner` columns, by `b`, which has `inner` rows. Either may be a
/// vector.
pub fn matrix_product(
    ty: ScalarType,
    a: &[u64],
    b: &[u64],
    inner: usize,
    out: &mut [u64],
) -> Option<()> {
    let rows = a.len().checked_div(inner)?;
    let columns = b.len() / inner;
    let fits = rows * inner == a.len()
        && columns * inner == b.len()
        && rows.checked_mul(columns) == Some(out.len());
    if !fits || !ty.is_float() {
        return None;
    }

    fill(ty, out, |at| {
        let row = at % rows;
        let column = at / rows;
        let factors =
            |k| (decode_float(ty, a[k * rows + row]), decode_float(ty, b[column * inner + k]));
        sum_of_products(ty, (0..inner).map(factors))
    });
    Some(())
}

/// Multiplies a column by a row.
pub fn outer_product(ty: ScalarType, column: &[u64], row: &[u64], out: &mut [u64]) -> Option<()> {
    matrix_product(ty, column, row, 1, out)
}

/// Transposes a matrix that has `rows` rows.
pub fn transpose(matrix: &[u64], rows: usize, out: &mut [u64]) -> Option<()> {
    let columns = matrix.len().checked_div(rows)?;
    if rows * columns != matrix.len() || out.len() != matrix.len() {
        return None;
    }
    for (at, slot) in out.iter_mut().enumerate() {
        *slot = matrix[at % columns * rows + at / columns];
    }
    Some(())
}

/// A square matrix of order 2 to 4.
struct Square<'a> {
    ty: ScalarType,
    elements: &'a [u64],
    order: usize,
}

impl<'a> Square<'a> {
    fn new(ty: ScalarType, elements: &'a [u64]) -> Option<Self> {
        let order = (2..=4).find(|order| order * order == elements.len() && ty.is_float())?;
        Some(Self { ty, elements, order })
    }

    /// The determinant of what is left without the rows and columns in two bit sets, by Laplace
    /// expansion.
    fn minor(&self, without_rows: u32, without_columns: u32) -> f64 {
        let left = |without: u32| (0..self.order).filter(move |index| without >> index & 1 == 0);
        let Some(column) = left(without_columns).next() else { return 1.0 };
        let mut sum = 0.0;
        for (row, sign) in left(without_rows).zip([1.0, -1.0, 1.0, -1.0]) {
            let element = decode_float(self.ty, self.elements[column * self.order + row]);
            let rest = self.minor(without_rows | 1 << row, without_columns | 1 << column);
            sum += sign * element * rest;
        }
        sum
    }
}

/// The determinant of a square matrix of order 2 to 4.
pub fn determinant(ty: ScalarType, matrix: &[u64]) -> Option<u64> {
    Some(encode_float(ty, Square::new(ty, matrix)?.minor(0, 0)))
}

/// The inverse of a square matrix, by Cramer's rule. A singular one gives infinities and NaNs.
pub fn inverse(ty: ScalarType, matrix: &[u64], out: &mut [u64]) -> Option<()> {
    let square = Square::new(ty, matrix)?;
    let determinant = square.minor(0, 0);
    if out.len() != matrix.len() {
        return None;
    }

    fill(ty, out, |at| {
        let row = at % square.order;
        let column = at / square.order;
        let minor = square.minor(1 << column, 1 << row);
        // Subtracting from zero, unlike negating, makes no negative zero.
        let cofactor = if (row + column) % 2 == 0 { minor } else { 0.0 - minor };
        cofactor / determinant
    });
    Some(())
}
