//! Compiles a shader that has an include through the crate `shaderc`, and prints its generator.

use shaderc::{CompileOptions, Compiler, OptimizationLevel, ResolvedInclude, ShaderKind};

fn main() {
    let compiler = Compiler::new().unwrap();
    let mut options = CompileOptions::new().unwrap();
    options.add_macro_definition("SIZE", Some("8"));
    options.set_optimization_level(OptimizationLevel::Performance);
    options.set_include_callback(|name, _, _, _| {
        let content = "layout(local_size_x = SIZE) in;\n".to_owned();
        Ok(ResolvedInclude { resolved_name: name.to_owned(), content })
    });
    let compile = |source| {
        compiler.compile_into_spirv(source, ShaderKind::Compute, "a.comp", "main", Some(&options))
    };

    let error = compile("#version 450\nvoid main() { missing; }").err().unwrap();
    assert!(error.to_string().contains("a.comp:2: error: 'missing'"), "{error}");

    let module = compile("#version 450\n#include \"size.glsl\"\nvoid main() {}").unwrap();
    println!("generator {}", module.as_binary()[2] >> 16);
}
