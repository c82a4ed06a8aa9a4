//! Each line of the files in `rules/` is `SKETCH => WORDS`. With the left side of each `{good/bad}`
//! the sketch is valid, and with the right side it is refused in a report that has those words.
//! `sketch.rs` describes sketches.

use spirant_val::validate;

use crate::sketch::Sketch;

/// The valid and the invalid reading of a line, and the expected words.
pub fn cases(file: &str) -> impl Iterator<Item = ([String; 2], &str)> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (sketch, expected) =
            line.split_once(" => ").unwrap_or_else(|| panic!("no expectation in {line}"));
        ([reading(sketch, 0), reading(sketch, 1)], expected)
    })
}

/// A sketch with one side of each `{good/bad}`.
fn reading(sketch: &str, side: usize) -> String {
    let mut text = String::new();
    for (index, part) in sketch.split(['{', '}']).enumerate() {
        let is_choice = index % 2 == 1;
        text += if is_choice { part.split('/').nth(side).unwrap() } else { part };
    }
    text
}

fn check(file: &str) {
    let mut failures = Vec::new();
    for (sketches, expected) in cases(file) {
        let [good, bad] = sketches.each_ref().map(|text| {
            let sketch = Sketch::new(text);
            validate(&sketch.words(), &sketch.options).map_err(|error| error.to_string())
        });
        if let Err(error) = good {
            failures.push(format!("{}\n  is refused: {error}", sketches[0]));
        } else if !bad.as_ref().is_err_and(|error| error.contains(expected)) {
            failures
                .push(format!("{}\n  should give `{expected}`, but gives {bad:?}", sketches[1]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

macro_rules! files {
    ($($name:ident)*) => {
        pub const FILES: &[&str] =
            &[$(include_str!(concat!("../rules/", stringify!($name), ".txt"))),*];
        $(
            #[test]
            fn $name() {
                check(include_str!(concat!("../rules/", stringify!($name), ".txt")));
            }
        )*
    };
}

files! {
    structure types values flow memory images synchronization decorations interfaces layout
    extended vendors
}
