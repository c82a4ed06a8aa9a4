//! Keeps the examples in the README and in `docs/` true: `cargo test` compiles each as a doctest.
//! Those of earlier releases are in `released.md`, and must go on compiling too.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
