//! The methods of [`Compiler`] that place resources.

use spirant_glsl::{Backing, BindingShift};
use spirant_syntax::Stage;

use super::settings::{Compiler, settings};

/// # Where resources go
impl Compiler {
    settings! {
        /// Gives a binding to each resource that has none.
        auto_bindings(on: bool) => options.auto_bindings;
        /// Makes each kind of resource count its automatic bindings apart, as the registers of HLSL
        /// do.
        bindings_per_kind(on: bool) => options.placement.per_kind;
        /// Gives a location to each input, output and plain uniform that has none.
        auto_locations(on: bool) => options.auto_locations;
        /// Makes the automatic bindings and locations of a program's stages agree by name.
        map_across_stages(on: bool) => options.placement.across_stages;
        /// Gives the first automatic location of a plain uniform. The default is 0.
        uniform_base(location: u32) => options.placement.uniform_base;
        /// Lets a vector in a block lie anywhere that it does not straddle 16 bytes.
        hlsl_offsets(on: bool) => options.hlsl_offsets;
        /// Removes samplers, and makes each texture a combined image and sampler.
        combine_samplers(on: bool) => options.combine_samplers;
        /// Lets shaders that were written for OpenGL compile for Vulkan, by the rules of
        /// `GL_EXT_vulkan_glsl_relaxed`.
        relaxed_rules(on: bool) => options.relaxed_rules.enabled;
        /// Under those rules, names the block that gathers the plain uniforms.
        uniform_block_name(name: String) => options.relaxed_rules.uniform_block_name;
        /// Gives the set of that block.
        uniform_block_set(set: u32) => options.relaxed_rules.uniform_block_set;
        /// Gives the binding of that block.
        uniform_block_binding(binding: u32) => options.relaxed_rules.uniform_block_binding;
        /// Under those rules, gives the start of the names of the blocks of atomic counters.
        counter_block_prefix(prefix: String) => options.relaxed_rules.counter_block_prefix;
        /// Gives the set of those blocks.
        counter_block_set(set: u32) => options.relaxed_rules.counter_block_set;
    }

    /// Adds a number to the bindings of one kind of resource. Of several shifts that apply, one for
    /// the resource's own set counts, and otherwise the last.
    #[must_use]
    pub fn shift_bindings(mut self, shift: BindingShift) -> Self {
        self.options.placement.shifts.push(shift);
        self
    }

    /// Gives the set of the resources that name none, in one stage or with `None` in all.
    #[must_use]
    pub fn default_set(mut self, stage: Option<Stage>, set: u32) -> Self {
        self.options.placement.default_sets.push((stage, set));
        self
    }

    /// Gives a plain uniform this location in place of an [automatic](Self::auto_locations) one.
    #[must_use]
    pub fn uniform_location(mut self, name: impl Into<String>, location: u32) -> Self {
        self.options.placement.uniform_locations.push((name.into(), location));
        self
    }

    /// Under the [relaxed rules](Self::relaxed_rules), names and places the block that gathers the
    /// plain uniforms.
    #[must_use]
    pub fn uniform_block(self, name: impl Into<String>, set: u32, binding: u32) -> Self {
        self.uniform_block_name(name.into()).uniform_block_set(set).uniform_block_binding(binding)
    }

    /// Under the [relaxed rules](Self::relaxed_rules), gives the set of the blocks that gather
    /// atomic counters, and the start of their names.
    #[must_use]
    pub fn counter_blocks(self, prefix: impl Into<String>, set: u32) -> Self {
        self.counter_block_prefix(prefix.into()).counter_block_set(set)
    }

    /// Under the [relaxed rules](Self::relaxed_rules), keeps a block's members elsewhere than it
    /// declares.
    #[must_use]
    pub fn block_backing(mut self, block: impl Into<String>, backing: Backing) -> Self {
        self.options.relaxed_rules.backings.push((block.into(), backing));
        self
    }
}
