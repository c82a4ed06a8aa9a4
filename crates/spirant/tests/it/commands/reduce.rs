//! A module shrinks to what its test needs, by way of valid modules.

use spirant::TargetEnv;
use spirant::reduce::{ReduceError, ReduceOptions, Verdict, reduce_module};
use spirant::spirv::{Id, Op};

use super::{parse, random, scenes};

/// The text of the result, and the runs of the test.
fn reduce(words: &[u32], options: &ReduceOptions, holds: impl Fn(&str) -> bool) -> (String, usize) {
    let mut runs = 0;
    let mut last_interesting = Vec::new();
    let mut test = |candidate: &[u32]| {
        runs += 1;
        spirant::validate(candidate, TargetEnv::VULKAN_1_0).unwrap();
        let is_interesting = holds(&spirant::disassemble(candidate).unwrap());
        if is_interesting {
            last_interesting = candidate.to_vec();
        }
        is_interesting.into()
    };
    let result = reduce_module(words, options, &mut test).unwrap();
    assert_eq!(result, last_interesting);
    (spirant::disassemble(&result).unwrap(), runs)
}

/// The opcodes of the functions.
fn code(text: &str) -> String {
    let opcodes = text.split_whitespace().filter_map(|word| word.strip_prefix("Op"));
    opcodes.skip_while(|&op| op != "Function").collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_the_test_needs_is_left() {
    for (needed, expected) in [
        (" Pow ", "Function Label ExtInst Return FunctionEnd"),
        ("OpFDiv", "Function Label FDiv Return FunctionEnd"),
        ("OpKill", "Function Label Kill FunctionEnd"),
        ("OpSwitch", "Function Label SelectionMerge Switch Label Return FunctionEnd"),
        ("OpLoopMerge", "Function Label Branch Label LoopMerge"),
    ] {
        for words in
            scenes().iter().filter(|words| spirant::disassemble(words).unwrap().contains(needed))
        {
            let (text, runs) =
                reduce(words, &ReduceOptions::default(), |text| text.contains(needed));
            assert!(code(&text).starts_with(expected) && text.lines().count() < 28, "{text}");
            assert!(runs < 50, "{runs} runs for {needed}");
        }
    }
}

#[test]
fn a_call_loses_its_arguments_and_its_result() {
    let (text, _) =
        reduce(&scenes()[0], &ReduceOptions::default(), |text| text.contains("OpFunctionCall"));
    let expected =
        "Function Label FunctionCall Return FunctionEnd Function Label Return FunctionEnd";
    assert_eq!(code(&text), expected);
}

#[test]
fn a_name_or_a_decoration_can_be_what_the_test_needs() {
    let holds = |text: &str| text.contains("\"detail\"") && text.contains("Location 1");
    let (text, _) = reduce(&scenes()[0], &ReduceOptions::default(), holds);
    assert_eq!(code(&text), "Function Label Return FunctionEnd");
    assert_eq!(
        (text.matches("OpName").count(), text.matches("OpVariable").count()),
        (1, 2),
        "{text}"
    );
}

#[test]
fn a_structure_keeps_the_members_that_are_selected() {
    let holds = |text: &str| {
        text.contains("Offset 164") && text.contains("OpAccessChain %_ptr_Uniform_float")
    };
    let (text, _) = reduce(&scenes()[2], &ReduceOptions::default(), holds);
    assert!(text.matches("Offset").count() <= 3 && !text.contains("OpTypeMatrix"), "{text}");
}

#[test]
fn a_variable_leaves_the_interface_if_it_can() {
    let (text, _) =
        reduce(&scenes()[2], &ReduceOptions::default(), |text| text.contains("OpLoad %mat4"));
    assert!(text.contains(" Private") && !text.contains("Decorate"), "{text}");
}

/// Whatever a test keeps, each candidate is valid and the search ends.
#[test]
fn any_choice_of_instructions_can_be_kept() {
    let mut random = random(3);
    for words in &scenes()[..3] {
        let module = parse(words.clone());
        let results: Vec<Id> = module.instructions().filter_map(|inst| inst.result_id()).collect();
        for _ in 0..3 {
            let kept = [(); 4].map(|()| results[random(results.len())]);
            let mut test = |candidate: &[u32]| {
                spirant::validate(candidate, TargetEnv::VULKAN_1_0).unwrap();
                let candidate = parse(candidate);
                kept.iter().all(|&id| candidate.def(id).is_some()).into()
            };
            let result = reduce_module(words, &ReduceOptions::default(), &mut test).unwrap();
            assert!(result.len() < words.len() / 3, "{}", spirant::disassemble(&result).unwrap());
        }
    }
}

#[test]
fn a_target_function_alone_is_changed() {
    let words = &scenes()[0];
    let last =
        parse(words.clone()).instructions().rfind(|inst| inst.op() == Op::Function).unwrap().id(2);
    let (text, _) = reduce(words, &ReduceOptions::default().target_function(Some(last)), |_| true);
    let original = code(&spirant::disassemble(words).unwrap());
    let (others, _) = original.rsplit_once(" Function ").unwrap();
    assert!(code(&text).starts_with(others) && code(&text).len() < original.len(), "{text}");
    assert!(text.contains("OpSource"));
}

#[test]
fn a_stop_gives_the_best_so_far() {
    let mut seen = Vec::new();
    let mut test = |candidate: &[u32]| {
        seen.push(candidate.to_vec());
        if seen.len() < 3 { Verdict::Interesting } else { Verdict::Stop }
    };
    let result = reduce_module(&scenes()[0], &ReduceOptions::default(), &mut test).unwrap();
    assert_eq!((seen.len(), &seen[0], &seen[1]), (3, &scenes()[0], &result));
}

#[test]
fn each_error_is_told() {
    let words = &scenes()[0];
    let error =
        |words: &[u32], options| reduce_module(words, &options, &mut |_| false.into()).unwrap_err();
    let plain = ReduceOptions::default;
    assert_eq!(error(words, plain()), ReduceError::Uninteresting);
    assert_eq!(
        error(words, plain().target_function(Some(Id(9999)))),
        ReduceError::NoSuchFunction(Id(9999))
    );
    assert!(matches!(error(&words[..words.len() - 1], plain()), ReduceError::Invalid(_)));
}
