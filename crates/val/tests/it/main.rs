//! The validator through its public interface.

mod hostile;
mod reports;
mod rules;
mod sketch;
