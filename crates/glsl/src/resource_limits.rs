//! The limits of a device, which shaders see as `gl_Max…` constants (GLSL 7.3).

use std::fmt;

use crate::builtins::{Limit, LimitRow, Pooled};

/// The limits in which glslc and libshaderc differ from glslang.
const SHADERC_LIMITS: &[(Limit, i32)] = &[
    (Limit::MaxLights, 8),
    (Limit::MaxTextureUnits, 2),
    (Limit::MaxTextureCoords, 8),
    (Limit::MaxVertexAttribs, 16),
    (Limit::MaxVaryingFloats, 60),
    (Limit::MaxVertexTextureImageUnits, 16),
    (Limit::MaxTextureImageUnits, 16),
    (Limit::MaxFragmentUniformComponents, 1024),
    (Limit::MaxDrawBuffers, 8),
    (Limit::MaxVertexUniformVectors, 256),
    (Limit::MaxVaryingVectors, 15),
    (Limit::MaxFragmentUniformVectors, 256),
    (Limit::MaxComputeUniformComponents, 512),
    (Limit::MaxGeometryUniformComponents, 512),
    (Limit::MaxGeometryVaryingComponents, 60),
    (Limit::MaxFragmentAtomicCounterBuffers, 0),
    (Limit::MaxAtomicCounterBufferSize, 32),
];

/// A value for each limit. The default is glslang's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceLimits([i32; Limit::COUNT]);

impl Default for ResourceLimits {
    fn default() -> Self {
        let rows = LimitRow::all();
        Self(std::array::from_fn(|index| rows[index].default))
    }
}

impl ResourceLimits {
    /// The limits of glslc and libshaderc.
    pub fn shaderc() -> Self {
        let mut limits = Self::default();
        for &(Limit(index), value) in SHADERC_LIMITS {
            limits.0[usize::from(index)] = value;
        }
        limits
    }

    /// Changes the limit that has this name in a `.conf` file.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), UnknownLimit> {
        let index = LimitRow::all().iter().position(|row| row.name.get() == name);
        let index = index.ok_or_else(|| UnknownLimit { name: name.into() })?;
        self.0[index] = value;
        Ok(())
    }

    /// Changes the limits, in the order of [`iter`](Self::iter).
    pub fn set_all(&mut self, values: impl IntoIterator<Item = i32>) {
        for (limit, value) in self.0.iter_mut().zip(values) {
            *limit = value;
        }
    }

    /// Each limit's name in a `.conf` file, and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, i32)> {
        LimitRow::all().iter().map(|row| row.name.get()).zip(self.0.iter().copied())
    }

    pub(crate) fn get(&self, Limit(index): Limit) -> i32 {
        self.0[usize::from(index)]
    }
}

/// The error for a name that is no resource limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownLimit {
    name: String,
}

impl fmt::Display for UnknownLimit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` is not a resource limit", self.name)
    }
}

impl std::error::Error for UnknownLimit {}
