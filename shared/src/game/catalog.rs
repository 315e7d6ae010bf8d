//! The games that a server or client offers.

use super::erased::AnyGame;

#[derive(Clone, Copy)]
pub struct Catalog(pub &'static [&'static dyn AnyGame]);

impl Catalog {
    pub fn find(self, name: &str) -> Option<&'static dyn AnyGame> {
        self.games().find(|game| game.name() == name)
    }

    pub fn games(self) -> impl Iterator<Item = &'static dyn AnyGame> {
        self.0.iter().copied()
    }
}
