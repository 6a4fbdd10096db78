//! Shrinks a set of variations to those that a fault needs, by halving.

use super::variation::Set;

/// `needed` with the first `enough` of `rest` always shows the fault.
pub struct Shrink {
    needed: Set,
    rest: Vec<usize>,
    /// Fewer of `rest` than this are known not to show it.
    fewest: usize,
    enough: usize,
}

impl Shrink {
    /// The likeliest variations come first.
    pub fn new(showing: Vec<usize>) -> Self {
        Self { needed: Set::new(), fewest: 0, enough: showing.len(), rest: showing }
    }

    /// The next set whose result is not known yet. `None` once the set is as small as it gets.
    pub fn next(&mut self, shows: impl Fn(&Set) -> Option<bool>) -> Option<Set> {
        loop {
            if self.fewest < self.enough {
                // Few are needed and they come early, so the steps grow before they halve.
                let length = (self.fewest * 4).min((self.fewest + self.enough) / 2);
                let set: Set = self.needed.iter().chain(&self.rest[..length]).copied().collect();
                match shows(&set) {
                    None => return Some(set),
                    Some(true) => self.enough = length,
                    Some(false) => self.fewest = length + 1,
                }
            } else {
                self.enough = self.enough.checked_sub(1)?;
                self.needed.insert(self.rest[self.enough]);
                self.fewest = 0;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Set, Shrink};

    #[test]
    fn it_ends_at_the_variations_that_are_needed_in_few_renders() {
        let (needed, mut tried) = (Set::from([3, 70]), Vec::new());
        let mut shrink = Shrink::new((0..200).collect());
        while let Some(set) = shrink.next(|set| tried.contains(set).then(|| needed.is_subset(set))) {
            tried.push(set);
        }
        assert_eq!(shrink.needed, needed);
        assert!(tried.len() <= 20, "{}", tried.len());
    }
}
