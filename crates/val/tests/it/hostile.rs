//! Any words get a verdict, on a small stack and in little memory.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use spirant_spirv::{MAGIC, Version};
use spirant_val::{Options, validate};

use crate::rules::{FILES, cases};
use crate::sketch::Sketch;

static VALID: LazyLock<Vec<(Vec<u32>, Options)>> = LazyLock::new(|| {
    let sketches =
        FILES.iter().flat_map(|file| cases(file)).map(|([good, _], _)| Sketch::new(&good));
    sketches.map(|sketch| (sketch.words(), sketch.options)).collect()
});

/// Small numbers are likely to be ids or enumerants, and so to reach the deeper rules.
fn word() -> impl Strategy<Value = u32> {
    prop_oneof![0..40u32, any::<u32>()]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_module_gets_a_verdict_that_points_into_it(
        which: Index,
        changes in prop::collection::vec((any::<Index>(), word()), 1..4),
    ) {
        let (mut words, options) = which.get(&VALID).clone();
        for (place, value) in changes {
            *place.get_mut(&mut words) = value;
        }
        if let Err(error) = validate(&words, &options) {
            prop_assert!(!error.message.is_empty());
            prop_assert!(error.instruction.is_none_or(|blamed| blamed.word < words.len()));
        }
    }
}

#[test]
fn a_module_cut_short_is_refused() {
    let words = Sketch::new("IAdd uint u1 u2").words();
    assert!(
        (0..words.len()).all(|length| validate(&words[..length], &Options::default()).is_err())
    );
}

#[test]
fn a_huge_bound_costs_nothing() {
    let mut options = Options::default();
    options.limits.id_bound = u32::MAX;
    let head = [MAGIC, Version::V1_0.0, 0, u32::MAX, 0];
    // OpCapability Shader, OpCapability Linkage, OpMemoryModel, and an OpTypeVoid with the last id.
    let body = [0x2_0011, 1, 0x2_0011, 5, 0x3_000E, 0, 1, 0x2_0013, u32::MAX - 1];
    assert_eq!(validate(&[&head[..], &body].concat(), &options), Ok(()));
}

#[test]
fn long_chains_fit_a_small_stack() {
    const LENGTH: usize = 5000;
    let mut text =
        String::from("@vulkan1.2 a0 = TypeArray uint u1; Decorate a0 ArrayStride 4; Branch b0;");
    // Each step adds a link to three chains: of array types, of blocks and of calls.
    for (i, next) in (0..LENGTH).zip(1..) {
        text += &format!(
            "a{next} = TypeArray a{i} u1; Decorate a{next} ArrayStride 4;
             b{i} = Label; Branch b{next};
             g{i} = Function void None fn; Label; FunctionCall void g{next}; Return; FunctionEnd;"
        );
    }
    text += &format!(
        "g{LENGTH} = Function void None fn; Label; Return; FunctionEnd;
         b{LENGTH} = Label; FunctionCall void g0;
         block = TypeStruct a{LENGTH}; Decorate block Block; MemberDecorate block 0 Offset 0;
         Load block ssbo"
    );

    let sketch = Sketch::new(&text);
    let words = sketch.words();
    let options = sketch.options;
    let thread =
        std::thread::Builder::new().stack_size(128 << 10).spawn(move || validate(&words, &options));
    assert_eq!(thread.unwrap().join().unwrap(), Ok(()));
}

#[test]
fn a_product_of_sizes_meets_the_limit_on_steps() {
    let verdict = |count: usize, unlimited_steps: bool| {
        let decorations = "Decorate g UserSemantic \"s\";".repeat(count);
        let uses = "GroupDecorate g private;".repeat(count);
        validate(
            &Sketch::new(&format!("{decorations} g = DecorationGroup; {uses}")).words(),
            &Options { unlimited_steps, ..Options::default() },
        )
    };
    assert_eq!([verdict(100, false), verdict(1000, true)], [Ok(()), Ok(())]);
    assert!(
        verdict(1000, false).unwrap_err().message.contains("more than the limit of 16777216 steps")
    );
}
