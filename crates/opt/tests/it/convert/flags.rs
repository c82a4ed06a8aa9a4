//! The values that the flags of conversions take.

use spirant_opt::Conversion::{self, *};
use spirant_opt::{PASS_FLAGS, Packing, Pass};

fn parsed(name: &str, value: &str) -> Option<Conversion> {
    let flag = PASS_FLAGS.iter().find(|flag| flag.usage.starts_with(name)).unwrap();
    match &flag.passes(name, Some(value)).ok()?[..] {
        [Pass::Convert(conversion)] => Some(conversion.clone()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn values_are_written_as_for_spirv_opt() {
    let rows = [
        ("--convert-to-sampled-image", " 0:1  2:3", CombineSamplers(vec![(0, 1), (2, 3)])),
        ("--switch-descriptorset", "4:0", SwitchDescriptorSet { from: 4, to: 0 }),
        ("--modify-maximal-reconvergence", "remove", MaximalReconvergence(false)),
        (
            "--struct-packing",
            "a::B:hlslCbufferPackOffset",
            PackStructure("a::B".into(), Packing::HlslCbuffer),
        ),
    ];
    for (name, value, expected) in rows {
        assert_eq!(parsed(name, value), Some(expected));
        for bad in ["", "1", "1:", "0:-1", "0:4294967296", "B:std999"] {
            assert_eq!(parsed(name, bad), None, "{name}={bad}");
        }
    }
}
