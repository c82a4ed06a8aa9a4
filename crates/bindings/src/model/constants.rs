//! The numbers that a host needs: where things are bound, and the layout of the pipeline.

use rustc_hash::FxHashSet;
use spirant_reflect::{Length, Pipeline, Variable, VariableKind as Kind};
use spirant_spirv::ExecutionModel;

use super::{
    Alias, Constant, Element, Field, HostType, Model, Name, Origin, Row, Structure, Table,
};
use crate::names::upper_snake_case;

pub fn add(model: &mut Model, pipeline: &Pipeline) {
    runtime_arrays(model);
    descriptors(model, pipeline);
    locations(model, pipeline);
    workgroups(model, pipeline);
    for merged in &pipeline.specialization_constants {
        let constant = &merged.constant;
        // One without a name is a side of the workgroup, or its number is all that there is to say.
        if !constant.name.is_empty() {
            let name = Name::or_else(&constant.name, || format!("id{}", constant.constant_id));
            model.constant(&name, "CONSTANT_ID", constant.constant_id);
        }
    }
    layout(model, pipeline);

    // Stages often declare the same thing.
    let mut seen = FxHashSet::default();
    model.constants.retain(|constant| seen.insert((constant.name.text.clone(), constant.value)));
}

impl Model {
    /// Adds a constant such as `VIEW_PROJ_BINDING`, for `viewProj` and `BINDING`.
    fn constant(&mut self, of: &Name, what: &str, value: u32) {
        let name = Name { text: format!("{}_{what}", upper_snake_case(&of.text)), ..*of };
        self.constants.push(Constant { name, value: value.into(), is_size: false });
    }

    fn table(&mut self, row_name: &str, columns: &[&str], rows: impl Iterator<Item = Row>) {
        let word = HostType::number(Element::Unsigned, 4);
        let field = |(index, name): (u64, &&str)| Field::part(name, word.clone(), 4 * index);
        let fields = (0..).zip(columns).map(field).collect();
        let size = 4 * columns.len() as u64;
        self.structures.push(Structure::padded(Name::fixed(row_name), fields, None, size));

        let name = upper_snake_case(row_name);
        self.tables.push(Table {
            name: Name::fixed(&format!("{name}S")),
            count: Name::fixed(&format!("{name}_COUNT")),
            row_type: self.structures.len() - 1,
            rows: rows.collect(),
        });
    }
}

/// C++ has no flexible array member, so each runtime array is also a type and two numbers.
fn runtime_arrays(model: &mut Model) {
    for structure in &model.structures {
        let Some(tail) = &structure.tail else { continue };
        let name = Name::invented(format!("{}Element", structure.name.text));
        model.aliases.push(Alias { name, ty: tail.ty.clone() });

        let array = upper_snake_case(&format!("{}_{}", structure.name.text, tail.name.text));
        for (what, value) in [("OFFSET", tail.offset), ("STRIDE", tail.ty.size)] {
            let name = Name { text: format!("{array}_{what}"), origin: Origin::Shader };
            model.constants.push(Constant { name, value, is_size: true });
        }
    }
}

fn descriptors(model: &mut Model, pipeline: &Pipeline) {
    for layout in &pipeline.sets {
        for binding in &layout.bindings {
            for &declaration in &binding.declarations {
                let invent = || format!("set{}_binding{}", layout.set, binding.binding);
                let name = Name::or_else(pipeline.name(declaration), invent);
                model.constant(&name, "SET", layout.set);
                model.constant(&name, "BINDING", binding.binding);
            }
        }
    }
}

/// The host feeds the vertex stage and takes the outputs of the fragment stage. It has no part in
/// the locations between them.
fn locations(model: &mut Model, pipeline: &Pipeline) {
    let ends = [(ExecutionModel::Vertex, Kind::Input), (ExecutionModel::Fragment, Kind::Output)];
    for (stage, kind) in ends {
        let own = pipeline.stages.iter().find(|own| own.entry_point.model == stage);
        let Some(own) = own else { continue };
        let reflection = &pipeline.modules[own.module].reflection;
        let is_own = |variable: &&Variable| {
            let mut users = variable.used_by.iter().map(|&entry| &reflection.entry_points[entry]);
            variable.used_by.is_empty() || users.any(|entry| entry.model == stage)
        };

        for variable in reflection.of_kind(kind).filter(is_own) {
            let Some(location) = variable.location else { continue };
            let name = Name::or_else(&variable.name, || format!("{}{location}", kind.name()));
            model.constant(&name, "LOCATION", location);
        }
    }
}

fn workgroups(model: &mut Model, pipeline: &Pipeline) {
    let sized = || {
        let stages = pipeline.stages.iter();
        stages.filter_map(|stage| Some((stage, stage.entry_point.workgroup_size?)))
    };
    let is_alone = sized().count() == 1;

    for (stage, sides) in sized() {
        let name = match &*stage.entry_point.name {
            _ if is_alone => Name::fixed("workgroup_size"),
            "main" => Name::invented(format!("{}_workgroup_size", stage.flag())),
            own => Name::invented(format!("{own}_workgroup_size")),
        };
        for (axis, side) in ["X", "Y", "Z"].into_iter().zip(sides) {
            if let Some(value) = side.value() {
                model.constant(&name, axis, value);
            }
            if let Length::Specialized { constant_id: Some(number), .. } = side {
                model.constant(&name, &format!("{axis}_CONSTANT_ID"), number);
            }
        }
    }
}

fn layout(model: &mut Model, pipeline: &Pipeline) {
    let count = pipeline.sets.last().map_or(0, |last| last.set.saturating_add(1));
    model.constant(&Name::fixed("set"), "COUNT", count);

    let bindings = pipeline.sets.iter().flat_map(|layout| {
        layout.bindings.iter().map(|own| {
            let kind = own.kind.descriptor_type().unwrap_or_default();
            Row {
                values: vec![layout.set, own.binding, kind, own.count.unwrap_or(0), own.stages.0],
                note: format!("{} for {}", own.kind.name(), own.stages),
            }
        })
    });
    let columns = ["set", "binding", "descriptor_type", "descriptor_count", "stage_flags"];
    model.table("SetLayoutBinding", &columns, bindings);

    let ranges = pipeline.push_constant_ranges.iter().map(|range| Row {
        values: vec![range.stages.0, range.offset, range.size],
        note: range.stages.to_string(),
    });
    model.table("PushConstantRange", &["stage_flags", "offset", "size"], ranges);

    let attributes = pipeline.vertex_attributes.iter().map(|attribute| Row {
        values: vec![attribute.location, attribute.format.vk_format, attribute.format.size()],
        note: attribute.format.to_string(),
    });
    model.table("VertexAttribute", &["location", "format", "size"], attributes);
}
