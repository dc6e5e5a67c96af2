//! A recorded game as the page steps through it (`Replay` in `view-types.js`).

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_core::internal::{LoggedGame, Ply, Viewer};
use bot_arbiter_core::{Clock, Error, Fault, FaultKind, Record, SearchInfo, Table};
use bot_arbiter_games::{Picture, Rules, Seat, Trait};
use serde_json::{Value, json};

use super::transcript::{self, EngineOutput, Phase};
use super::words::{lines_shown, shown, time_control};
use crate::report::words::does_not_replay;

/// How much a page tells of the engines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Fit to publish: moves, times and results, and no seed or text from an engine or compiler.
    Results,
    /// Also the evidence for faults, and the transcripts that were kept.
    Logs,
}

pub(crate) fn of(game: &LoggedGame, detail: Detail) -> Result<Value, Error> {
    let LoggedGame { record, transcripts } = game;
    let rules = &record.rules();
    let seats = rules.seats();
    let explain = |error| does_not_replay(record, &error);
    let mut playback = record.playback(rules).map_err(explain)?;
    let plies: Vec<Ply> = playback.by_ref().collect::<Result<_, _>>().map_err(explain)?;
    let mut output = Seat::BOTH.map(|seat| {
        let chosen =
            plies.iter().enumerate().filter(|(_, it)| it.seat == seat && it.time.is_some());
        let fatal = record.faults.iter().filter(|fault| fault.seat == seats[seat]);
        let fatal = fatal.filter_map(|fault| Some(fault.ply? as usize));
        let turns: Vec<usize> = chosen.map(|(ply, _)| ply).chain(fatal).collect();
        transcripts[seat].as_ref().map(|text| transcript::by_phase(text, seat, &turns))
    });
    let seen_by = |seat| {
        let seen = record.clone().as_seen_by(seat);
        frames(&seen, &seen.rules(), &[], &mut [None, None]).map_err(explain)
    };
    let views = match record.traits.contains(&Trait::Hidden) {
        true => Some([seen_by(Seat::First)?, seen_by(Seat::Second)?]),
        false => None,
    };
    let info = if detail == Detail::Logs { &record.info[..] } else { &[] };
    let frames = frames(record, rules, info, &mut output).map_err(explain)?;
    let players = Seat::BOTH.map(|seat| {
        let engine = record.engines.get(seats[seat]);
        json!({
            "name": shown(record.player(seats[seat])),
            "pace": engine.map(|engine| time_control(&engine.limits.time)),
            "cpu_us": engine.and_then(|engine| engine.usage.cpu_us),
            "peak_memory_kb": engine.and_then(|engine| engine.usage.peak_memory_kb),
            "logged": output[seat].is_some(),
        })
    });
    // What no move has claimed: a turn that was never answered, and whatever followed the result.
    let rest = output.into_iter().flatten().flat_map(BTreeMap::into_values);
    let index = |name: &str| seats.iter().position(|&seat| seat == name);
    let faults = record.faults.iter().map(|fault| {
        let seat = Seat::named(&fault.seat, seats);
        let clock = seat.map(|seat| playback.table.clock(seat));
        let flag = clock.filter(|_| fault.reason == FaultKind::Timeout && fault.ply.is_some());
        let charged = fault.wall_us.map(|wall| wall.saturating_sub(fault.waited_us.unwrap_or(0)));
        json!({
            "seat": index(&fault.seat),
            "cause": fault.reason,
            "ply": fault.ply,
            "time_us": flag.and_then(|clock| charged.or(clock.limit().map(micros))),
            "left_us": flag.and_then(Clock::after_timeout).map(micros),
            "evidence": (detail == Detail::Logs).then(|| evidence(fault, record)),
        })
    });
    Ok(json!({
        "number": record.number,
        "id": shown(&record.id),
        "ended_at": record.ended_at.as_deref().map(shown),
        "players": players,
        "winner": record.winner.as_deref().and_then(index),
        "reason": shown(&record.reason),
        "faults": faults.collect::<Value>(),
        "scores": record.scores.as_ref().map(|scores| seats.map(|seat| scores.get(seat))),
        "frames": frames,
        "views": views,
        "closing": rest.flat_map(|output| output.lines).collect::<Vec<_>>(),
    }))
}

/// The start, and then each move with the position that it leads to.
fn frames(
    record: &Record,
    rules: &Arc<dyn Rules>,
    info: &[SearchInfo],
    output: &mut [Option<BTreeMap<Phase, EngineOutput>>; 2],
) -> Result<Vec<Value>, Error> {
    let mut take = |seat: Seat, phase| {
        output[seat].as_mut().and_then(|phases| phases.remove(&phase)).unwrap_or_default()
    };
    let (mut playback, mut drawn) = (record.playback(rules)?.with_touches(), None);
    let mut start = position(&playback.table, &mut drawn);
    let greetings = Seat::BOTH.into_iter().flat_map(|seat| take(seat, Phase::StartUp).lines);
    start["lines"] = json!(greetings.collect::<Vec<_>>());
    let mut frames = vec![start];
    while let Some(Ply { seat, text, time, .. }) = playback.next().transpose()? {
        let table = &playback.table;
        let EngineOutput { lines, score, depth } = take(seat, Phase::Turn(table.moves().len() - 1));
        let (mut frame, stored) = (position(table, &mut drawn), info.get(table.moves().len() - 1));
        frame["move"] = json!({
            "seat": seat as u8,
            "text": shown(&text),
            "notation": table.view(Viewer::Spectator).notation(),
            "touches": table.view(Viewer::Spectator).touched(),
            "time_us": time.map(micros),
            "score": score.or(stored.and_then(|info| info.score.as_ref()?.as_f64())),
            "depth": depth.or(stored.and_then(|info| info.depth).map(u64::from)),
        });
        frame["lines"] = json!(lines);
        frames.push(frame);
    }
    Ok(frames)
}

/// A frame's clocks, scores and board. Where possible, only the cells that differ from `drawn` are given.
fn position(table: &Table, drawn: &mut Option<Picture>) -> Value {
    let left = Seat::BOTH.map(|seat| table.clock(seat).remaining().map(micros));
    let view = table.view(Viewer::Spectator);
    let picture = view.picture();
    let mut frame = match (&picture, &*drawn) {
        (None, _) => json!({"clocks_us": left, "state": view.state()}),
        (Some(new), Some(old))
            if (new.shape, new.cells.len(), &new.edges, &new.labels, &new.trays)
                == (old.shape, old.cells.len(), &old.edges, &old.labels, &old.trays) =>
        {
            let cells = new.cells.iter().enumerate().filter(|&(at, cell)| *cell != old.cells[at]);
            json!({"clocks_us": left, "changes": cells.collect::<Vec<_>>()})
        }
        (Some(new), _) => json!({"clocks_us": left, "picture": new}),
    };
    if let Some(note) = picture.as_ref().and_then(|picture| picture.note.as_deref()) {
        frame["note"] = shown(note).into();
    }
    if let Some(scores) = view.scores() {
        frame["scores"] = json!(scores);
    }
    *drawn = picture;
    frame
}

fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}

fn evidence(fault: &Fault, record: &Record) -> Value {
    json!({
        "headline": fault.headline(record.player(&fault.seat)),
        "line": fault.line.as_deref().map(shown),
        "stderr": lines_shown(fault.stderr.trim_end()),
        "advice": fault.advice.iter().map(|sentence| shown(sentence)).collect::<Value>(),
    })
}
