//! Sets and bindings.

use spirant_opt::{Conversion, Pass};

use crate::{Shader, after};

#[test]
fn switching_a_set_moves_only_its_resources() {
    let notes = "OpDecorate %data DescriptorSet 1  OpDecorate %data Binding 1";
    let text = Shader { notes, ..Shader::default() }.text();
    let switched =
        |from| after(&[Pass::Convert(Conversion::SwitchDescriptorSet { from, to: 3 })], &text);
    assert!(switched(1).contains("%data DescriptorSet 3\nOpDecorate %data Binding 1"));
    assert!(switched(0).contains("%data DescriptorSet 1"));
}
