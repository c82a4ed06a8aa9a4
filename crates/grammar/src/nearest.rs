//! Suggestions for a misspelled name.

/// No name is this long, and comparing takes quadratic time.
const MAX_LENGTH: usize = 128;

/// The candidate closest to `name`, if one is close enough to have been meant.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = (name.len() <= MAX_LENGTH).then(|| name.to_ascii_lowercase())?;
    let scored = candidates.map(|candidate| (strsim::osa_distance(&name, &candidate.to_ascii_lowercase()), candidate));
    let close = scored.filter(|&(distance, _)| distance <= name.len().div_ceil(3));
    close.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}
