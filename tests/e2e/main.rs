//! End-to-end tests, through the real binary and real child processes: one module a topic.

#![cfg_attr(
    any(not(target_os = "linux"), feature = "portable"),
    allow(unused, reason = "some tests are left out")
)]

mod asking;
mod books;
mod bridges;
mod builds;
mod check;
mod clocks;
mod diagnoses;
mod engines;
mod exports;
mod faults;
mod games;
mod harness;
mod human;
mod launching;
mod layouts;
mod manual;
mod matches;
mod mistakes;
mod observers;
mod output;
#[cfg(unix)]
mod pasting;
mod play;
mod play_courtesies;
mod play_traits;
mod positions;
mod processes;
mod records;
mod released;
mod rules;
mod site;
mod starters;
mod starts;
mod testing;
mod tournaments;
mod traits;
mod tuning;
mod tutorial;
mod view;

cfg_select! {
    all(target_os = "linux", not(feature = "portable")) => {
        mod class;
        mod crowding;
        mod dependencies;
        mod devices;
        mod fairness;
        mod keeper;
        mod ladder;
        mod limits;
        mod loopholes;
        mod sandbox;
        mod shards;
    }
    _ => {
        mod portable;
    }
}
