//! End-to-end tests, through the real binary and real child processes: one module a topic.

mod bridges;
mod builds;
mod check;
mod clocks;
mod diagnoses;
mod engines;
mod exports;
mod fairness;
mod faults;
mod games;
mod harness;
mod launching;
mod limits;
mod matches;
mod mistakes;
mod observers;
mod output;
mod positions;
mod processes;
mod records;
mod sandbox;
mod starters;
mod starts;
mod tournaments;
mod tutorial;
