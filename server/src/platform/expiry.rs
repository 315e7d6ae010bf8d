//! Maps whose entries lapse, and which are swept as they fill rather than on a timer.

use std::{collections::HashMap, hash::Hash};

/// Call it before adding up to `newcomers` entries. It drops the lapsed ones if room is short.
pub fn make_room<K: Eq + Hash, V>(
    map: &mut HashMap<K, V>,
    newcomers: usize,
    is_alive: impl Fn(&V) -> bool,
) {
    if map.len() + newcomers > map.capacity() {
        map.retain(|_, value| is_alive(value));
        // Room for as many again, so that a map which stays nearly full is seldom swept.
        map.reserve(map.len().max(newcomers));
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_full_map_whose_entries_are_only_renewed_is_swept_once() {
        let mut map = HashMap::with_capacity(1000);
        let keys = map.capacity();
        map.extend((0..keys).map(|key| (key, ())));
        let looked_at = Cell::new(0);
        for _ in 0..100 {
            make_room(&mut map, 10, |()| {
                looked_at.update(|count| count + 1);
                true
            });
        }
        assert_eq!((map.len(), looked_at.get()), (keys, keys));
    }
}
