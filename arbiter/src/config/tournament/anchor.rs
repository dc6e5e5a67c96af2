//! The keys of a tournament file that fix one engine's rating.

use serde::Deserialize;
use toml::Spanned;

use crate::config::settings::{Anchor, Format, Settings};
use crate::error::{Error, refuse};
use crate::text::{TomlFile, excerpt};

pub(super) const KEYS: [&str; 2] = ["anchor", "anchor_elo"];
const MAX_ANCHOR_ELO: f64 = 1e6;

#[derive(Deserialize)]
pub(super) struct AnchorKeys {
    anchor: Option<Spanned<String>>,
    anchor_elo: Option<Spanned<f64>>,
}

impl AnchorKeys {
    /// Adds the anchor to `settings`. `staff` has the names of the staff, if all are known before
    /// any engine is found.
    pub(super) fn apply(
        &self,
        text: &TomlFile,
        settings: &mut Settings,
        staff: Option<&[&str]>,
    ) -> Result<(), Error> {
        let staff = staff.filter(|_| settings.format == Format::Ladder);
        settings.anchor = text.check_key(&self.anchor, |name| {
            let anchor = Anchor { name: name.clone(), elo: 0.0 };
            staff.map_or(Ok(()), |staff| anchor.check(staff)).map(|()| anchor)
        })?;
        text.check_key(&self.anchor_elo, |&elo| match &mut settings.anchor {
            None => refuse!("anchor_elo is the rating of the anchor, so name that too"),
            Some(anchor) if elo.abs() <= MAX_ANCHOR_ELO => {
                Ok(std::mem::replace(&mut anchor.elo, elo))
            }
            Some(_) => refuse!("give a rating within {MAX_ANCHOR_ELO} of 0"),
        })?;
        Ok(())
    }
}

impl Anchor {
    /// Checks that it is one of the `staff`.
    pub(crate) fn check(&self, staff: &[&str]) -> Result<(), Error> {
        if !staff.contains(&&*self.name) {
            let (name, staff) = (excerpt(&self.name, 200), staff.join(", "));
            refuse!("the anchor {name} is no staff engine; the staff are: {staff}");
        }
        Ok(())
    }

    /// Checks that it is one of the `entrants`.
    pub(crate) fn check_plays(&self, entrants: &[&str]) -> Result<(), Error> {
        if !entrants.contains(&&*self.name) {
            let (name, all) = (excerpt(&self.name, 200), excerpt(entrants.join(", "), 500));
            refuse!("the anchor {name} does not play; the entrants are: {all}");
        }
        Ok(())
    }
}
