//! Runs the `spirant` executable as a user does. Each command has a module.

mod assembly;
mod dispatch;
mod grammar;
mod optimize;
mod reflect;
mod sandbox;
mod validate;
