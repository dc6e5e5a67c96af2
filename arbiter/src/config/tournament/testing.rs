//! The keys of a tournament file for testing an engine, and for tuning one.

use serde::Deserialize;
use serde_json::{Number, Value};
use toml::Spanned;

use super::ListedEngine;
use crate::config::parameters::Parameter;
use crate::config::settings::Settings;
use crate::config::testing::TestingKey;
use crate::error::{Error, refuse};
use crate::text::{TomlFile, texts};

pub(super) const KEYS: [&str; 7] =
    ["shuffle", "sprt_model", "alpha", "beta", "adjudicate_win", "adjudicate_draw", "parameter"];
/// The games of a tuning run, unless the file says.
pub(super) const TUNING_GAMES: u64 = 10_000;
/// A parameter's step is this share of its range, unless the file says.
const USUAL_STEP: f64 = 0.1;
const MAX_USUAL_RATE: f64 = 0.1;

#[derive(Deserialize)]
pub(super) struct TestingKeys {
    #[serde(default)]
    shuffle: bool,
    sprt_model: Option<Spanned<Value>>,
    alpha: Option<Spanned<Value>>,
    beta: Option<Spanned<Value>>,
    adjudicate_win: Option<Spanned<Value>>,
    adjudicate_draw: Option<Spanned<Value>>,
    #[serde(default)]
    parameter: Vec<Spanned<ParameterKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ParameterKeys {
    name: String,
    start: Number,
    min: Number,
    max: Number,
    #[serde(alias = "c_end")]
    step: Option<f64>,
    #[serde(alias = "r_end")]
    rate: Option<f64>,
}

impl TestingKeys {
    /// Checks the keys and adds them to `settings`. Only a run that `is_tuning` has parameters.
    pub(super) fn apply(
        &self,
        text: &TomlFile,
        settings: &mut Settings,
        is_tuning: bool,
    ) -> Result<(), Error> {
        settings.shuffle = self.shuffle;
        for (key, value) in [
            (TestingKey::SprtModel, &self.sprt_model),
            (TestingKey::Alpha, &self.alpha),
            (TestingKey::Beta, &self.beta),
            (TestingKey::AdjudicateWin, &self.adjudicate_win),
            (TestingKey::AdjudicateDraw, &self.adjudicate_draw),
        ] {
            text.check_key(value, |value| settings.set_testing_key(key, &texts(value).join(",")))?;
        }
        for keys in &self.parameter {
            settings.tuned.push(text.check(keys, |keys| match is_tuning {
                true => keys.parameter(settings.games / 2),
                false => refuse!("a file with parameters is for `arbiter tune`"),
            })?);
        }
        if is_tuning && self.parameter.is_empty() {
            let why =
                "there is nothing to tune. Add a [[parameter]] with a name, start, min and max";
            return Err(text.about(Error::User(why.into())));
        }
        settings.check_testing().map_err(|error| text.about(error))
    }
}

impl ParameterKeys {
    /// The parameter for a run of this many `pairs`. At the usual rate, luck alone carries it about
    /// two steps, however long the run.
    fn parameter(&self, pairs: u64) -> Result<Parameter, Error> {
        let given = [&self.start, &self.min, &self.max];
        let [start, min, max] = given.map(|number| storable(number.as_f64().unwrap_or(f64::NAN)));
        let parameter = Parameter {
            name: self.name.clone(),
            start,
            min,
            max,
            step: storable(self.step.unwrap_or(USUAL_STEP * (max - min))),
            rate: storable(self.rate.unwrap_or((pairs as f64).sqrt().recip().min(MAX_USUAL_RATE))),
            whole: !given.iter().any(|number| number.is_f64()),
        };
        parameter.check().map(|()| parameter)
    }
}

/// `number` to twelve digits, so that it is read back from the run's folder as just the same.
fn storable(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

/// The two entrants that the one `listed` engine is tuned as. They are admitted with the two ends of
/// every range, so an engine that refuses a name or a value does so before any game.
pub(super) fn sides(
    listed: &[ListedEngine],
    parameters: &[Parameter],
) -> Result<Vec<ListedEngine>, Error> {
    let [engine] = listed else { refuse!("tuning takes one [[engine]], which plays itself") };
    let side = |name: &str, end: fn(&Parameter) -> f64| {
        let mut side = ListedEngine { name: Some(name.into()), staff: false, ..engine.clone() };
        let options = parameters.iter().map(|it| (it.name.clone(), it.as_option(end(it))));
        let is_tuned = |name: &str| parameters.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        side.limits.parameters.retain(|name, _| !is_tuned(name));
        side.limits.parameters.extend(options);
        side
    };
    Ok(vec![side("plus", |it| it.max), side("minus", |it| it.min)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_read_back_as_it_was_stored_so_that_its_run_can_be_continued() {
        for width in 1..2000 {
            let [start, min, max] = [0, 0, width].map(Number::from);
            let keys = ParameterKeys { name: "x".into(), start, min, max, step: None, rate: None };
            let parameter = keys.parameter(100 * width).unwrap();
            let stored = serde_json::to_string(&parameter).unwrap();
            assert_eq!(serde_json::from_str::<Parameter>(&stored).unwrap(), parameter);
        }
    }
}
