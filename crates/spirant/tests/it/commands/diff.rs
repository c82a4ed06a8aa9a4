//! A difference shows what has changed, and nothing else.

use spirant::diff::{DiffError, DiffLine, DiffOptions, diff};
use spirant::spirv::{Id, Module, OperandClass};

use super::{SCENE, compilers, parse, random, scenes};

/// The module with other numbers for its ids.
fn renumbered(module: &Module<'_>, mut number: impl FnMut(u32) -> u32) -> Vec<u32> {
    let mut words = module.words().to_vec();
    for instruction in module.instructions() {
        let renumber = |operand: spirant::spirv::Operand| {
            use OperandClass::{IdRef, ResultId, ResultType};
            if matches!(operand.class, IdRef | ResultId | ResultType) {
                let word = &mut words[instruction.offset() + usize::from(operand.start)];
                *word = number(*word);
            }
        };
        module.for_each_operand(instruction, renumber).unwrap();
    }
    words
}

fn shuffled(module: &Module<'_>, seed: u8) -> Module<'static> {
    let mut random = random(seed);
    let mut numbers: Vec<u32> = (1..module.header().bound + 9).collect();
    for last in 1..numbers.len() {
        numbers.swap(last, random(last + 1));
    }
    let mut words = renumbered(module, |id| numbers[id as usize - 1]);
    words[3] += 9;
    parse(words)
}

/// The changed lines between two texts of assembly.
fn changes(old: &str, new: &str, options: DiffOptions) -> String {
    let [old, new] = [old, new].map(|text| parse(spirant::assemble(text).unwrap()));
    let difference = diff(&old, &new, &options.context(Some(0)).no_indent(true)).unwrap();
    let text = difference.to_string().replace("@@\n", "");
    assert_eq!(difference.is_same(), text.is_empty());
    text
}

#[test]
fn a_renumbered_module_has_no_difference() {
    for (seed, words) in (0..).zip(scenes()) {
        let old = parse(words);
        let new = shuffled(&old, seed);
        let difference = diff(&old, &new, &DiffOptions::default()).unwrap();
        assert!(difference.is_same(), "{difference}");
        assert!(difference.to_string().lines().all(|line| line.starts_with(' ')));
    }
}

#[test]
fn a_change_of_one_line_gives_a_few_lines() {
    for (before, after) in [
        ("uv * 4.0", "uv * 4.5"),
        ("x * x * x", "x * x + x"),
        ("texture(detail", "texture(albedo"),
        ("float far = cube(uv.y);", "float shift = fog; float far = cube(uv.y - shift);"),
        ("binding = 2", "binding = 7"),
        ("sqrt(sum) / fog", "sum / fog"),
    ] {
        for compiler in &compilers()[..3] {
            let compile = |text: &str| parse(compiler.compile("a.frag", text).unwrap().words);
            let old = compile(SCENE);
            let new = shuffled(&compile(&SCENE.replace(before, after)), 1);
            let difference = diff(&old, &new, &DiffOptions::default().context(Some(0))).unwrap();
            let changed =
                difference.lines().iter().filter(|line| !matches!(line, DiffLine::Same { .. }));
            assert!((1..=14).contains(&changed.count()), "{after}:\n{difference}");
        }
    }
}

/// These are too long to be compared as a whole, and have little that is unique.
#[test]
fn changes_far_apart_in_a_long_function_stay_apart() {
    let mut random = random(6);
    let statements: Vec<&str> =
        (0..900).map(|_| ["x += y;", "y *= x;", "x = sin(y);"][random(3)]).collect();
    let compile = |statements: &[&str]| {
        let text = format!("#version 450\nfloat x, y; void main() {{ {} }}", statements.concat());
        parse(compilers()[1].compile("a.frag", &text).unwrap().words)
    };
    let mut changed = statements.clone();
    for at in [890, 450, 10] {
        changed.insert(at, "x = cos(x);");
    }

    let [old, new] = [&statements, &changed].map(|statements| compile(statements));
    let difference = diff(&old, &new, &DiffOptions::default().context(Some(0))).unwrap();
    assert!((9..30).contains(&difference.to_string().matches(" Op").count()), "{difference}");
}

#[test]
fn no_changed_word_goes_unnoticed() {
    let mut random = random(2);
    for words in scenes() {
        let old = parse(words.clone());
        let mut compared = 0;
        for _ in 0..120 {
            let mut changed = words.clone();
            let at = 5 + random(words.len() - 5);
            changed[at] = if random(2) == 0 {
                words[at] ^ 1 << random(6)
            } else {
                words[5 + random(words.len() - 5)]
            };
            let Ok(new) = Module::parse(changed, old.grammar()) else { continue };
            let Ok(difference) = diff(&old, &new, &DiffOptions::default()) else { continue };

            // A result that nothing uses may take any free number.
            let by_first_use = |module: &Module<'_>| {
                let mut numbers = std::collections::HashMap::new();
                renumbered(module, |id| {
                    let next = numbers.len() as u32;
                    *numbers.entry(id).or_insert(next)
                })
            };
            assert!(!difference.is_same() || by_first_use(&old) == by_first_use(&new), "word {at}");
            compared += 1;
        }
        assert!(compared > 40, "{compared}");
    }
}

#[test]
fn each_instruction_is_listed_once() {
    let modules = scenes().map(parse);
    for (old, new) in modules.iter().zip(modules.iter().cycle().skip(1)) {
        let mut listed = [Vec::new(), Vec::new()];
        for &line in diff(old, new, &DiffOptions::default()).unwrap().lines() {
            if let DiffLine::Same { old, .. } | DiffLine::Removed(old) = line {
                listed[0].push(old as usize);
            }
            if let DiffLine::Same { new, .. } | DiffLine::Added(new) = line {
                listed[1].push(new as usize);
            }
        }
        listed[1].sort_unstable();
        assert_eq!(listed, [old, new].map(|module| Vec::from_iter(0..module.instruction_count())));
    }
}

#[test]
fn the_order_of_decorations_means_nothing_and_any_other_is_reported() {
    let plain = DiffOptions::default();
    let types = "%a = OpTypeBool  %b = OpTypeVoid";
    let old = format!("OpDecorate %a Flat  OpDecorate %b Patch  {types}");
    assert_eq!(
        changes(&old, &format!("OpDecorate %b Patch  OpDecorate %a Flat  {types}"), plain),
        ""
    );

    for new in [
        "OpDecorate %a Flat  OpDecorate %b Patch  %b = OpTypeVoid  %a = OpTypeBool",
        "OpDecorate %a Flat  %a = OpTypeBool  OpDecorate %b Patch  %b = OpTypeVoid",
    ] {
        assert!(changes(&old, new, plain).contains("in another order"), "{new}");
    }
}

#[test]
fn flags_say_what_variables_are_matched_by() {
    let module = |decoration: &str, [first, second]: [u32; 2]| {
        format!(
            "OpDecorate %x {decoration} {first}  OpDecorate %y {decoration} {second}
            %bool = OpTypeBool  %pointer = OpTypePointer Input %bool
            %x = OpVariable %pointer Input  %y = OpVariable %pointer Input
            %f = OpFunction %bool None %bool  %entry = OpLabel  %value = OpLoad %bool %x
            OpReturn  OpFunctionEnd"
        )
    };
    let plain = DiffOptions::default();
    for (decoration, ignoring) in
        [("Location", plain.ignore_location(true)), ("Binding", plain.ignore_set_binding(true))]
    {
        let old = module(decoration, [0, 1]);
        let new = module(decoration, [1, 0]);
        assert_eq!(changes(&old, &new, plain), "-%7 = OpLoad %3 %1\n+%7 = OpLoad %3 %2\n");
        assert_eq!(changes(&old, &new, ignoring).matches(decoration).count(), 4);
    }
}

#[test]
fn the_header_counts_but_for_its_bound() {
    let words = spirant::assemble("%1 = OpTypeBool").unwrap();
    let old = parse(words.clone());
    let is_same = |at: usize, value: u32, no_header: bool| {
        let mut changed = words.clone();
        changed[at] = value;
        diff(&old, &parse(changed), &DiffOptions::default().no_header(no_header)).unwrap().is_same()
    };
    assert!(!is_same(1, 0x1_0000, true) && !is_same(1, words[1] | 1, true) && !is_same(4, 1, true));
    assert!(!is_same(2, 5, false) && is_same(2, 5, true));
    assert!(is_same(3, 99, false) && !is_same(3, 1, false));
}

#[test]
fn each_line_of_a_string_has_a_sign() {
    let text = changes("%1 = OpString \"a\n+b\"", "", DiffOptions::default());
    assert_eq!(text, "-%1 = OpString \"a\n-+b\"\n");
}

#[test]
fn ids_are_mapped_and_errors_name_their_side() {
    let old = parse(spirant::assemble("%a = OpTypeBool  %b = OpTypeVoid").unwrap());
    let mut words = spirant::assemble("%b = OpTypeVoid").unwrap();
    let new = parse(words.clone());
    let difference = diff(&old, &new, &DiffOptions::default().with_id_map(true)).unwrap();
    assert_eq!([1, 2].map(|id| difference.new_id(Id(id))), [None, Some(Id(1))]);
    assert!(difference.to_string().starts_with(" Src ->  Dst\n   2 ->    1 [TypeVoid]\n"));

    words.push(0x1_FFFF);
    let broken = parse(words);
    assert!(matches!(diff(&old, &broken, &DiffOptions::default()), Err(DiffError::New(_))));
    assert!(matches!(diff(&broken, &old, &DiffOptions::default()), Err(DiffError::Old(_))));
}
