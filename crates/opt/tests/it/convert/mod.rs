//! The tests of the conversions, and the helpers that they share.

mod descriptors;
mod features;
mod flags;
mod interface;
mod memory;
mod precision;
mod random;
mod samplers;
mod structures;

use spirant_glsl::{DebugInfo, Options, Unit, compile};
use spirant_opt::{Conversion, Level, OptimizeOptions, Pass, optimize};
use spirant_spirv::TargetEnv;
use spirant_syntax::{NoIncludes, Source};

use crate::listing;

/// A module, and what it must be valid for.
#[derive(Clone)]
struct Sample {
    words: Vec<u32>,
    target: TargetEnv,
}

/// A shader for Vulkan 1.1, whose entry points list only inputs and outputs.
#[track_caller]
fn glsl(stage: &str, source: &str) -> Sample {
    Sample::compiled(stage, source, "vulkan1.1", DebugInfo::None)
}

/// A module that need not follow the rules of Vulkan.
fn assembly(text: &str) -> Sample {
    Sample { words: crate::words(text), target: TargetEnv::SPIRV_1_6 }
}

impl Sample {
    #[track_caller]
    fn compiled(stage: &str, source: &str, target: &str, debug_info: DebugInfo) -> Sample {
        let target = TargetEnv::parse(target).unwrap();
        let mut options = Options { debug_info, validate: false, ..Options::default() };
        options.set_target(Some(target));
        let unit =
            Unit::new(Source::new(format!("test.{stage}"), format!("#version 460\n{source}")));
        let mut outcome = compile(vec![unit], &options, &mut NoIncludes);
        assert!(!outcome.has_errors(), "{:#?}", outcome.reports);
        Sample { words: outcome.modules.remove(0).words, target }
    }

    fn try_pass(&self, pass: Pass) -> spirant_opt::Result<Sample> {
        let rules = spirant_val::Options::new(self.target).with_optional_features();
        let options = OptimizeOptions::default().pass(pass).validation(Some(rules));
        Ok(Sample { words: optimize(&self.words, &options)?, target: self.target })
    }

    /// The result, which must be valid.
    #[track_caller]
    fn after(&self, conversion: Conversion) -> Sample {
        self.try_pass(Pass::Convert(conversion)).unwrap()
    }

    #[track_caller]
    fn optimized(&self) -> Sample {
        self.try_pass(Pass::Optimize(Level::Performance)).unwrap()
    }

    /// The message with which a conversion fails.
    #[track_caller]
    fn refusal(&self, conversion: Conversion) -> String {
        match self.try_pass(Pass::Convert(conversion)) {
            Ok(result) => panic!("there is no error:\n{}", result.text()),
            Err(error) => error.to_string(),
        }
    }

    #[track_caller]
    fn assert_untouched_by(&self, conversion: Conversion) {
        let renumbered = self.try_pass(Pass::CompactIds).unwrap();
        assert_eq!(self.after(conversion).text(), renumbered.text());
    }

    fn text(&self) -> String {
        listing(&self.words)
    }

    /// How often its text has a word, such as an opcode.
    fn count(&self, word: &str) -> usize {
        crate::count(&self.text(), word)
    }

    /// The lines that have a word. Each is without its result id, and with `_` for an id that is
    /// only a number.
    fn lines(&self, word: &str) -> Vec<String> {
        let text = self.text();
        let lines = text.lines().filter(|line| line.split(' ').any(|found| found == word));
        let shown = |word| match str::strip_prefix(word, '%') {
            Some(id) if id.parse::<u32>().is_ok() => "_",
            _ => word,
        };
        let plain = |line| str::split_once(line, " = ").map_or(line, |(_, rest)| rest);
        lines.map(|line| plain(line).split(' ').map(shown).collect::<Vec<_>>().join(" ")).collect()
    }

    /// The targets of a decoration with their values, in order of name: `a=0 b=1`.
    fn values(&self, decoration: &str) -> String {
        let pair = |line: &String| {
            let (target, value) = line.split_once(&format!(" {decoration} ")).unwrap();
            let target = target.split_once(" %").map_or("_", |(_, name)| name);
            format!("{}={value}", target.replace(' ', "."))
        };
        let mut pairs: Vec<String> = self.lines(decoration).iter().map(pair).collect();
        pairs.sort();
        pairs.join(" ")
    }
}
