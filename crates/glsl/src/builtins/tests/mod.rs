//! Tests that are generated from the tables, so that a new row is tested without further work.

mod extensions;
mod overloads;

use spirant_spirv::Version as SpirvVersion;
use spirant_syntax::{Client, Format, NoIncludes, PreprocessorOptions, Session, Source, Stage};

use super::samples::Setting;
use super::*;
use crate::ir::Class;
use crate::{Options, Unit, compile};

/// What the types and the narrower rules of any row may need.
const HELPERS: &str = "EXT_shader_explicit_arithmetic_types EXT_bfloat16 EXT_float_e4m3 \
    EXT_float_e5m2 EXT_float_e2m1 EXT_float_e2m3 EXT_float_e3m2 EXT_float_ue8m0 EXT_float_mxint8 \
    EXT_long_vector EXT_shader_image_int64 AMD_gpu_shader_half_float_fetch \
    EXT_samplerless_texture_functions EXT_shader_atomic_int64 EXT_shader_atomic_float \
    EXT_shader_atomic_float2 EXT_shader_subgroup_extended_types_int8 \
    EXT_shader_subgroup_extended_types_int16 EXT_shader_subgroup_extended_types_int64 \
    EXT_shader_subgroup_extended_types_float16 EXT_ray_query AMD_gpu_shader_half_float \
    EXT_shader_invocation_reorder NV_shader_invocation_reorder";

impl Setting {
    /// The declarations that a shader of this stage cannot do without.
    fn required_declarations(&self, body: &str) -> &'static str {
        match self.stage {
            Stage::Geometry => "layout(points) in; layout(points, max_vertices = 1) out;",
            Stage::TessControl => "layout(vertices = 3) out;",
            Stage::TessEvaluation => "layout(triangles) in;",
            Stage::Mesh if body.contains("PointIndices") => {
                "layout(points, max_vertices = 3, max_primitives = 1) out;"
            }
            Stage::Mesh if body.contains("LineIndices") => {
                "layout(lines, max_vertices = 3, max_primitives = 1) out;"
            }
            Stage::Mesh => {
                "layout(local_size_x = 1) in; layout(triangles, max_vertices = 3, max_primitives \
                 = 1) out;"
            }
            Stage::Compute | Stage::Task => "layout(local_size_x = 1) in;",
            _ if self.version != "100" && !self.version.ends_with("es") => "",
            _ => "precision highp float;",
        }
    }

    /// Compiles a shader, and validates its module. Gives the first message if either fails.
    fn check(&self, globals: &str, body: &str) -> Result<(), String> {
        let layouts = self.required_declarations(body);
        let extensions: String =
            self.extensions.iter().map(|name| format!("#extension {name} : require\n")).collect();
        let text = format!(
            "#version {}\n{extensions}{layouts}\n{globals}\nvoid main() {{\n{body}\n}}\n",
            self.version
        );

        let spirv_version =
            if self.client == Client::OpenGl { SpirvVersion::V1_0 } else { SpirvVersion::V1_5 };
        let options = Options {
            client: self.client,
            spirv_version,
            auto_bindings: true,
            auto_locations: true,
            ..Options::default()
        };
        let unit = Unit {
            source: Source::new("test", text.as_str()),
            stage: Some(self.stage),
            default_stage: None,
        };

        let outcome = compile(vec![unit], &options, &mut NoIncludes);
        if let Some(report) = outcome.reports.first() {
            return Err(format!(
                "{}{}",
                report.render(Format::Short),
                report.place.as_ref().map_or("", |place| &place.text)
            ));
        }
        Ok(())
    }

    fn with_helpers(mut self) -> Self {
        if self.client == Client::Vulkan {
            for name in HELPERS.split(' ') {
                let extension = Extension::find(&format!("GL_{name}")).expect("an extension");
                self.extensions.push(extension.name());
            }
        }
        self
    }
}

fn assert_no_faults(faults: &[String]) {
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(40)].join("\n")
    );
}

#[test]
fn every_variable_and_constant_can_be_read() {
    let mut faults = Vec::new();
    for (entry, row) in Namespace::Names
        .entries()
        .flat_map(|entry| entry.rows.get().iter().map(move |row| (entry, row)))
    {
        let name = entry.name.get();
        let mut setting = Setting::of(row.gate);
        let is_array = match row.meaning {
            Meaning::Variable(variable) => variable.ty.extent != Extent::None,
            Meaning::Member(variable) if !variable.arrayed_only && !variable.outputs_only => {
                let allowed = |&stage: &Stage| row.gate.get().has_stage(stage);
                setting.stage =
                    [Stage::Vertex, Stage::Geometry].into_iter().find(allowed).expect("a stage");
                variable.ty.extent != Extent::None
            }
            Meaning::Constant(_) | Meaning::Special(_) => false,
            _ => continue,
        };
        let value = format!("{name}{}", if is_array { "[0]" } else { "" });

        // A mesh shader cannot read its outputs.
        let statement = if setting.stage == Stage::Mesh {
            format!("{value};")
        } else {
            format!("bool same = {value} == {value};")
        };
        faults.extend(setting.check("", &statement).err().map(|fault| format!("{name}: {fault}")));
    }
    assert_no_faults(&faults);
}

/// The parser has a list of its own, in `word.rs` of `spirant-syntax`.
#[test]
fn the_parser_knows_every_qualifier_and_template() {
    let mut faults = Vec::new();
    for entry in Namespace::Names.entries() {
        let name = entry.name.get();
        for row in entry.rows.get() {
            let declaration = match row.meaning {
                Meaning::Qualifier(Word::Intrinsic(_)) => format!("{name}(1) float a;"),
                Meaning::Qualifier(_) => format!("{name} float a;"),
                Meaning::Template(Class::Spirv, _) => format!("{name}(1) a;"),
                Meaning::Template(..) => format!("{name}<float, 1> a;"),
                _ => continue,
            };

            let mut session = Session::default();
            let source = Source::new("test", declaration);
            let file = session.preprocess(source, &PreprocessorOptions::default(), &mut NoIncludes);
            session.parse(&file);
            if session.has_errors() {
                faults.push(format!("the parser takes `{name}` for a name"));
            }
        }
    }
    assert_no_faults(&faults);
}
