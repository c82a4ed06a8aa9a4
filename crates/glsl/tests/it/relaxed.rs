//! The relaxed rules, which put plain uniforms and counters in blocks.

use spirant_glsl::{Backing, Options, Unit, compile};
use spirant_spirv::TargetEnv;
use spirant_syntax::{NoIncludes, Source, Stage};

use crate::{disassembly, source};

#[test]
fn a_relaxed_counter_stays_in_its_buffer_under_nonuniform() {
    let counters = ["nonuniformEXT(nonuniformEXT(all[1]))", "nonuniformEXT(nonuniformEXT(all)[1])"];
    for counter in counters {
        let shader = format!(
            "layout(binding = 0) uniform atomic_uint all[2];
            void main() {{ atomicCounterIncrement({counter}); }}"
        );
        let shader = source("EXT_nonuniform_qualifier", &shader);
        let text = disassembly(&[(Stage::Compute, &shader)], "vulkan1.2-relaxed");
        assert!(text.contains("OpAtomicI") && !text.contains("_ptr_Function"), "{text}");
    }
}

#[test]
fn a_block_that_the_relaxed_rules_lay_out_is_checked_like_any_other() {
    let rows = [
        ("uniform uint cells[65536][65536];", "the block is larger than the limit of 4 GiB"),
        (
            "buffer Tight { float pair[2]; layout(offset = 16) float last; };",
            "`last` lies before the end of `pair`",
        ),
    ];
    for (declaration, message) in rows {
        let mut options = Options { link: true, auto_bindings: true, ..Options::default() };
        options.set_target(TargetEnv::parse("vulkan1.2"));
        options.relaxed_rules.enabled = true;
        options.relaxed_rules.backings.push(("Tight".into(), Backing::Uniform));
        let text = source("", &format!("{declaration} void main() {{}}"));
        let unit = Unit::new(Source::new("a.comp", text)).stage(Stage::Compute);
        let reports = compile(vec![unit], &options, &mut NoIncludes).reports;
        assert_eq!(reports.iter().map(|report| &report.message).collect::<Vec<_>>(), [message]);
    }
}
