//! What a debugger finds in a module beside lines and variables.

use crate::shaders::sandbox;

#[test]
fn a_debug_module_records_its_options() {
    let sandbox = sandbox();
    let processes = [
        "OpModuleProcessed \"define-macro VALUE=(2)\"",
        "OpModuleProcessed \"target-env spirv1.5\"",
        "OpModuleProcessed \"target-env vulkan1.2\"",
        "OpModuleProcessed \"entry-point main\"",
    ];
    let arguments =
        "OpString \"'-DVALUE=(2)' -UB --client vulkan100 --target-env vulkan1.0 --entry-point go --invert-y\"";
    sandbox.assert_modules(&[
        ("glslang -gVS --target-env vulkan1.2 -DVALUE=(2) value.vert", &processes),
        ("compile -g -O --target-env=vulkan1.2 -DVALUE=(2) value.vert", &processes),
        ("compile --target-env=vulkan1.2 -DVALUE=2 value.vert", &["!OpModuleProcessed"]),
        ("glslang -V -gV -DVALUE=(2) -UB -e go --iy value.vert", &[arguments, "!OpModuleProcessed"]),
        ("compile -g -DVALUE=2 value.vert", &["\"// OpModuleProcessed define-macro VALUE=2 //", "#line 1 #version"]),
    ]);
}
