//! `bindgen IN.wasm OUT_DIR` does what the `wasm-bindgen` command would. Being in this workspace,
//! it always has the version of the library that the modules were built with.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bindgen IN.wasm OUT_DIR".into());
    };

    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true);
    // It lets `instance.ts` replace an instance that has trapped.
    bindgen.reset_state_function(true);
    Ok(bindgen.generate(folder)?)
}
