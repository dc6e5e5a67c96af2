//! Where a tuning run has taken each parameter.

use serde::Serialize;
use serde_json::Value;

use crate::schedule::Tuner;

/// One parameter of a tuning run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TunedParameter {
    /// The option's name. Show it through [`Inert`](crate::Inert).
    pub name: String,
    /// Its value now, as the engine takes it.
    pub value: Value,
    /// Its value before the first game.
    pub start: Value,
    /// The least value that it may have.
    pub min: f64,
    /// The greatest value that it may have.
    pub max: f64,
    /// Its value after so many games, from the start to now, at about 200 even intervals.
    pub path: Vec<(u64, f64)>,
}

pub(super) fn parameters(tuner: &Tuner) -> Vec<TunedParameter> {
    let earlier = tuner.path.iter().filter(|(pairs, _)| *pairs < tuner.counted);
    let points = earlier.map(|(pairs, values)| (*pairs, &values[..]));
    let points = points.chain([(tuner.counted, tuner.values())]);
    let each = tuner.parameters.iter().enumerate().map(|(index, parameter)| TunedParameter {
        name: parameter.name.clone(),
        value: parameter.as_option(tuner.values()[index]),
        start: parameter.as_option(parameter.start),
        min: parameter.min,
        max: parameter.max,
        path: points.clone().map(|(pairs, values)| (2 * pairs, values[index])).collect(),
    });
    each.collect()
}
