//! One sort for lists of any type. Each copy of the standard library's takes several kilobytes,
//! which a browser has to download and translate.

/// Items of equal keys keep their order.
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if items.is_sorted_by_key(&key) {
        return;
    }

    let mut sources = sorted_positions(items.iter().map(key).collect());
    for start in 0..items.len() {
        // The item that was at `start` is swapped along its cycle, and each swap settles one other.
        let mut position = start;
        loop {
            let source = std::mem::replace(&mut sources[position], position);
            if source == start || source == position {
                break;
            }
            items.swap(position, source);
            position = source;
        }
    }
}

#[inline(never)]
fn sorted_positions(keys: Vec<u64>) -> Vec<usize> {
    let mut pairs: Vec<(u64, usize)> = keys.into_iter().zip(0..).collect();
    pairs.sort_unstable();
    pairs.into_iter().map(|(_, position)| position).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_comes_out_as_from_a_stable_sort() {
        const LENGTH: u32 = 6;
        for digits in 0..4u64.pow(LENGTH) {
            let mut items: Vec<_> = (0..LENGTH).map(|at| (digits >> (2 * at) & 3, at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key);
            sort_by_number(&mut items, |&(key, _)| key);
            assert_eq!(items, expected);
        }
    }
}
