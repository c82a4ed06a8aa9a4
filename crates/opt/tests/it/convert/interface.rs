//! The inputs and outputs between stages.

use spirant_opt::Components::*;
use spirant_opt::Conversion::*;
use spirant_opt::{LiveInputs, live_inputs};
use spirant_spirv::{BuiltIn, Grammar, Module};

use super::{Sample, glsl};

pub const VERTEX: &str = "
    layout(location = 0) in vec4 partly[4];
    layout(location = 4) in vec4 indexed[3];
    layout(location = 7) in mat2 matrix;
    layout(location = 0) out Block { vec4 a; vec4 b[2]; vec4 c; } block;
    layout(location = 4) out vec4 pair[2];
    layout(location = 6) out vec4 reread;
    void main() {
        reread = partly[1] + indexed[gl_VertexIndex];
        block.a = reread;
        block.b[1] = vec4(matrix[1], 0, 0);
        pair[0] = vec4(0);
        pair[gl_VertexIndex] = vec4(1);
        gl_Position = vec4(2);
        gl_PointSize = 3.0;
    }";

pub const GEOMETRY: &str = "
    layout(triangles) in;
    layout(points, max_vertices = 1) out;
    layout(location = 0) in Block { vec4 a; vec4 b[2]; vec4 c; } block[];
    layout(location = 4) in vec4 pair[][2];
    layout(location = 6) in dvec4 wide[];
    layout(location = 0) out mat2 matrix;
    void main() {
        gl_Position = block[gl_PrimitiveIDIn].b[1] + pair[gl_PrimitiveIDIn][1]
            + gl_in[0].gl_Position;
        matrix = mat2(wide[0].x);
    }";

/// The type that a variable holds, by its name in the listing.
fn held(sample: &Sample, name: &str) -> String {
    let text = sample.text();
    let (_, rest) = text.split_once(&format!("%{name} = OpVariable %_ptr_")).unwrap();
    rest.split(' ').next().unwrap().split_once('_').unwrap().1.into()
}

#[test]
fn the_unused_end_of_a_vertex_input_goes() {
    let short = glsl("vert", VERTEX).after(DeadComponents(VertexInputs));
    assert_eq!(held(&short, "partly"), "_arr_v4float_uint_2");
    assert_eq!(held(&short, "indexed"), "_arr_v4float_uint_3");
    glsl("geom", GEOMETRY).assert_untouched_by(DeadComponents(VertexInputs));
}

#[test]
fn between_stages_only_structures_get_shorter() {
    let members = |sample: &Sample, name: &str| {
        let ty = held(sample, name).replace("_arr_", "").replace("_uint_3", "");
        sample
            .text()
            .lines()
            .find(|line| line.starts_with(&format!("%{ty} = ")))
            .unwrap()
            .split(' ')
            .count()
            - 3
    };
    let outputs = glsl("vert", VERTEX).after(DeadComponents(Outputs));
    assert_eq!(members(&outputs, "block"), 2);
    assert_eq!(held(&outputs, "pair"), "_arr_v4float_uint_2");

    let inputs = glsl("geom", GEOMETRY).after(DeadComponents(Inputs));
    assert_eq!([members(&inputs, "block"), members(&inputs, "gl_in")], [2, 1]);
}

fn live(sample: &Sample) -> spirant_opt::Result<LiveInputs> {
    live_inputs(&Module::parse(&sample.words[..], Grammar::builtin()).unwrap())
}

#[test]
fn a_stage_tells_which_inputs_it_reads() {
    let geometry = live(&glsl("geom", GEOMETRY)).unwrap();
    assert_eq!(geometry, LiveInputs { locations: [2, 5, 6, 7].into(), built_ins: [].into() });

    let source = "in Block { layout(location = 7) float a; layout(location = 2) mat2 b; } block;
        layout(location = 0) out vec2 color;
        void main() { color = block.b[int(gl_FragCoord.x)]; }";
    let fragment = live(&glsl("frag", source)).unwrap();
    assert_eq!(fragment.locations, [2, 3].into());
    assert!(fragment.built_ins.contains(&BuiltIn::PointSize));
    assert!(live(&glsl("vert", VERTEX)).unwrap_err().to_string().starts_with("only the inputs of"));
}

#[test]
fn stores_go_unless_something_reads_them() {
    let next = live(&glsl("geom", GEOMETRY)).unwrap();
    let sample = glsl("vert", VERTEX);
    // `block.a`, `pair[0]` and the point size go.
    assert_eq!(sample.after(DeadOutputStores(next)).count("OpStore"), sample.count("OpStore") - 3);
    // The position stays, and so does what the shader reads itself.
    assert_eq!(sample.after(DeadOutputStores(LiveInputs::default())).count("OpStore"), 2);

    let captured = "layout(location = 0, xfb_offset = 0) out vec4 v;  void main() { v = vec4(1); }";
    glsl("vert", captured).assert_untouched_by(DeadOutputStores(LiveInputs::default()));
}

#[test]
fn arrays_and_matrices_become_a_variable_for_each_vector() {
    let split = glsl("geom", GEOMETRY).after(SplitInterface);
    assert_eq!(
        split.values("Location"),
        "block=0 matrix_0_=0 matrix_1_=1 pair_0_=4 pair_1_=5 wide=6"
    );
    assert_eq!(held(&split, "pair_1_"), "_arr_v4float_uint_3");
    assert!(
        split
            .lines("OpStore")
            .ends_with(&["OpStore %matrix_0_ _".into(), "OpStore %matrix_1_ _".into()])
    );

    let source =
        "layout(location = 1) in dmat2x3 m;  layout(location = 0, xfb_offset = 8) out vec2 v[2];
        void main() { v[1] = vec2(m * dvec2(1)); }";
    let split = glsl("vert", source).after(SplitInterface);
    assert_eq!(split.values("Location"), "m_0_=1 m_1_=3 v_0_=0 v_1_=1");
    assert_eq!(split.values("Offset"), "v_0_=8 v_1_=16");
    assert!(
        split
            .lines("OpCompositeConstruct")
            .contains(&"OpCompositeConstruct %mat2v3double _ _".into())
    );

    let refusal = glsl("vert", VERTEX).refusal(SplitInterface);
    assert_eq!(refusal, "`indexed` cannot be split, since an index into it is not constant");
}
