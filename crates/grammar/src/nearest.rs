//! Suggestions for a misspelled name.

/// No name is this long, and comparing takes quadratic time.
const MAX_LENGTH: usize = 128;

/// The first candidate closest to `name`, if one is close enough to have been meant.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > MAX_LENGTH {
        return None;
    }
    let name = name.to_ascii_lowercase();

    // About a third of the letters may be wrong.
    let mut best = None;
    let mut distance_to_beat = name.len().div_ceil(3) + 1;
    for candidate in candidates {
        if least_distance(&name, candidate) < distance_to_beat {
            let distance = strsim::osa_distance(&name, &candidate.to_ascii_lowercase());
            if distance < distance_to_beat {
                best = Some(candidate);
                distance_to_beat = distance;
            }
        }
    }
    best
}

/// A quick bound: each letter that one name has more often than the other takes an edit.
fn least_distance(name: &str, other: &str) -> usize {
    // The low five bits of a letter are the same in both cases. Bytes that share them only make the
    // bound lower.
    let mut unmatched = [0_u8; 32];
    for byte in name.bytes() {
        unmatched[usize::from(byte % 32)] += 1;
    }
    let mut edits = name.len().max(other.len());
    for byte in other.bytes() {
        let count = &mut unmatched[usize::from(byte % 32)];
        if *count > 0 {
            *count -= 1;
            edits -= 1;
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn the_first_of_the_closest_names_is_suggested_whatever_its_case() {
        let suggestion =
            |name| nearest(name, ["normalized", "Normalize", "normalise", "ezilamron"].into_iter());
        assert_eq!(suggestion("NORMALIXE"), Some("Normalize"));
        assert_eq!(suggestion("nromalise"), Some("normalise"));
        assert_eq!(suggestion("lemonazir"), None);
    }
}
