//! A pipeline as tables and as JSON.

use std::fmt::{self, Display, Formatter};

use serde_json::{Value as Json, json};

use super::{Declaration, LayoutBinding, Pipeline, StageFlags};
use crate::json::{entry_point, specialization_constant, to_ascii, without_nulls};
use crate::table::{optional, plain, table};

impl Pipeline {
    /// The report of `spirant reflect --json` for several files. It is ASCII.
    pub fn to_json(&self) -> String {
        let stages = self.stages.iter().map(|stage| {
            let mut item = entry_point(&stage.entry_point);
            item["module"] = json!(stage.module);
            item["stage_flags"] = json!(stage.flag().0);
            item
        });
        let sets = self.sets.iter().map(|layout| {
            let bindings = layout.bindings.iter().map(|binding| self.binding_json(binding));
            json!({"set": layout.set, "bindings": Json::from_iter(bindings)})
        });
        let ranges = self.push_constant_ranges.iter().map(|range| {
            with_stages(json!({"offset": range.offset, "size": range.size}), range.stages)
        });
        let attributes = self.vertex_attributes.iter().map(|attribute| {
            json!({
                "location": attribute.location,
                "name": self.name(attribute.declaration),
                "format": attribute.format.to_string(),
                "vk_format": attribute.format.vk_format,
                "size": attribute.format.size(),
            })
        });
        let constants = self.specialization_constants.iter().map(|merged| {
            let mut item = specialization_constant(&merged.constant);
            // An id means something only within one module.
            item["variable_id"] = Json::Null;
            with_stages(item, merged.stages)
        });
        let modules = self.modules.iter().map(|module| {
            let mut item = module.reflection.report();
            item["name"] = json!(module.name);
            item
        });

        let report = json!({
            "stages": Json::from_iter(stages),
            "descriptor_sets": Json::from_iter(sets),
            "push_constant_ranges": Json::from_iter(ranges),
            "vertex_attributes": Json::from_iter(attributes),
            "specialization_constants": Json::from_iter(constants),
            "modules": Json::from_iter(modules),
        });
        to_ascii(&format!("{report:#}\n"))
    }

    fn binding_json(&self, binding: &LayoutBinding) -> Json {
        let item = json!({
            "binding": binding.binding,
            "name": binding.declarations.first().map(|&first| self.name(first)),
            "descriptor_type": binding.kind.name(),
            "vk_descriptor_type": binding.kind.descriptor_type(),
            "count": binding.count,
            "block_size": self.block_size(binding),
        });
        with_stages(item, binding.stages)
    }

    /// The bytes that the longest of a binding's blocks needs.
    fn block_size(&self, binding: &LayoutBinding) -> Option<u64> {
        let size = |&declaration: &Declaration| {
            let reflection = &self.modules[declaration.module].reflection;
            reflection.structure(&self.variable(declaration).ty)?.size
        };
        binding.declarations.iter().filter_map(size).max()
    }

    fn type_name(&self, declaration: Declaration) -> String {
        self.modules[declaration.module].reflection.type_name(&self.variable(declaration).ty)
    }

    fn write_sets(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let heads = ["set", "binding", "kind", "count", "bytes", "type", "name", "stages"];
        let row = |set: u32, binding: &LayoutBinding| {
            let first = binding.declarations.first();
            [
                set.to_string(),
                binding.binding.to_string(),
                binding.kind.name().into(),
                binding.count.map_or("any".into(), |count| count.to_string()),
                optional(self.block_size(binding)),
                optional(first.map(|&first| self.type_name(first))),
                optional(first.map(|&first| plain(&self.variable(first).name))),
                binding.stages.to_string(),
            ]
        };
        let rows = self
            .sets
            .iter()
            .flat_map(|layout| layout.bindings.iter().map(move |binding| row(layout.set, binding)));
        table(f, "Descriptor sets", heads, rows)
    }
}

fn with_stages(mut item: Json, stages: StageFlags) -> Json {
    item["stages"] = stages.names().collect();
    item["stage_flags"] = json!(stages.0);
    without_nulls(item)
}

impl Display for Pipeline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let stages = self.stages.iter().map(|stage| {
            let size = stage.entry_point.workgroup_size.map(|[x, y, z]| format!("{x} x {y} x {z}"));
            let module = self.modules[stage.module].label();
            [stage.flag().to_string(), module, plain(&stage.entry_point.name), optional(size)]
        });
        table(f, "Stages", ["stage", "module", "entry point", "workgroup"], stages)?;
        self.write_sets(f)?;

        let ranges = self.push_constant_ranges.iter().map(|range| {
            [range.offset.to_string(), range.size.to_string(), range.stages.to_string()]
        });
        table(f, "Push constant ranges", ["offset", "size", "stages"], ranges)?;

        let attributes = self.vertex_attributes.iter().map(|attribute| {
            [
                attribute.location.to_string(),
                attribute.format.to_string(),
                self.type_name(attribute.declaration),
                plain(self.name(attribute.declaration)),
            ]
        });
        table(f, "Vertex attributes", ["location", "format", "type", "name"], attributes)?;

        let constants = self.specialization_constants.iter().map(|merged| {
            [
                merged.constant.constant_id.to_string(),
                merged.constant.ty.to_string(),
                plain(&merged.constant.name),
                merged.constant.default.to_string(),
                merged.stages.to_string(),
            ]
        });
        table(f, "Specialization constants", ["id", "type", "name", "default", "stages"], constants)
    }
}
