//! Finds the entrants whose strengths can be compared by finite numbers.

use std::cmp::Reverse;

use super::sample::Link;

/// The largest group in which a chain of wins or draws leads from everyone to everyone, in
/// ascending order. Of equally large groups, the one with the earliest entrant.
///
/// The groups are the strongly connected components, which Kosaraju's algorithm finds.
pub(super) fn largest(entrants: usize, links: &[Link]) -> Vec<usize> {
    let mut took_from = vec![Vec::new(); entrants];
    let mut gave_to = vec![Vec::new(); entrants];
    for link in links {
        for side in (0..2).filter(|&side| link.scores[side] > 0.0) {
            took_from[link.ends[side]].push(link.ends[1 - side]);
            gave_to[link.ends[1 - side]].push(link.ends[side]);
        }
    }
    let mut seen = vec![false; entrants];
    let finished: Vec<usize> =
        (0..entrants).flat_map(|it| search(it, &took_from, &mut seen)).collect();
    seen.fill(false);
    let groups = finished.into_iter().rev().map(|start| search(start, &gave_to, &mut seen));
    let best = groups.max_by_key(|group| (group.len(), Reverse(group.iter().copied().min())));
    let mut best = best.unwrap_or_default();
    best.sort_unstable();
    best
}

/// Searches depth first from `start` among those not yet `seen`, and lists each as it is finished.
fn search(start: usize, arrows: &[Vec<usize>], seen: &mut [bool]) -> Vec<usize> {
    let mut is_new = |node: usize| !std::mem::replace(&mut seen[node], true);
    let mut path = Vec::from_iter(is_new(start).then(|| (start, arrows[start].iter())));
    let mut finished = Vec::new();
    while let Some((node, untried)) = path.last_mut() {
        if let Some(&next) = untried.find(|&&next| is_new(next)) {
            path.push((next, arrows[next].iter()));
        } else {
            finished.push(*node);
            path.pop();
        }
    }
    finished
}
