//! Rust's standard library, from the notices that come with the toolchain.

use std::path::{Path, PathBuf};

use super::{Part, read};
use crate::Result;
use crate::target::rustc_prints;

/// The toolchain's page names the licences of its own files, and gives no text for them.
const OWN_LICENCES: [&str; 5] =
    ["Apache-2.0", "MIT", "BSD-2-Clause", "Unicode-3.0", "LLVM-exception"];

const NOT_ON_THE_PAGE: &str = "\
The library also holds compiler-builtins (MIT AND Apache-2.0 WITH LLVM-exception). For backtraces it
may hold addr2line, adler2, miniz_oxide and object (each Apache-2.0), and memchr (Unlicense).";

fn folder() -> Result<PathBuf> {
    Ok(Path::new(&rustc_prints("sysroot")?).join("share/doc/rust"))
}

/// The toolchain's copy of a licence, by its SPDX name.
pub fn licence_text(name: &str) -> Result<String> {
    read(&folder()?.join(format!("licenses/{name}.txt")))
}

pub fn parts() -> Result<Vec<Part>> {
    let mut parts = parse(&read(&folder()?.join("COPYRIGHT-library.html"))?);
    parts[0].notice += &format!("\n{NOT_ON_THE_PAGE}");
    for name in OWN_LICENCES {
        parts[0].licence_texts.push(licence_text(name)?);
    }
    Ok(parts)
}

/// The first part is the library itself. Each crate that it uses follows under an `<h3>`, with its
/// licences in `<pre>`.
fn parse(page: &str) -> Vec<Part> {
    let body = page.split_once("<body>").map_or(page, |(_, body)| body);
    let mut parts = Vec::new();
    for section in body.split("<h3>") {
        let notice = plain_text(section.split("<p><b>Notices:").next().unwrap_or(section));
        let lines = notice.lines().map(str::trim).filter(|line| !line.is_empty());
        let texts = section.split("<pre>").skip(1).filter_map(|rest| rest.split("</pre>").next());
        parts.push(Part {
            notice: lines.collect::<Vec<_>>().join("\n"),
            licence_texts: texts.map(plain_text).collect(),
        });
    }
    parts
}

/// Drops the tags. The page writes each special character as its number, as in `&#60;`.
fn plain_text(html: &str) -> String {
    let between_tags = html.split('<').filter_map(|piece| piece.splitn(2, '>').last());
    let mut text: String = between_tags.collect();
    for special in ['<', '>', '"', '\'', '&'] {
        text = text.replace(&format!("&#{};", u32::from(special)), &special.to_string());
    }
    text
}

#[test]
fn the_page_gives_a_part_for_each_crate() {
    let parts = parse(
        "<title>Left out</title><body><h1>The library</h1>\n\n  <p>MIT</p>\
         <h3>one-1.0</h3>\n<p><b>Authors:</b> &#60;A&#62;</p><p><b>Notices:</b>\
         <code>LICENSE</code><pre>&#34;B&#34; &#38; C</pre><pre>D</pre></p>",
    );
    let notices: Vec<&str> = parts.iter().map(|part| &*part.notice).collect();
    assert_eq!(notices, ["The library\nMIT", "one-1.0\nAuthors: <A>"]);
    assert_eq!(parts[1].licence_texts, ["\"B\" & C", "D"]);
}
