//! Finds a stage, version and target in which a built-in exists.

use spirant_syntax::{Client, Stage};

use crate::builtins::availability::NEVER;
use crate::builtins::{Availability, Extension, Gate};

/// A stage, version and target in which a gate is open.
#[derive(Clone)]
pub struct Setting {
    /// One of the stages.
    pub stage: Stage,
    /// What follows `#version`.
    pub version: String,
    /// [`Client::None`] if the shader can only be checked.
    pub client: Client,
    /// The names to enable.
    pub extensions: Vec<&'static str>,
}

impl Setting {
    pub(crate) fn of(gate: Gate) -> Self {
        let availability = gate.get();
        let preferred = [Stage::Fragment, Stage::Compute, Stage::ClosestHit];
        let mut stages = preferred.into_iter().chain(Stage::all());
        let stage = stages.find(|&stage| availability.has_stage(stage)).expect("a stage");

        // Desktop GLSL is chosen if it has the row, by itself or through the first extension.
        let is_only_checked = availability.conditions & Availability::NOSPIRV != 0;
        let extension = availability.extensions.get().first();
        let extension =
            extension.filter(|extension| is_only_checked || !extension.is_only_checked());
        let is_for_desktop = |extension: &Extension| extension.row().gate.get().from[0] != NEVER;
        let is_desktop = availability.from[0] != NEVER
            || availability.extended[0] != NEVER && extension.is_some_and(is_for_desktop);

        // What a later version removed needs the compatibility profile, which SPIR-V lacks.
        let is_removed = availability.until[0] != NEVER;
        let has = |condition| availability.conditions & condition != 0;
        let client = if has(Availability::NOSPIRV) || !is_desktop || is_removed {
            Client::None
        } else if has(Availability::NOVULKAN) {
            Client::OpenGl
        } else {
            Client::Vulkan
        };
        let version = match (is_desktop, client) {
            (true, Client::None) => "460 compatibility",
            (true, _) => "460",
            (false, _) if has(Availability::NOSPIRV) => "100",
            (false, _) => "320 es",
        };

        // The later stages exist only with an extension. NV's has been chosen, or EXT's is added.
        let mut extensions = Vec::from_iter(extension.map(|extension| extension.name()));
        let is_vendor = extensions
            .iter()
            .any(|&name| name == "GL_NV_mesh_shader" || name == "GL_NV_ray_tracing");
        match stage {
            _ if is_vendor => {}
            Stage::Task | Stage::Mesh => extensions.push("GL_EXT_mesh_shader"),
            stage if stage > Stage::Compute => extensions.push("GL_EXT_ray_tracing"),
            _ => {}
        }
        Self { stage, version: version.into(), client, extensions }
    }
}
