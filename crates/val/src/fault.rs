//! A broken rule as the checks pass it up. Nothing is formatted until a rule fails.

use std::fmt;

use spirant_spirv::{Id, Instruction, ParseError};

/// The result of a rule.
pub type Check<T = ()> = Result<T, Fault>;

/// One pointer wide, so that results stay in registers.
pub struct Fault(pub Box<Details>);

pub struct Details {
    /// Ids in it are replaced by their names when it is reported.
    pub message: String,
    /// Empty, or without `VUID-`, and for a standalone rule also without `StandaloneSpirv-`.
    pub vuid: String,
    pub place: Option<Place>,
}

/// The instruction that a fault is blamed on.
#[derive(Clone, Copy)]
pub enum Place {
    Index(usize),
    Definition(Id),
}

impl From<Instruction<'_>> for Place {
    fn from(instruction: Instruction<'_>) -> Place {
        Place::Index(instruction.index())
    }
}

impl From<Id> for Place {
    fn from(id: Id) -> Place {
        Place::Definition(id)
    }
}

impl Fault {
    #[cold]
    #[inline(never)]
    pub fn new(vuid: &str, message: fmt::Arguments<'_>) -> Fault {
        Fault(Box::new(Details { message: message.to_string(), vuid: vuid.into(), place: None }))
    }
}

impl From<ParseError> for Fault {
    fn from(error: ParseError) -> Fault {
        Fault::new("", format_args!("{}", error.kind()))
    }
}

pub trait Locate {
    /// Blames an instruction, unless one is blamed already.
    fn at(self, place: impl Into<Place>) -> Self;
}

impl<T> Locate for Check<T> {
    #[inline]
    fn at(mut self, place: impl Into<Place>) -> Self {
        if let Err(fault) = &mut self {
            fault.0.place.get_or_insert(place.into());
        }
        self
    }
}

/// The result of a broken rule.
macro_rules! broken {
    ($($message:tt)+) => {
        Err($crate::fault::Fault::new("", format_args!($($message)+)))
    };
}

/// A rule of every environment that has a VUID in Vulkan: a "valid usage ID", by which the Vulkan
/// specification numbers its rules. A rule of every environment that has a VUID in Vulkan.
macro_rules! numbered {
    ($vuid:expr, $holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::fault::Fault::new($vuid, format_args!($($message)+)));
        }
    };
}

/// A rule of every environment.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {{
        numbered!("", $holds, $($message)+);
    }};
}

/// A rule of Vulkan alone.
macro_rules! vulkan {
    ($cx:expr, $vuid:expr, $holds:expr, $($message:tt)+) => {
        if $cx.is_vulkan {
            numbered!($vuid, $holds, $($message)+);
        }
    };
}

/// A rule whose failure blames this instruction, or the one that defines this id.
macro_rules! ensure_at {
    ($place:expr, $holds:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            return $crate::fault::Locate::at(broken!($($message)+), $place);
        }
    }};
}

/// Whether a value is one of these enumerants: `is!(class, StorageClass: Input | Output)`.
macro_rules! is {
    ($value:expr, $kind:ident: $($name:ident)|+) => {
        matches!($value, $($kind::$name)|+)
    };
}
