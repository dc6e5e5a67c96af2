//! Building the protocol's `start`, `turn` and `end` requests from a table.

use bot_arbiter_games::{Outcome, Seat};
use bot_arbiter_protocol::{End, Part, Start, Turn, VERSION};

use crate::config::{Limits, millis};
use crate::game::{Table, View, Viewer};

pub(super) fn start(
    table: &Table,
    seat: Seat,
    seed: u64,
    limits: &Limits,
    withheld: &[Part],
) -> Start {
    let time = table.clock(seat).control();
    let mut start = Start::default();
    start.protocol = VERSION;
    start.game = table.rules().name().into();
    start.traits = table.rules().traits().to_vec();
    start.options = table.options().clone();
    start.you = table.seat_name(seat).into();
    start.seed = seed;
    start.limits.move_ms = time.move_time.map(millis);
    start.limits.clock_ms = time.clock.map(millis);
    start.limits.increment_ms = time.clock.map(|_| millis(time.increment));
    start.limits.cores = limits.cores;
    start.limits.memory_mb = limits.memory_mb;
    start.limits.plies = Some(table.move_limit());
    start.limits.clock_moves = time.clock_moves.map(Into::into);
    (start.limits.nodes, start.limits.depth) = (limits.nodes, limits.depth);
    start.limits.true_clock = limits.true_clock;
    start.parameters = limits.parameters.clone().into_iter().collect();
    start.withheld = withheld.iter().copied().filter(|&part| part != Part::Ask).collect();
    start.ask = !withheld.iter().any(|part| [Part::Ask, Part::Legal].contains(part));
    start.state = table.view(Viewer::Seat(seat)).start();
    start
}

/// Builds one engine's requests in one game, from the moves it lacks and the parts it wants.
#[derive(Default)]
pub(super) struct RequestBuilder {
    moves_sent: usize,
    state: bool,
    legal: bool,
    /// The latest turn. It is kept so that the next can use its memory.
    pub(super) turn: Turn,
}

impl RequestBuilder {
    pub(super) fn new(omitted: &[Part], withheld: &[Part]) -> Self {
        let wanted = |part| !omitted.contains(&part) && !withheld.contains(&part);
        Self { state: wanted(Part::State), legal: wanted(Part::Legal), ..Self::default() }
    }

    pub(super) fn build_turn(&mut self, table: &Table, seat: Seat, id: u64) {
        let (clock, view) = (table.clock(seat), table.view(Viewer::Seat(seat)));
        self.unsent_moves(view).clone_into(&mut self.turn.played);
        let turn = &mut self.turn;
        turn.id = id;
        turn.ply = view.moves().len() as u32;
        turn.limit_ms = clock.limit().map(millis);
        turn.budget_ms = clock.budget().map(millis);
        turn.moves_to_go = clock.moves_to_go();
        for seat in Seat::BOTH {
            if let Some(left) = view.clock(seat).remaining() {
                let clocks = turn.clock_ms.get_or_insert_default();
                clocks.insert(table.seat_name(seat).into(), millis(left));
            }
        }
        turn.state = self.state.then(|| view.state());
        turn.legal = self.legal.then(|| view.legal());
    }

    pub(super) fn end(&mut self, table: &Table, seat: Seat, outcome: &Outcome) -> End {
        let (mut end, view) = (End::default(), table.view(Viewer::Seat(seat)));
        end.played = self.unsent_moves(view).to_vec();
        end.winner = outcome.winner.map(|seat| table.seat_name(seat).into());
        end.reason = outcome.reason.to_string();
        end.scores = table.scores_in(view.position());
        end.state = self.state.then(|| view.state());
        end
    }

    fn unsent_moves<'a>(&mut self, view: View<'a>) -> &'a [String] {
        let sent = std::mem::replace(&mut self.moves_sent, view.moves().len());
        &view.moves()[sent..]
    }
}
