//! Finds the entrants whose strengths can be compared by finite numbers.

use super::sample::Link;

/// The largest group in which a chain of wins or draws leads from everyone to everyone, in
/// ascending order. Of equally large groups, the one with the earliest entrant.
pub(super) fn largest(entrants: usize, links: &[Link]) -> Vec<usize> {
    let mut took_from = vec![Vec::new(); entrants];
    let mut gave_to = vec![Vec::new(); entrants];
    for link in links {
        for side in (0..2).filter(|&side| link.scores[side] > 0.0) {
            took_from[link.ends[side]].push(link.ends[1 - side]);
            gave_to[link.ends[1 - side]].push(link.ends[side]);
        }
    }
    let mut placed = vec![false; entrants];
    let mut best = Vec::new();
    for start in 0..entrants {
        if placed[start] {
            continue;
        }
        let (below, above) = (reachable(start, &took_from), reachable(start, &gave_to));
        let group: Vec<usize> = (0..entrants).filter(|&it| below[it] && above[it]).collect();
        for &member in &group {
            placed[member] = true;
        }
        if group.len() > best.len() {
            best = group;
        }
    }
    best
}

fn reachable(start: usize, arrows: &[Vec<usize>]) -> Vec<bool> {
    let mut seen = vec![false; arrows.len()];
    seen[start] = true;
    let mut pending = vec![start];
    while let Some(from) = pending.pop() {
        pending.extend(arrows[from].iter().filter(|&&to| !std::mem::replace(&mut seen[to], true)));
    }
    seen
}
