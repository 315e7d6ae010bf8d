//! Counts what each player or address has open.

use std::{
    collections::{HashMap, hash_map::Entry},
    hash::Hash,
    sync::Arc,
};

use parking_lot::Mutex;

type Counts<K> = Arc<Mutex<HashMap<K, u32>>>;

pub struct OpenCounts<K> {
    counts: Counts<K>,
    most_keys: usize,
}

/// Counted until it is dropped.
pub struct Counted<K: Eq + Hash + Copy> {
    counts: Counts<K>,
    key: K,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Excess {
    OfKeys,
    ForThisKey,
}

impl<K: Eq + Hash + Copy> OpenCounts<K> {
    pub fn new(most_keys: usize) -> Self {
        Self { counts: Arc::default(), most_keys }
    }

    pub fn count(&self, key: K, most: u32) -> Result<Counted<K>, Excess> {
        let mut counts = self.counts.lock();
        match counts.get(&key) {
            None if counts.len() >= self.most_keys => return Err(Excess::OfKeys),
            count if count.copied().unwrap_or(0) >= most => return Err(Excess::ForThisKey),
            _ => *counts.entry(key).or_default() += 1,
        }
        Ok(Counted { counts: self.counts.clone(), key })
    }

    pub fn keys(&self) -> usize {
        self.counts.lock().len()
    }

    pub fn is_full(&self) -> bool {
        self.keys() >= self.most_keys
    }
}

impl<K: Eq + Hash + Copy> Drop for Counted<K> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = self.counts.lock().entry(self.key) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
