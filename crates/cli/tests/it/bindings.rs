//! `bindings`.

use crate::sandbox::Sandbox;

fn with_stages() -> Sandbox {
    let sandbox = Sandbox::new();
    let source = "#version 450
        layout(binding = 1) uniform Camera { TYPE eye; };
        layout(location = 0) out vec4 colour;
        void main() { colour.x = eye.x; }";
    sandbox.write("lit/mesh.vert", source).write("lit/mesh.frag", source);
    sandbox
}

#[test]
fn it_writes_each_language_and_keeps_names_when_it_optimizes() {
    let sandbox = with_stages();
    let code = |flags: &str| {
        sandbox.succeeds(&format!("bindings {flags} -O -DTYPE=vec3 lit/mesh.vert lit/mesh.frag"))
    };
    assert!(code("--language rust").contains("pub eye: [f32; 3],"));
    assert!(code("--language rust --bytemuck").contains("::bytemuck::Pod"));
    assert!(code("--language c").contains("#define MESH_CAMERA_BINDING 1u"));
    assert!(code("--language cpp --name lit").contains("namespace lit {"));
}

#[test]
fn an_error_leaves_the_output_alone() {
    let sandbox = with_stages();
    sandbox.write("a.h", "old").succeeds("compile -DTYPE=ivec3 lit/mesh.vert -o a.spv");
    let error = sandbox.fails("bindings --language c -DTYPE=vec3 a.spv lit/mesh.frag -o a.h");
    assert!(error.contains("a.spv has `ivec3 eye`"), "{error}");
    assert_eq!(sandbox.read("a.h"), b"old");

    assert!(sandbox.fails("bindings a.spv").contains("`--language` is needed"));
    assert!(sandbox.fails("bindings --language c --bytemuck a.spv").contains("only for Rust"));
    assert!(sandbox.fails("bindings --language c a.spv -o a.spv").contains("a.spv"));
}
