//! Each single pass does its own work, and no other.

mod control;
mod legalize;
mod loops;
mod values;
mod variables;

use spirant_opt::{PASS_FLAGS, Pass};

use crate::{Shader, after, count};

/// The passes of some flags, such as `--ccp --scalar-replacement=4`.
fn passes(flags: &str) -> Vec<Pass> {
    let passes_of = |word: &str| {
        let (name, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let row = PASS_FLAGS.iter().find(|row| row.names().any(|known| known == name)).unwrap();
        row.passes(name, value).unwrap()
    };
    flags.split_whitespace().flat_map(passes_of).collect()
}

/// How the number of each opcode in the functions of a module changes, such as `Load-2 Phi+1`.
#[track_caller]
fn changes_in(flags: &str, text: &str) -> String {
    let code = |passes: &[Pass]| {
        let listing = after(passes, text);
        listing[listing.find("OpFunction ").unwrap()..].to_owned()
    };
    let before = code(&[]);
    let result = code(&passes(flags));

    let words = before.split_whitespace().chain(result.split_whitespace());
    let mut opcodes: Vec<&str> = words.filter(|word| word.starts_with("Op")).collect();
    opcodes.sort_unstable();
    opcodes.dedup();
    let change = |opcode: &str| {
        let difference = count(&result, opcode) as i32 - count(&before, opcode) as i32;
        (difference != 0).then(|| format!("{}{difference:+}", &opcode[2..]))
    };
    opcodes.into_iter().filter_map(change).collect::<Vec<_>>().join(" ")
}

/// The same for a shader that has only a body.
#[track_caller]
fn changes(flags: &str, body: &str) -> String {
    changes_in(flags, &Shader { body, ..Shader::default() }.text())
}

/// A loop of a counter in memory, as a compiler writes it. `work` has the counter as `%i`.
fn counted_loop(control: &str, bound: &str, work: &str) -> String {
    format!(
        "%counter = OpVariable %local Function ---
        OpStore %counter %u0  OpBranch %head
        %head = OpLabel  OpLoopMerge %done %next {control}  OpBranch %test
        %test = OpLabel  %i = OpLoad %uint %counter  %more = OpULessThan %bool %i {bound}
        OpBranchConditional %more %work %done
        %work = OpLabel  {work}  OpBranch %next
        %next = OpLabel  %old = OpLoad %uint %counter  %new = OpIAdd %uint %old %u1
        OpStore %counter %new  OpBranch %head
        %done = OpLabel"
    )
}

#[test]
fn only_the_passes_that_say_so_change_blocks_or_phis() {
    let work = "%big = OpUGreaterThan %bool %x %i  OpSelectionMerge %on None
        OpBranchConditional %big %leave %on  %leave = OpLabel  OpBranch %done
        %on = OpLabel  OpStore %out %i";
    let body = counted_loop("None", "%u3", work);

    let reshaping = ["--ssa-rewrite", "--merge-blocks", "--legalize-hlsl"];
    for flag in PASS_FLAGS {
        let name = flag.names().next().unwrap();
        let example = flag.example_passes();
        if matches!(example[..], [] | [Pass::Convert(_) | Pass::SetSpecConstants(_)]) {
            continue;
        }
        let value = flag.example().map(|value| format!("={value}")).unwrap_or_default();
        let changes = changes(&format!("{name}{value}"), &body);
        let reshapes = ["Label", "Phi", "Merge"].iter().any(|word| changes.contains(word));
        assert_eq!(reshapes, reshaping.contains(&name), "{name}: {changes}");
    }
}

#[test]
fn no_pass_but_the_one_that_compacts_them_undoes_canonical_ids() {
    let module = crate::words(&Shader { body: "OpStore %out %x", ..Shader::default() }.text());
    let bound = |passes: Vec<Pass>| {
        let options = spirant_opt::OptimizeOptions::default().passes(passes);
        spirant_opt::optimize(&module, &options).ok().map(|words| words[3])
    };
    for flag in PASS_FLAGS {
        let passes = [vec![Pass::CanonicalizeIds], flag.example_passes()].concat();
        let is_compact = bound(passes).is_some_and(|bound| bound < 1000);
        assert_eq!(is_compact, flag.usage == "--compact-ids", "{}", flag.usage);
    }
}

#[test]
fn a_flag_refuses_a_value_that_it_cannot_take() {
    let error = |name: &str, value| {
        let row = PASS_FLAGS.iter().find(|row| row.names().any(|known| known == name)).unwrap();
        row.passes(name, value).unwrap_err().to_string()
    };
    assert_eq!(error("--ccp", Some("1")), "`--ccp` takes no value");
    assert_eq!(error("--loop-unroll-partial", None), "`--loop-unroll-partial` needs a value");
    assert!(error("--loop-unroll-partial", Some("0")).contains("expected a factor"));
    assert!(error("--reduce-load-size", Some("NaN")).contains("expected a share"));
    assert_eq!(error("--loop-fusion", Some("1")), "`--loop-fusion` is not implemented");
}
