//! The secret part of a link.

use std::fmt;

use anyhow::Context;
use rand::TryRngCore;
use rand::rngs::OsRng;

/// 128 bits from the operating system.
#[derive(Clone)]
pub(super) struct Token(String);

impl Token {
    pub(super) fn new() -> anyhow::Result<Self> {
        let mut bytes = [0; 16];
        OsRng.try_fill_bytes(&mut bytes).context("cannot get random numbers for a link")?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// Takes as long however much of `guess` is right.
    pub(super) fn is(&self, guess: &str) -> bool {
        let differences = self.0.bytes().zip(guess.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        self.0.len() == guess.len() && std::hint::black_box(differences) == 0
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
