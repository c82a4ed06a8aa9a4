//! Changes GLSL a token or a line at a time, since most changes of bytes only break its syntax.

use crate::random::Random;

const TYPES: &str = "float int uint bool double vec2 vec3 vec4 ivec2 ivec3 uvec2 uvec4 bvec2 \
    bvec4 dvec3 mat2 mat4 mat3x2 dmat3 float16_t f16vec2 int8_t u8vec4 int16_t uint16_t int64_t \
    u64vec2 bfloat16_t float[2] vec4[]";
const OPAQUE_TYPES: &str = "atomic_uint sampler2D sampler2DArrayShadow samplerCube isampler3D \
    sampler2DMS samplerBuffer texture2D sampler samplerShadow image2D uimage3D iimageBuffer \
    image2DMS subpassInput subpassInputMS rayQueryEXT accelerationStructureEXT";
const STORAGES: &str = "in out inout const uniform buffer shared rayPayloadEXT";
const QUALIFIERS: &str = "flat centroid patch sample noperspective invariant precise readonly \
    writeonly coherent volatile restrict highp mediump nonuniformEXT perprimitiveEXT pervertexEXT";
const OPERATORS: &str = "+ - * / % << >> & | ^ < <= == != && || ^^";
const OPERATOR_SIGNS: &str = "+-*/%<>=!&|^";
/// Words that can stand for one another.
const KINDS: [&str; 11] = [
    TYPES,
    OPAQUE_TYPES,
    STORAGES,
    QUALIFIERS,
    "+= -= *= /= <<= &=",
    "++ --",
    "break continue return discard",
    "location component binding set offset align index constant_id input_attachment_index \
     xfb_offset local_size_x local_size_x_id buffer_reference_align",
    "std140 std430 scalar row_major push_constant buffer_reference rgba8 r32f r32i r32ui \
     early_fragment_tests",
    OPERATORS,
    "0 1 2 3 4 8 64 -1 1u 3u 1.0 0.5lf 2.0hf 5l true 2147483647 0xffffffffu",
];
const SUFFIXES: [&str; 10] =
    [".x", ".yx", ".xxyy", "[0]", "[1]", "[2]", "[]", ".length()", "++", " = 1"];
const JUMPS: [&str; 7] =
    ["return;", "break;", "continue;", "discard;", "default:", "case 1:", "if (false)"];

/// The text with one change.
pub fn mutate(text: &str, random: &mut Random) -> String {
    if random.one_in(4) { with_line(text, text, random) } else { with_token(text, random) }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
}

/// Runs of letters and of operators, and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let is_sign = |byte: u8| OPERATOR_SIGNS.as_bytes().contains(&byte);
    let runs =
        text.as_bytes().chunk_by(|&a, &b| is_letter(a) && is_letter(b) || is_sign(a) && is_sign(b));
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}

fn kind_of(token: &str) -> Option<&'static str> {
    KINDS.into_iter().find(|kind| kind.split(' ').any(|word| word == token))
}

fn word_of(kind: &'static str, random: &mut Random) -> &'static str {
    random.choose(kind.split(' ')).unwrap_or_default()
}

/// Where words and operators are.
fn places(tokens: &[&str], random: &mut Random) -> Vec<usize> {
    let mut places = Vec::new();
    let mut is_in_directive = false;
    for (index, &token) in tokens.iter().enumerate() {
        // Nearly any change of a directive is an error, so most are spared.
        is_in_directive = token == "#" && !random.one_in(8) || is_in_directive && token != "\n";
        if !is_in_directive
            && (is_word(token) || token.starts_with(|first| OPERATOR_SIGNS.contains(first)))
        {
            places.push(index);
        }
    }
    places
}

/// Whether the token is the name of a variable in an expression, as far as its neighbours tell.
fn is_operand(tokens: &[&str], at: usize) -> bool {
    let is_visible = |token: &&&str| !token.trim().is_empty();
    let before = tokens[..at].iter().rfind(is_visible).unwrap_or(&"");
    let after = tokens[at + 1..].iter().find(is_visible).unwrap_or(&"");
    let is_declared = is_word(before) && *before != "return"
        || ["]", "}", "."].contains(before)
        || is_word(after);
    is_word(tokens[at])
        && kind_of(tokens[at]).is_none()
        && !is_declared
        && !["(", "{"].contains(after)
}

fn with_token(text: &str, random: &mut Random) -> String {
    let mut tokens = tokens(text);
    let places = places(&tokens, random);
    // Most changes keep the syntax right, so that they reach the checker.
    let is_wild = random.one_in(12);

    for _ in 0..places.len() {
        let at = random.pick(&places);
        let token = tokens[at];
        let replacement = match kind_of(token) {
            _ if is_wild => {
                let kind = random.pick(&KINDS);
                let choices = ["", tokens[random.pick(&places)], word_of(kind, random)];
                random.pick(&choices).into()
            }
            // Changing each use keeps a declaration and its uses in step.
            Some(kind) if random.one_in(3) => {
                let alike = word_of(kind, random);
                for &place in &places {
                    if tokens[place] == token {
                        tokens[place] = alike;
                    }
                }
                return tokens.concat();
            }
            Some(TYPES | OPAQUE_TYPES | STORAGES)
                if tokens.get(at + 1) == Some(&" ") && random.one_in(2) =>
            {
                format!("{} {token}", word_of(QUALIFIERS, random))
            }
            Some(kind) => word_of(kind, random).into(),
            None if is_operand(&tokens, at) => {
                let operands = places.iter().filter(|&&place| is_operand(&tokens, place));
                let other = random.choose(operands).map_or(token, |&place| tokens[place]);
                changed_operand(token, other, random)
            }
            None => continue,
        };
        tokens[at] = &replacement;
        return tokens.concat();
    }
    text.into()
}

fn changed_operand(operand: &str, other: &str, random: &mut Random) -> String {
    match random.below(8) {
        0 | 1 => format!("{operand}{}", random.pick(&SUFFIXES)),
        2 => format!("{}({operand})", word_of(TYPES, random)),
        3 => format!("({other} == {other} ? {operand} : {operand})"),
        4 => format!("({other}, {operand})"),
        5 => format!("({operand} {} {other})", word_of(OPERATORS, random)),
        _ => other.into(),
    }
}

/// The text with a line removed, moved or added. What is added may come from the donor.
pub fn with_line(text: &str, donor: &str, random: &mut Random) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    // A line that opens or closes a block is seldom touched, since all that follows it would be
    // refused.
    let is_wild = random.one_in(12);
    let is_whole = |line: &&str| is_wild || line.matches('{').count() == line.matches('}').count();
    let whole: Vec<usize> = (0..lines.len()).filter(|&index| is_whole(&lines[index])).collect();

    // The first line is the version, before which nothing can stand.
    let Some(&at) = random.choose(whole.iter().skip(1)) else { return text.into() };

    match random.below(6) {
        0 => _ = lines.remove(at),
        1 => lines.swap(at, random.pick(&whole[1..])),
        2 => lines.insert(at, random.pick(&JUMPS)),
        _ => {
            lines.insert(at, random.choose(donor.split('\n').filter(is_whole)).unwrap_or_default())
        }
    }
    lines.join("\n")
}
