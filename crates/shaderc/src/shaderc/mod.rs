//! The C interface of libshaderc.

mod compile;
mod constants;
#[cfg(test)]
mod functions_test;
#[cfg(test)]
mod headers_test;
mod hlsl;
mod include;
mod options;
mod reflect;
mod result;
mod settings;

pub use compile::*;
pub use constants::*;
pub use hlsl::*;
pub use include::*;
pub use options::*;
pub use reflect::*;
pub use result::*;
pub use settings::shaderc_compile_options;
