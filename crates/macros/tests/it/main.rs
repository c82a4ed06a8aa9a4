//! The macro as a user calls it.

use spirant_macros::include_glsl;

#[test]
fn options_reach_the_compiler() {
    static PLAIN: &[u32] = include_glsl!("tests/it/shaders/tint.frag", define = "GAIN=2.5");
    let tuned = include_glsl!(
        "tests/it/shaders/tint.frag",
        define = "GAIN=2.5",
        stage = "fragment",
        target = "vulkan1.2",
        optimize = "size",
    );
    assert!(PLAIN.contains(&2.5f32.to_bits()));
    assert_eq!((PLAIN[1], tuned[1]), (0x0001_0000, 0x0001_0500));
    assert!(tuned.len() < PLAIN.len());
}
