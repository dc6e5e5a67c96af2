//! A ladder's server under a crowd of uploads, and killed at random moments.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::family::Family;
use crate::harness::{Lab, column, items, lacks_sandbox};
use crate::scaled;

/// Checks that every upload has played its games exactly once, and returns how many there are.
fn placed_uploads(lab: &Lab, games_each: usize) -> usize {
    let (uploads, records) = (lab.events("uploaded").len(), lab.records());
    let checked = lab.events("checked");
    assert!(
        checked.iter().all(|it| it["entrant"].is_object() && it["entrant"]["warning"].is_null())
    );
    let numbers: HashSet<_> = checked.iter().map(|it| it["upload"].as_u64()).collect();
    let ids = column(&records, "id");
    let ids: HashSet<_> = items(&ids).iter().map(|id| id.as_str()).collect();
    assert_eq!([checked.len(), numbers.len()], [uploads; 2]);
    assert_eq!(
        [records.len(), ids.len(), 2 * lab.events("paired").len()],
        [games_each * uploads; 3]
    );
    assert!(records.iter().all(|record| items(&record["faults"]).is_empty()));
    lab.run("verify run").exits(0);
    uploads
}

#[test]
fn uploads_that_come_at_once_are_all_kept_and_all_placed() {
    if lacks_sandbox() {
        return;
    }
    let family = Family::new();
    let (lab, count) = (&family.lab, scaled(100).max(10));
    let names: Vec<_> = (0..count).map(|number| format!("s{number}")).collect();
    lab.ladder(&Vec::from_iter(names.iter().map(String::as_str)), "games = 6");
    let served = lab.serve_ladder("");
    thread::scope(|scope| {
        for name in &names {
            let (student, recipe) = (served.student(name).1, lab.version(name, &[]));
            scope.spawn(move || student.upload(&recipe).is(200));
        }
    });
    served.settle();
    assert_eq!(placed_uploads(lab, 6), count);
    let board = served.public.get("leaderboard");
    assert_eq!(
        items(&board["standings"]).iter().filter(|row| row["elo"].is_number()).count(),
        count + 2
    );
    println!("{count} uploads at once: all kept and placed");
}

#[test]
fn no_kill_loses_or_repeats_an_upload_or_a_game() {
    if lacks_sandbox() {
        return;
    }
    let family = Family::new();
    let (lab, mut rng, mut acknowledged) = (&family.lab, Pcg64::seed_from_u64(1), Vec::new());
    let (names, kills) = (["ann", "bob", "cy"], scaled(100).max(4));
    lab.ladder(&names, "uploads_per_hour = 100000");
    for kill in 0..kills {
        let served = lab.serve_ladder("");
        thread::scope(|scope| {
            let uploaders = names.map(|name| {
                let (student, lab) = (served.student(name).1, &lab);
                scope.spawn(move || {
                    let upload = |number| {
                        let recipe = lab.version(&format!("{name} {kill} {number}"), &[]);
                        let reply = student.try_send(
                            "POST",
                            "upload?name=engine.toml",
                            "",
                            recipe.as_bytes(),
                        );
                        reply.ok().map(|reply| assert_eq!(reply.status, 200)).map(|()| recipe)
                    };
                    (0..3).map_while(upload).collect::<Vec<_>>()
                })
            });
            thread::sleep(Duration::from_millis(rng.random_range(0..1200)));
            drop(served);
            acknowledged.extend(uploaders.into_iter().flat_map(|it| it.join().unwrap()));
        });
    }
    let served = lab.serve_ladder("");
    served.settle();
    let uploads = placed_uploads(lab, 4);
    let stored: HashSet<_> =
        (1..=uploads).map(|it| lab.read(&format!("run/uploads/{it}/engine.toml"))).collect();
    assert_eq!(stored.len(), uploads);
    assert!(acknowledged.iter().all(|recipe| stored.contains(recipe)));
    println!(
        "{kills} kills: {} uploads acknowledged, {uploads} kept, {} games",
        acknowledged.len(),
        4 * uploads
    );
}
