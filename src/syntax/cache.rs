//! A bounded memory of what was worked out from texts.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Arc;

use parking_lot::Mutex;

/// What an entry costs beside its value.
const OVERHEAD: usize = 128;

/// Keys hold the text itself, by its hash, so an entry can never be stale: a changed file is another key.
pub struct Cache<T> {
    hasher: RandomState,
    budget: usize,
    weigh: fn(&T) -> usize,
    generations: Mutex<Generations<T>>,
}

/// When the young entries fill half the budget, the old ones go. Use makes an entry young again.
struct Generations<T> {
    young: HashMap<u64, Arc<T>>,
    young_weight: usize,
    old: HashMap<u64, Arc<T>>,
}

impl<T> Cache<T> {
    /// `budget` is in the bytes that `weigh` counts.
    pub fn new(budget: usize, weigh: fn(&T) -> usize) -> Self {
        let generations = Generations { young: HashMap::new(), young_weight: 0, old: HashMap::new() };
        Self { hasher: RandomState::new(), budget, weigh, generations: Mutex::new(generations) }
    }

    /// `make` runs with no lock held. Its `None` is not remembered.
    pub fn get_or(&self, key: impl Hash, make: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        let key = self.hasher.hash_one(key);
        let old = {
            let mut generations = self.generations.lock();
            if let Some(value) = generations.young.get(&key) {
                return Some(value.clone());
            }
            generations.old.remove(&key)
        };
        let value = old.or_else(|| make().map(Arc::new))?;
        let weight = (self.weigh)(&value) + OVERHEAD;
        if weight <= self.budget / 2 {
            let mut generations = self.generations.lock();
            if generations.young_weight + weight > self.budget / 2 {
                generations.old = std::mem::take(&mut generations.young);
                generations.young_weight = 0;
            }
            generations.young_weight += weight;
            generations.young.insert(key, value.clone());
        }
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_rest_goes() {
        let cache = Cache::new(10 * OVERHEAD, |_: &u32| 0);
        for key in 0..100 {
            cache.get_or(key, || Some(key));
            assert_eq!(cache.get_or(0, || None).as_deref(), Some(&0));
        }
        assert_eq!(cache.get_or(99, || None).as_deref(), Some(&99));
        assert_eq!(cache.get_or(80, || None), None);
    }
}
