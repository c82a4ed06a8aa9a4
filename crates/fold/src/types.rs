//! The scalar types that values have.

use spirant_spirv::{FPEncoding, NumberKind, NumberType};

/// A scalar type. The floats narrower than 16 bits are those of the OCP 8-bit and microscaling
/// specifications.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each has the name that its specification gives it")]
pub enum ScalarType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
    BF16,
    E4M3,
    E5M2,
    E2M1,
    E2M3,
    E3M2,
    UE8M0,
    MXINT8,
}

use ScalarType::*;

impl ScalarType {
    /// Every type, in declaration order.
    pub const ALL: [Self; 20] = [
        Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, BF16, E4M3, E5M2, E2M1, E2M3,
        E3M2, UE8M0, MXINT8,
    ];

    /// The integer type of a width, if there is one.
    pub const fn integer(bits: u32, signed: bool) -> Option<Self> {
        Some(match (bits, signed) {
            (8, true) => I8,
            (16, true) => I16,
            (32, true) => I32,
            (64, true) => I64,
            (8, false) => U8,
            (16, false) => U16,
            (32, false) => U32,
            (64, false) => U64,
            _ => return None,
        })
    }

    /// The type of an `OpTypeInt` or an `OpTypeFloat`, if it is one that GLSL has.
    pub fn of_number(NumberType { kind, width }: NumberType) -> Option<Self> {
        match (kind, width) {
            (NumberKind::Float(None), 16) => Some(F16),
            (NumberKind::Float(None), 32) => Some(F32),
            (NumberKind::Float(None), 64) => Some(F64),
            (NumberKind::Float(Some(FPEncoding::BFloat16KHR)), _) => Some(BF16),
            (NumberKind::Float(Some(FPEncoding::Float8E4M3EXT)), _) => Some(E4M3),
            (NumberKind::Float(Some(FPEncoding::Float8E5M2EXT)), _) => Some(E5M2),
            (NumberKind::Float(_), _) => None,
            _ => Self::integer(width, kind == NumberKind::Signed),
        }
    }

    /// The width of a value. A Boolean has one bit.
    pub const fn bits(self) -> u32 {
        match self {
            Bool => 1,
            E2M1 => 4,
            E2M3 | E3M2 => 6,
            I8 | U8 | E4M3 | E5M2 | UE8M0 | MXINT8 => 8,
            I16 | U16 | F16 | BF16 => 16,
            I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    /// Whether this is the Boolean type.
    pub const fn is_bool(self) -> bool {
        matches!(self, Bool)
    }

    /// Whether this is an integer type, signed or not.
    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// Whether this is a signed integer type.
    pub const fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// Whether this is an unsigned integer type.
    pub const fn is_unsigned(self) -> bool {
        matches!(self, U8 | U16 | U32 | U64)
    }

    /// Whether this is a floating-point type, of any encoding.
    pub const fn is_float(self) -> bool {
        !self.is_bool() && !self.is_integer()
    }

    /// All of the type's bits set.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Drops the bits above the type's width.
    pub const fn truncate(self, bits: u64) -> u64 {
        bits & self.mask()
    }

    /// Reads a value as a two's complement number of the type's width, whatever the type's
    /// signedness.
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        ((bits << unused) as i64) >> unused
    }

    /// Reads an integer as its type's signedness says.
    pub const fn integer_value(self, bits: u64) -> i128 {
        if self.is_signed() { self.sign_extend(bits) as i128 } else { self.truncate(bits) as i128 }
    }
}
