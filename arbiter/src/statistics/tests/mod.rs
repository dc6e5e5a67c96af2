//! Tests of the statistics: known values, extreme inputs and seeded simulations.

mod coverage;
mod error_rates;
mod normalized;
mod rating;
mod sprt;
pub(crate) mod world;
