//! A broken rule as the checks pass it up. Nothing is formatted until a rule fails.

use std::fmt;

use spirant_spirv::{Id, Instruction, ParseError};

use crate::category::RuleCategory;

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
    pub category: Option<RuleCategory>,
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
        let message = message.to_string();
        Fault(Box::new(Details { message, vuid: vuid.into(), place: None, category: None }))
    }
}

impl From<ParseError> for Fault {
    fn from(error: ParseError) -> Fault {
        let mut fault = Fault::new("", format_args!("{}", error.kind()));
        fault.0.category = Some(RuleCategory::Encoding);
        fault
    }
}

pub trait Locate {
    /// Blames an instruction, unless one is blamed already.
    fn at(self, place: impl Into<Place>) -> Self;
    /// Puts a fault into a category, unless it has one already.
    fn about(self, category: RuleCategory) -> Self;
}

impl<T> Locate for Check<T> {
    #[inline]
    fn at(mut self, place: impl Into<Place>) -> Self {
        if let Err(fault) = &mut self {
            fault.0.place.get_or_insert(place.into());
        }
        self
    }

    #[inline]
    fn about(mut self, category: RuleCategory) -> Self {
        if let Err(fault) = &mut self {
            fault.0.category.get_or_insert(category);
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

/// A rule of another category than those around it.
macro_rules! ensure_about {
    ($category:ident, $holds:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            let category = $crate::category::RuleCategory::$category;
            return $crate::fault::Locate::about(broken!($($message)+), category);
        }
    }};
}

/// Whether a value is one of these enumerants: `is!(class, StorageClass: Input | Output)`.
macro_rules! is {
    ($value:expr, $kind:ident: $($name:ident)|+) => {
        matches!($value, $($kind::$name)|+)
    };
}
