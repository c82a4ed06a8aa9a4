//! The shape of the generated enumerations. They are open newtypes, so values that the grammar
//! lacks survive.

use std::fmt;

use crate::{Encode, Grammar, KindId, Literal, Op};

/// An enumeration or a mask of the core grammar.
pub trait Enumerant: Encode + Copy {
    /// Its operand kind in the built-in grammar.
    const KIND: KindId;

    /// Its encoding.
    fn word(self) -> u32;

    /// The name in the built-in grammar.
    fn name(self) -> Option<&'static str> {
        Grammar::builtin().kind(Self::KIND).enumerant(self.word()).map(|enumerant| enumerant.name())
    }
}

/// An enumeration whose values are bits.
pub trait Mask: Enumerant + std::ops::BitOr<Output = Self> {}

/// The number of an extended instruction.
pub trait ExtOpcode: Encode {}

impl ExtOpcode for Literal {}

impl Op {
    /// The name in the built-in grammar, such as `OpIAdd`.
    pub fn name(self) -> Option<&'static str> {
        Grammar::builtin().instruction(self.0).map(|instruction| instruction.name())
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "opcode {}", self.0),
        }
    }
}

/// Writes the names of an operand word, with `|` between the bits of a mask.
pub(crate) fn write_names(kind: KindId, word: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let kind = Grammar::builtin().kind(kind);
    let name = |value: u32| match kind.enumerant(value) {
        Some(enumerant) => enumerant.name().into(),
        None => value.to_string(),
    };
    f.write_str(&kind.values_in(word).map(name).collect::<Vec<_>>().join("|"))
}

/// A number with named constants. The three macros below build on it.
macro_rules! open_newtype {
    ($ty:ident($word:ty): $($name:ident = $value:literal,)*) => {
        #[doc = concat!("The grammar's `", stringify!($ty), "`.")]
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $ty(pub $word);

        #[allow(non_upper_case_globals)]
        impl $ty {
            $(
                #[doc = concat!("Has the value ", stringify!($value), ".")]
                pub const $name: Self = Self($value);
            )*
        }

        impl $crate::Encode for $ty {
            #[inline]
            fn encode(&self, words: &mut impl Extend<u32>) {
                words.extend([u32::from(self.0)]);
            }
        }
    };
}

macro_rules! enumeration {
    ($ty:ident: $($rows:tt)*) => {
        open_newtype! { $ty(u32): $($rows)* }

        impl $crate::Enumerant for $ty {
            const KIND: $crate::KindId = $crate::KindId::$ty;

            #[inline]
            fn word(self) -> u32 {
                self.0
            }
        }

        impl std::fmt::Display for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::enums::write_names($crate::KindId::$ty, self.0, f)
            }
        }
    };
}

macro_rules! mask {
    ($ty:ident: $($rows:tt)*) => {
        enumeration! { $ty: $($rows)* }

        impl $crate::Mask for $ty {}

        impl $ty {
            /// Whether every bit of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any bit of `other` is set.
            #[inline]
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// Whether no bit is set.
            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }
        }

        impl std::ops::BitOr for $ty {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $ty {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    };
}

macro_rules! ext_opcodes {
    ($ty:ident $import:literal: $($rows:tt)*) => {
        open_newtype! { $ty(u32): $($rows)* }

        impl $crate::ExtOpcode for $ty {}

        impl $ty {
            /// The name for `OpExtInstImport`, without the version that some sets take after it.
            pub const IMPORT_NAME: &'static str = $import;
        }
    };
}

pub(crate) use {enumeration, ext_opcodes, mask, open_newtype};

impl crate::ExecutionModel {
    /// Whether its invocations run in workgroups, whose size the built-in `WorkgroupSize`
    /// overrides.
    pub fn has_workgroups(self) -> bool {
        matches!(
            self,
            Self::GLCompute
                | Self::Kernel
                | Self::TaskNV
                | Self::MeshNV
                | Self::TaskEXT
                | Self::MeshEXT
        )
    }
}
