//! Runs the `spirant` executable as a user does. Each command has a module.

mod dispatch;
mod sandbox;
