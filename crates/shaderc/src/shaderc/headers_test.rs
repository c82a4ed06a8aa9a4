//! The headers in `include` are written by hand. These tests keep their numbers equal to ours.

use std::collections::BTreeMap;

use spirant::Compiler;

use super::constants::{ENUMERATORS, LIMITS};
use super::settings::limit_name;

/// The items between the braces of each `typedef enum`, such as `shaderc_profile_es = 3`.
fn enumerators() -> impl Iterator<Item = &'static str> {
    let headers = [
        include_str!("../../include/shaderc/env.h"),
        include_str!("../../include/shaderc/status.h"),
        include_str!("../../include/shaderc/shaderc.h"),
    ];
    let definitions = headers.into_iter().flat_map(|text| text.split("typedef enum").skip(1));
    let bodies = definitions.map(|text| text.split(['{', '}']).nth(1).unwrap());
    bodies.flat_map(|body| body.split(',')).map(str::trim).filter(|item| !item.is_empty())
}

#[test]
fn each_enumerator_has_the_value_that_the_library_gives_it() {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => text.parse().unwrap(),
    };
    let declared: BTreeMap<&str, u32> = enumerators()
        .filter_map(|item| item.split_once(" = "))
        .map(|(name, value)| (name, number(value)))
        .collect();
    assert_eq!(declared, ENUMERATORS.iter().copied().collect());
}

#[test]
fn the_limits_are_in_the_same_order_and_each_is_one_of_the_compiler() {
    let declared: Vec<&str> =
        enumerators().filter_map(|item| item.strip_prefix("shaderc_limit_")).collect();
    assert_eq!(declared, LIMITS.split(' ').collect::<Vec<_>>());

    let compiler = Compiler::new();
    for (limit, name) in (0..).zip(declared) {
        assert!(limit_name(&compiler, limit).is_some(), "{name}");
    }
}
