//! Small sets of named bits.

/// Declares a set of bits with named members.
macro_rules! bit_set {
    (
        $(#[$doc:meta])*
        $name:ident($word:ty) { $($(#[$member_doc:meta])* $member:ident = $bits:expr,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name(pub $word);

        impl $name {
            $($(#[$member_doc])* pub const $member: Self = Self($bits);)*

            /// Whether the sets share a member.
            #[inline]
            pub const fn any(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// The same as `|`, for constants.
            #[inline]
            pub const fn or(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// The set if a condition holds, and otherwise the empty one.
            #[inline]
            #[allow(dead_code, reason = "not every set needs it")]
            pub const fn when(self, condition: bool) -> Self {
                Self(if condition { self.0 } else { 0 })
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                self.or(other)
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;

            #[inline]
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                *self = self.or(other);
            }
        }
    };
}
pub(super) use bit_set;
