//! The secret part of a link.

use std::fmt;

use anyhow::Context;
use rand::TryRngCore;
use rand::rngs::OsRng;
use subtle::ConstantTimeEq;

/// 128 random bits from the operating system, in hexadecimal.
#[derive(Clone)]
pub(super) struct Token(String);

impl Token {
    pub(super) fn new() -> anyhow::Result<Self> {
        let mut bytes = [0; 16];
        OsRng.try_fill_bytes(&mut bytes).context("cannot get random numbers for a link")?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// Whether `guess` is this token, compared in constant time.
    pub(super) fn is(&self, guess: &str) -> bool {
        self.0.as_bytes().ct_eq(guess.as_bytes()).into()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
