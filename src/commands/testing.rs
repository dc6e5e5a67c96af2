//! The flags of a match that test an engine: the sequential test, and adjudication.

use bot_arbiter_core::internal::TestingKey;
use bot_arbiter_core::{Error, Settings};
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Testing an engine")]
pub(super) struct TestingArguments {
    /// Play until it is clear whether A's lead is nearer ELO0 or ELO1, as in 0,5
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,

    /// The Elo of those leads: logistic, or normalized as in fastchess [default: logistic]
    #[arg(long, value_name = "MODEL")]
    sprt_model: Option<String>,

    /// The chance of accepting ELO1 when ELO0 is true [default: 0.05]
    #[arg(long, value_name = "P")]
    alpha: Option<String>,

    /// The chance of accepting ELO0 when ELO1 is true [default: 0.05]
    #[arg(long, value_name = "P")]
    beta: Option<String>,

    /// End a game once both engines have scored it at least SCORE for one side, for MOVES each
    #[arg(long, value_name = "SCORE,MOVES")]
    adjudicate_win: Option<String>,

    /// Draw a game, from move FROM on, once both have scored it within SCORE of 0 for MOVES each
    #[arg(long, value_name = "SCORE,MOVES,FROM")]
    adjudicate_draw: Option<String>,
}

impl TestingArguments {
    /// Adds these to the `settings` of a run that `has_openings` from a file, or not.
    pub(super) fn apply(&self, settings: &mut Settings, has_openings: bool) -> Result<(), Error> {
        if let Some(bounds) = &self.sprt {
            settings.set_sprt(bounds, has_openings).map_err(|error| error.about("--sprt"))?;
        }
        for (key, flag, text) in [
            (TestingKey::SprtModel, "--sprt-model", &self.sprt_model),
            (TestingKey::Alpha, "--alpha", &self.alpha),
            (TestingKey::Beta, "--beta", &self.beta),
            (TestingKey::AdjudicateWin, "--adjudicate-win", &self.adjudicate_win),
            (TestingKey::AdjudicateDraw, "--adjudicate-draw", &self.adjudicate_draw),
        ] {
            let Some(text) = text else { continue };
            settings.set_testing_key(key, text).map_err(|error| error.about(flag))?;
        }
        Ok(())
    }
}
