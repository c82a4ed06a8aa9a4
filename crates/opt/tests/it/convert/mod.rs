//! The tests of the conversions.

mod bindings;
