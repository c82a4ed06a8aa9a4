//! Changes GLSL a token or a line at a time, since most changes of bytes only break its syntax.

/// Words that can stand for one another.
const KINDS: [&str; 6] = [
    "float int uint bool double vec2 vec3 vec4 ivec2 ivec3 uvec2 uvec4 bvec2 bvec4 dvec3 mat2 mat4 mat3x2 dmat3 void \
     float16_t f16vec2 int8_t u8vec4 int16_t uint16_t int64_t u64vec2 bfloat16_t float[2] vec4[] atomic_uint \
     sampler2D sampler2DArrayShadow samplerCube isampler3D sampler2DMS samplerBuffer texture2D sampler samplerShadow \
     image2D uimage3D iimageBuffer image2DMS subpassInput subpassInputMS rayQueryEXT accelerationStructureEXT",
    "in out inout const uniform buffer shared flat centroid patch sample noperspective invariant precise readonly \
     writeonly coherent volatile restrict highp mediump nonuniformEXT perprimitiveEXT pervertexEXT rayPayloadEXT",
    "location component binding set offset align index constant_id input_attachment_index xfb_offset local_size_x \
     local_size_x_id buffer_reference_align",
    "std140 std430 scalar row_major push_constant buffer_reference rgba8 r32f r32i r32ui early_fragment_tests",
    "+ - * / % << >> & | ^ < <= == != && || ^^ = += *= /= <<= , ++ -- ! ~",
    "0 1 2 3 4 8 64 -1 1u 3u 1.0 0.5lf 2.0hf 5l true 2147483647 0xffffffffu",
];
const SUFFIXES: [&str; 10] = [".x", ".yx", ".xxyy", "[0]", "[1]", "[2]", "[]", ".length()", "++", " = 1"];
const JUMPS: [&str; 7] = ["return;", "break;", "continue;", "discard;", "default:", "case 1:", "if (false)"];

pub fn mutate_source(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut below = crate::random(seed);
    let text = str::from_utf8(&data[..size]).ok().filter(|text| !text.is_empty() && below(8) > 0);
    let mutant =
        text.map(|text| if below(4) > 0 { with_token(text, &mut below) } else { with_line(text, text, &mut below) });
    crate::deliver(mutant.map(String::into_bytes), data, size, max_size)
}

pub fn cross_sources(first: &[u8], second: &[u8], out: &mut [u8], seed: u32) -> usize {
    let [first, second] = [first, second].map(String::from_utf8_lossy);
    let mutant = with_line(&first, &second, &mut crate::random(seed));
    let size = mutant.len().min(out.len());
    out[..size].copy_from_slice(&mutant.as_bytes()[..size]);
    size
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
}

/// Runs of letters and of operators, and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let class =
        |byte: u8| (byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii(), b"+-*/%<>=!&|^".contains(&byte));
    let runs = text.as_bytes().chunk_by(|&a, &b| class(a) == class(b) && class(a) != (false, false));
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}

fn with_token(text: &str, below: &mut impl FnMut(usize) -> usize) -> String {
    let tokens = tokens(text);
    let kind_of = |token: &str| KINDS.into_iter().find(|kind| kind.split(' ').any(|word| word == token));
    let places: Vec<usize> =
        (0..tokens.len()).filter(|&at| is_word(tokens[at]) || kind_of(tokens[at]).is_some()).collect();
    let Some(&at) = places.get(below(places.len())) else { return text.into() };
    let (token, other) = (tokens[at], tokens[places[below(places.len())]]);
    let mut pick = |words: &[&'static str]| words[below(words.len())];
    let any_kind = pick(&KINDS);
    let [alike, qualifier, ty] =
        [kind_of(token).unwrap_or(any_kind), KINDS[1], KINDS[0]].map(|kind| pick(&kind.split(' ').collect::<Vec<_>>()));
    let suffix = pick(&SUFFIXES);
    let replacement = match below(10) {
        0 => format!("{token}{suffix}"),
        1 => format!("{qualifier} {token}"),
        2 => [format!("{ty}({token})"), format!("({other} == {other} ? {token} : {token})"), String::new()][below(3)]
            .clone(),
        // Changing each use keeps a declaration and its uses in step.
        3 => return tokens.iter().map(|&it| if it == token { alike } else { it }).collect(),
        4..=7 if kind_of(token).is_some() => alike.into(),
        _ => other.into(),
    };
    [&tokens[..at], &[&replacement], &tokens[at + 1..]].concat().concat()
}

fn with_line(text: &str, donor: &str, below: &mut impl FnMut(usize) -> usize) -> String {
    let (mut lines, donor): (Vec<&str>, Vec<&str>) = (text.split('\n').collect(), donor.split('\n').collect());
    let (at, other) = (below(lines.len()), below(lines.len()));
    match below(6) {
        0 => drop(lines.remove(at)),
        1 => lines.swap(at, other),
        2 => lines.insert(at, JUMPS[below(JUMPS.len())]),
        _ => lines.insert(at, donor[below(donor.len())]),
    }
    lines.join("\n")
}
