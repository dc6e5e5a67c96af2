//! Dual numbers, which carry a derivative through a calculation.

use std::ops::{Add, Mul};

/// What a network's weights can be.
pub(super) trait Number: Copy + Default + Add<Output = Self> + Mul<Output = Self> {
    fn recip(self) -> Self;
}

impl Number for f64 {
    fn recip(self) -> Self {
        1.0 / self
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Dual {
    pub(super) value: f64,
    pub(super) slope: f64,
}

impl Number for Dual {
    fn recip(self) -> Self {
        let value = 1.0 / self.value;
        Self { value, slope: -self.slope * value * value }
    }
}

impl Add for Dual {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope }
    }
}

impl Mul for Dual {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            slope: self.value * other.slope + self.slope * other.value,
        }
    }
}
