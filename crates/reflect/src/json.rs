//! The JSON report. Where `spirv-cross --reflect` has a field, this has it with the same name and
//! meaning.

use serde_json::{Map, Value as Json, json};
use spirant_spirv::{Enumerant, ExecutionModel as Model, ImageFormat};

use crate::{Base, EntryPoint, Kind, Length, Member, Reflection, Type, Value, Variable};

impl Reflection {
    /// The report of `spirant reflect --json`. It is ASCII, so no name in it can control a
    /// terminal.
    pub fn to_json(&self) -> String {
        let mut report = Map::new();
        let mut add = |list: &str, item: Json| {
            if let Json::Array(items) = report.entry(list).or_insert(json!([])) {
                items.push(without_nulls(item));
            }
        };
        for point in &self.entry_points {
            add("entryPoints", entry_point(point));
        }
        for variable in &self.variables {
            add(self.list(variable), self.variable(variable));
        }

        for it in &self.specialization_constants {
            let default = match it.default {
                Value::Bool(value) => json!(value),
                Value::Signed(value) => json!(value),
                Value::Unsigned(value) => json!(value),
                Value::Float(value) => json!(value),
            };
            add(
                "specialization_constants",
                json!({
                    "name": it.name,
                    "id": it.constant_id,
                    "type": it.type_name,
                    "variable_id": it.id.0,
                    "default_value": default,
                }),
            );
        }

        let types = self.structures.iter().map(|(id, it)| {
            let members: Vec<Json> =
                (0..).zip(&it.members).map(|(index, it)| member(index, it)).collect();
            let name = if it.name.is_empty() { format!("_{}", id.0) } else { it.name.clone() };
            (
                format!("_{}", id.0),
                without_nulls(json!({"name": name, "size": it.size, "members": members})),
            )
        });
        if !self.structures.is_empty() {
            report.insert("types".into(), types.collect());
        }

        let mut text = String::new();
        for unit in format!("{:#}\n", Json::Object(report)).encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x7F) => text.push(byte.into()),
                _ => text += &format!("\\u{unit:04x}"),
            }
        }
        text
    }

    /// Whether a variable is a built-in, or a block of them.
    pub fn is_built_in(&self, variable: &Variable) -> bool {
        let first = self.structure(&variable.ty).and_then(|structure| structure.members.first());
        variable.built_in.is_some() || first.is_some_and(|member| member.built_in.is_some())
    }

    fn list(&self, variable: &Variable) -> &'static str {
        let is_combined =
            matches!(&variable.ty.base, Base::Named(name) if name.contains("sampler"));
        match variable.kind {
            Kind::Input if self.is_built_in(variable) => "builtin_inputs",
            Kind::Output if self.is_built_in(variable) => "builtin_outputs",
            Kind::Input => "inputs",
            Kind::Output => "outputs",
            Kind::Sampler => "separate_samplers",
            Kind::CombinedImageSampler | Kind::UniformTexelBuffer if is_combined => "textures",
            Kind::CombinedImageSampler | Kind::UniformTexelBuffer | Kind::SampledImage => {
                "separate_images"
            }
            Kind::StorageImage | Kind::StorageTexelBuffer => "images",
            Kind::UniformBuffer => "ubos",
            Kind::StorageBuffer => "ssbos",
            Kind::InputAttachment => "subpass_inputs",
            Kind::AccelerationStructure => "acceleration_structures",
            Kind::Tensor => "tensors",
            Kind::AtomicCounter => "counters",
            Kind::PlainUniform => "uniforms",
            Kind::ShaderRecord => "shader_record_buffers",
            Kind::PushConstant => "push_constants",
        }
    }

    fn variable(&self, it: &Variable) -> Json {
        let block = self.structure(&it.ty);
        let goes_by_block = block.filter(|block| {
            !block.name.is_empty()
                && it.kind != Kind::PushConstant
                && (block.is_block || it.name.is_empty())
        });
        let is_descriptor = it.kind <= Kind::AtomicCounter;
        let used_by: Vec<&str> =
            it.used_by.iter().map(|&entry| &*self.entry_points[entry].name).collect();
        let mut item = json!({
            "name": goes_by_block.map_or(&it.name, |block| &block.name),
            "instance_name": goes_by_block.map(|_| &it.name),
            "set": it.set,
            "binding": it.binding,
            "location": it.location,
            "component": it.component,
            "index": it.index,
            "offset": it.offset,
            "input_attachment_index": it.input_attachment_index,
            "builtin": it.built_in.map(|it| it.to_string()),
            "format": it.format.and_then(format_name),
            "block_size": block.and_then(|it| it.size).filter(|_| it.kind < Kind::Input),
            "push_constant": (it.kind == Kind::PushConstant).then_some(true),
            "descriptor_type": is_descriptor.then(|| it.kind.name()),
            "count": it.count().filter(|_| is_descriptor),
            "used": !used_by.is_empty(),
            "used_by": used_by,
        });
        for name in it.access.names() {
            item[name] = json!(true);
        }
        with_type(item, &it.ty)
    }
}

fn without_nulls(mut item: Json) -> Json {
    if let Json::Object(fields) = &mut item {
        fields.retain(|_, value| !value.is_null());
    }
    item
}

fn with_type(mut item: Json, ty: &Type) -> Json {
    item["type"] = match &ty.base {
        Base::Named(name) if name == "accelerationStructureEXT" => json!("accelerationStructureNV"),
        Base::Named(name) => json!(name),
        Base::Structure(id) => json!(format!("_{}", id.0)),
    };
    item["physical_pointer"] = json!(ty.is_pointer.then_some(true));
    if !ty.array.is_empty() {
        let lengths = ty.array.iter().rev().map(|length| match *length {
            Length::Specialized { id, .. } => (id.0, false),
            _ => (length.value().unwrap_or(0), true),
        });
        let (numbers, are_literal): (Vec<u32>, Vec<bool>) = lengths.unzip();
        item["array"] = json!(numbers);
        item["array_size_is_literal"] = json!(are_literal);
    }
    without_nulls(item)
}

fn member(index: u32, it: &Member) -> Json {
    let item = json!({
        "name": if it.name.is_empty() { format!("_m{index}") } else { it.name.clone() },
        "offset": it.offset,
        "size": it.size,
        "array_stride": it.array_stride,
        "matrix_stride": it.matrix_stride,
        "row_major": it.is_row_major.then_some(true),
        "location": it.location,
        "builtin": it.built_in.map(|it| it.to_string()),
    });
    with_type(item, &it.ty)
}

fn entry_point(it: &EntryPoint) -> Json {
    let constant_id =
        |side| if let Length::Specialized { constant_id, .. } = side { constant_id } else { None };
    let constant_ids = it.workgroup_size.map(|size| size.map(constant_id));
    json!({
        "name": it.name,
        "mode": stage_name(it.model),
        "workgroup_size": it.workgroup_size.map(|size| size.map(|side| constant_id(side).or(side.value()))),
        "workgroup_size_is_spec_constant_id": constant_ids.map(|ids| ids.map(|id| id.is_some())),
        "workgroup_size_default": it.workgroup_size.map(|size| size.map(Length::value)),
    })
}

/// The file extension of a stage's shaders.
pub fn stage_name(model: Model) -> &'static str {
    match model {
        Model::Vertex => "vert",
        Model::TessellationControl => "tesc",
        Model::TessellationEvaluation => "tese",
        Model::Geometry => "geom",
        Model::Fragment => "frag",
        Model::GLCompute => "comp",
        Model::Kernel => "kernel",
        Model::TaskEXT | Model::TaskNV => "task",
        Model::MeshEXT | Model::MeshNV => "mesh",
        Model::RayGenerationKHR => "rgen",
        Model::IntersectionKHR => "rint",
        Model::AnyHitKHR => "rahit",
        Model::ClosestHitKHR => "rchit",
        Model::MissKHR => "rmiss",
        Model::CallableKHR => "rcall",
        _ => "unknown",
    }
}

/// The layout qualifier for a format.
pub fn format_name(format: ImageFormat) -> Option<String> {
    let name = format.name().filter(|_| format != ImageFormat::Unknown)?.to_lowercase();
    Some(
        name.replace("snorm", "_snorm")
            .replace("10a2", "10_a2")
            .replace("r11fg11fb10f", "r11f_g11f_b10f"),
    )
}
