//! The JSON report. Where `spirv-cross --reflect` has a field, this has it with the same name and
//! meaning. A field that does not apply is built as null, and then left out.

use serde_json::{Map, Value as Json, json};
use spirant_spirv::Id;

use crate::interface::{
    EntryPoint, Reflection, SpecializationConstant, Value, Variable, VariableKind as Kind,
};
use crate::spelling::{format_name, stage_name};
use crate::types::{Base, Length, Member, Structure, Type};

impl Reflection {
    /// The report of `spirant reflect --json`. It is ASCII, so no name in it can control a
    /// terminal.
    pub fn to_json(&self) -> String {
        to_ascii(&format!("{:#}\n", self.report()))
    }

    pub(crate) fn report(&self) -> Json {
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
        for constant in &self.specialization_constants {
            add("specialization_constants", specialization_constant(constant));
        }

        if !self.structures.is_empty() {
            let entry = |(&id, declared)| (type_key(id), structure(id, declared));
            report.insert("types".into(), self.structures.iter().map(entry).collect());
        }
        Json::Object(report)
    }

    /// The name of the list that holds a variable.
    fn list(&self, variable: &Variable) -> &'static str {
        let is_combined = matches!(variable.ty.base, Base::Image(image) if image.is_combined);
        match variable.kind {
            Kind::Input if self.is_built_in(variable) => "builtin_inputs",
            Kind::Output if self.is_built_in(variable) => "builtin_outputs",
            Kind::Input => "inputs",
            Kind::Output => "outputs",
            Kind::Sampler => "separate_samplers",
            // `samplerBuffer` and `textureBuffer` are of one kind, but go to different lists.
            Kind::UniformTexelBuffer if is_combined => "textures",
            Kind::CombinedImageSampler => "textures",
            Kind::UniformTexelBuffer | Kind::SampledImage => "separate_images",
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

    fn variable(&self, variable: &Variable) -> Json {
        let kind = variable.kind;
        let block = self.structure(&variable.ty);
        let used_by: Vec<&str> =
            variable.used_by.iter().map(|&entry| &*self.entry_points[entry].name).collect();
        let mut item = json!({
            "name": variable.name,
            "set": variable.set,
            "binding": variable.binding,
            "location": variable.location,
            "component": variable.component,
            "index": variable.index,
            "offset": variable.offset,
            "input_attachment_index": variable.input_attachment_index,
            "builtin": variable.built_in.map(|built_in| built_in.to_string()),
            "format": variable.format.and_then(format_name),
            "push_constant": flag(kind == Kind::PushConstant),
            "used": !used_by.is_empty(),
            "used_by": used_by,
        });

        // As in spirv-cross, a block goes by the name of its type, unless it holds push constants.
        if let Some(block) = block
            && !block.name.is_empty()
            && kind != Kind::PushConstant
            && (block.is_block || variable.name.is_empty())
        {
            item["name"] = json!(block.name);
            item["instance_name"] = json!(variable.name);
        }
        if !matches!(kind, Kind::Input | Kind::Output) {
            item["block_size"] = json!(block.and_then(|block| block.size));
        }
        if kind.is_descriptor() {
            item["descriptor_type"] = json!(kind.name());
            item["count"] = json!(variable.count());
        }
        for name in variable.access.names() {
            item[name] = json!(true);
        }
        with_type(item, &variable.ty)
    }
}

/// Escapes all but printable ASCII. Outside its strings, the text has nothing else but line breaks.
pub(crate) fn to_ascii(text: &str) -> String {
    let mut ascii = String::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7F) => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii
}

/// A field that is either `true` or left out.
fn flag(is_set: bool) -> Json {
    if is_set { json!(true) } else { Json::Null }
}

pub(crate) fn without_nulls(mut item: Json) -> Json {
    if let Json::Object(fields) = &mut item {
        fields.retain(|_, value| !value.is_null());
    }
    item
}

/// The key of a structure in `types`.
fn type_key(Id(number): Id) -> String {
    format!("_{number}")
}

fn with_type(mut item: Json, ty: &Type) -> Json {
    item["type"] = match ty.base {
        // spirv-cross has the older name.
        Base::AccelerationStructure => json!("accelerationStructureNV"),
        Base::Structure(id) => json!(type_key(id)),
        base => json!(base.to_string()),
    };
    item["physical_pointer"] = flag(ty.is_pointer);

    // The lengths go from the innermost, and a specialized one is given by its id.
    if !ty.array.is_empty() {
        let lengths = ty.array.iter().rev().map(|length| match *length {
            Length::Specialized { id: Id(number), .. } => (number, false),
            _ => (length.value().unwrap_or(0), true),
        });
        let (numbers, are_literal): (Vec<u32>, Vec<bool>) = lengths.unzip();
        item["array"] = json!(numbers);
        item["array_size_is_literal"] = json!(are_literal);
    }
    without_nulls(item)
}

fn structure(id: Id, structure: &Structure) -> Json {
    let name = if structure.name.is_empty() { type_key(id) } else { structure.name.clone() };
    let members: Vec<Json> = structure.members.iter().enumerate().map(member).collect();
    without_nulls(json!({"name": name, "size": structure.size, "members": members}))
}

fn member((index, member): (usize, &Member)) -> Json {
    let item = json!({
        "name": if member.name.is_empty() { format!("_m{index}") } else { member.name.clone() },
        "offset": member.offset,
        "size": member.size,
        "array_stride": member.array_stride,
        "matrix_stride": member.matrix_stride,
        "row_major": flag(member.is_row_major),
        "location": member.location,
        "builtin": member.built_in.map(|built_in| built_in.to_string()),
    });
    with_type(item, &member.ty)
}

pub(crate) fn specialization_constant(constant: &SpecializationConstant) -> Json {
    let default = match constant.default {
        Value::Bool(value) => json!(value),
        Value::Signed(value) => json!(value),
        Value::Unsigned(value) => json!(value),
        Value::Float(value) => json!(value),
    };
    json!({
        "name": constant.name,
        "id": constant.constant_id,
        "type": constant.ty.name(),
        "variable_id": constant.id.0,
        "default_value": default,
    })
}

pub(crate) fn entry_point(point: &EntryPoint) -> Json {
    let mut item = json!({"name": point.name, "mode": stage_name(point.model)});
    let Some(size) = point.workgroup_size else { return item };

    // As in spirv-cross, a side that a client can set holds the number of its constant.
    let constant_id = |side| match side {
        Length::Specialized { constant_id, .. } => constant_id,
        _ => None,
    };
    item["workgroup_size"] = json!(size.map(|side| constant_id(side).or(side.value())));
    item["workgroup_size_is_spec_constant_id"] =
        json!(size.map(|side| constant_id(side).is_some()));
    item["workgroup_size_default"] = json!(size.map(Length::value));
    item
}
