//! Resource limits as the text of glslang's `.conf` files: names, each followed by its value.

use super::settings::Compiler;

/// A name in a file of limits, which need not be that of a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LimitEntry<'a> {
    /// Such as `MaxDrawBuffers`.
    pub name: &'a str,
    /// `None` if no integer follows the name.
    pub value: Option<i32>,
    /// The line of the name, from 1.
    pub line: usize,
}

/// Reads a file of limits, for [`Compiler::set_limit`]. A `#` starts a comment.
///
/// ```
/// let entry = spirant::glsl::limit_entries("# Small\nMaxDrawBuffers 4").next().unwrap();
/// assert_eq!((entry.name, entry.value, entry.line), ("MaxDrawBuffers", Some(4), 2));
/// ```
pub fn limit_entries(text: &str) -> impl Iterator<Item = LimitEntry<'_>> {
    // A name and its value may be on different lines, so the text is read as a stream of words.
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut words = lines.zip(1..).flat_map(|(text, line)| {
        let before_comment = text.split('#').next().unwrap_or_default();
        before_comment.split_whitespace().map(move |word| (word, line))
    });
    std::iter::from_fn(move || {
        let (name, line) = words.next()?;
        let value = words.next().and_then(|(value, _)| value.parse().ok());
        Some(LimitEntry { name, value, line })
    })
}

impl Compiler {
    /// Each resource limit and its value, as a `.conf` file has them.
    pub fn limits_text(&self) -> String {
        self.limits().map(|(name, value)| format!("{name} {value}\n")).collect()
    }
}
