//! One value for each seat, under the seat's name, as records and events hold them.

use std::ops::Index;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// Values by the names of seats, first seat first. In JSON it is an object.
///
/// One that was read from a file holds what the file did, which may not be two seats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BySeat<T>(pub(crate) IndexMap<String, T>);

impl<T> BySeat<T> {
    /// The value for the seat called `seat`.
    pub fn get(&self, seat: &str) -> Option<&T> {
        self.0.get(seat)
    }

    /// Each seat's name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(seat, value)| (seat.as_str(), value))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for BySeat<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

/// Panics if there is no such seat.
impl<T> Index<&str> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: &str) -> &T {
        &self.0[seat]
    }
}
