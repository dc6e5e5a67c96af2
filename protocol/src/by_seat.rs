//! A value for each seat, under the seat's name.

use std::ops::Index;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// Values by the names of seats, in the order that they were given. In JSON it is an object.
///
/// A deserialized value holds whatever keys the JSON had, which need not be two seats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(transparent)]
pub struct BySeat<T>(IndexMap<String, T>);

impl<T> BySeat<T> {
    /// The value for the seat called `seat`.
    pub fn get(&self, seat: &str) -> Option<&T> {
        self.0.get(seat)
    }

    /// The value for the seat called `seat`, mutably.
    pub fn get_mut(&mut self, seat: &str) -> Option<&mut T> {
        self.0.get_mut(seat)
    }

    /// Sets the value for the seat called `seat`, which goes last if it is new.
    pub fn insert(&mut self, seat: String, value: T) {
        self.0.insert(seat, value);
    }

    /// Each seat's name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(seat, value)| (seat.as_str(), value))
    }

    /// The seats' names.
    pub fn seats(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether no seat has a value.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for BySeat<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T, const N: usize> From<[(String, T); N]> for BySeat<T> {
    fn from(values: [(String, T); N]) -> Self {
        Self(values.into())
    }
}

/// Panics if there is no such seat.
impl<T> Index<&str> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: &str) -> &T {
        &self.0[seat]
    }
}
