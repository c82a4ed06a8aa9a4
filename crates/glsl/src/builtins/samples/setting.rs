//! Finds a stage, version and target in which a built-in exists.

use spirant_syntax::{Client, Stage};

use crate::builtins::{Availability, Gate};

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
        let preferred =
            [Stage::Fragment, Stage::Compute, Stage::ClosestHit].into_iter().chain(Stage::all());
        let stage = preferred
            .into_iter()
            .find(|&stage| availability.stages >> stage as u16 & 1 != 0)
            .expect("a stage");
        let extension = availability.extensions.get().first();
        let is_desktop = availability.from[0] != u16::MAX
            || availability.extended[0] != u16::MAX
                && extension
                    .is_some_and(|extension| extension.row().gate.get().from[0] != u16::MAX);
        let client = match availability.conditions {
            conditions
                if conditions & Availability::NOSPIRV != 0
                    || !is_desktop
                    || availability.until[0] != u16::MAX =>
            {
                Client::None
            }
            conditions if conditions & Availability::NOVULKAN != 0 => Client::OpenGl,
            _ => Client::Vulkan,
        };
        let version = match (is_desktop, client) {
            (true, Client::None) => "460 compatibility",
            (true, _) => "460",
            (false, _) if availability.conditions & Availability::NOSPIRV != 0 => "100",
            (false, _) => "320 es",
        };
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
