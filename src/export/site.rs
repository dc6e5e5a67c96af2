//! The site export: a ladder's pages as static files, which open from a web host or from a disk.
//!
//! Each reply that the server would give is a script that hands over its JSON, since a page that is
//! opened from a disk may load scripts and nothing else.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::internal::{FoundGame, GameRef, Member, Members, Reader, Scoreboard, Secret};
use bot_arbiter_core::{Error, Folder, Interrupt, Standings};
use serde_json::{Value, json};

use crate::report::words::{games, show_path};
use crate::web::ladder::links;
use crate::web::ladder::pages::Pages;
use crate::web::{asset, bundle};
use crate::{signals, terminal};

/// The list of private folders, which is kept in the run's folder and never in the site.
const LINKS: &str = "site-links.csv";
/// The file that says that a folder is a site, and whose.
const MARKER_FILE: &str = ".arbiter-site";
const STYLES: [&str; 4] = ["base.css", "board.css", "view.css", "ladder.css"];
const HEAD: &str = "\
<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src 'self' file:; \
style-src 'self' file:; img-src data:; base-uri 'none'; form-action 'none'\">
<meta name=\"referrer\" content=\"no-referrer\">
<title>";

struct SiteWriter {
    root: PathBuf,
    folder: Folder,
    board: Scoreboard,
    standings: Standings,
    pages: Pages,
    interrupt: Interrupt,
}

/// Writes the site of the run in `dir` into the folder `to`, or brings the one there up to date.
pub(crate) fn write(dir: &Path, to: &Path) -> Result<()> {
    let folder = Folder::open(dir)?;
    let members = folder.members()?;
    let (board, standings) = (folder.scoreboard(&members)?, folder.standings(&[])?);
    let pages = Pages::new(&folder, &board, &members);
    let site = SiteWriter {
        root: to.into(),
        folder,
        board,
        standings,
        pages,
        interrupt: signals::interrupt()?,
    };
    site.claim(&members)?;
    site.write_replays()?;
    links::present(&members).try_for_each(|member| site.write_private(member))?;
    site.write_public()?;
    let list = dir.join(LINKS);
    links::write_list(&list, &members, |member| format!("{}/index.html", member.secret.digest()))?;
    Ok(terminal::print(format_args!(
        "Wrote {}, with {}. Each student's private link, from there, is in {}",
        show_path(&to.join("index.html")),
        games(site.board.games() as u64),
        show_path(&list)
    ))?)
}

impl SiteWriter {
    /// Makes the folder this run's, and removes from it what no longer belongs: the folder of a link
    /// that has been replaced, and the replays of another run or of other aliases.
    fn claim(&self, members: &Members) -> Result<(), Error> {
        let listing = self.root.read_dir().into_iter().flatten().flatten();
        let names: Vec<_> =
            listing.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let known = fs::read_to_string(self.root.join(MARKER_FILE)).ok();
        if self.root == Path::new("-")
            || self.root.is_file()
            || known.is_none() && names.iter().any(|name| !name.starts_with('.'))
        {
            let root = self.root.display();
            return Err(Error::User(format!(
                "a site needs a folder of its own, and {root} is not one. Give --to a new or empty folder."
            )));
        }
        // Members are only ever added, so a replay that was written under the first so many stays true.
        let mark = |count: usize| {
            let first =
                members.members.iter().take(count).map(|it| format!("{} {}", it.alias, it.name));
            let all = format!(
                "{}{}{}",
                members.staff,
                env!("CARGO_PKG_VERSION"),
                first.collect::<String>()
            );
            format!("{count} {}\n", Secret::digest_of(&all))
        };
        let is_same = known.is_some_and(|it| {
            it.split(' ').next().and_then(|count| count.parse().ok()).map(mark) == Some(it)
        });
        let open: HashSet<_> =
            links::present(members).map(|member| member.secret.digest()).collect();
        for name in names {
            let is_private =
                name.len() == Secret::LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit());
            if (is_private || name == "data") && !(is_same && (open.contains(&name) || !is_private))
            {
                fs::remove_dir_all(self.root.join(&name))
                    .map_err(|cause| self.failure(&name, &cause))?;
            }
        }
        self.save(MARKER_FILE, &mark(members.members.len()))
    }

    fn write_replays(&self) -> Result<(), Error> {
        for id in self.board.game_ids() {
            self.write_replay("", id, &Reader::Public, |found| {
                self.pages.replay(found, &self.folder, &Reader::Public).map(Some)
            })?;
        }
        Ok(())
    }

    /// Writes what `replay` gives of a game, unless it is there already. Returns whether it is there.
    fn write_replay(
        &self,
        home: &str,
        id: GameRef,
        reader: &Reader,
        replay: impl FnOnce(&FoundGame) -> Result<Option<Value>, Error>,
    ) -> Result<bool, Error> {
        let route = format!("games/{id}");
        if self.root.join(data_file(home, &route)).exists() {
            return Ok(true);
        }
        let replay = self.board.find(id, reader).map(|found| replay(&found)).transpose()?.flatten();
        replay
            .as_ref()
            .map_or(Ok(false), |replay| self.save_data(home, &route, replay).map(|()| true))
    }

    fn write_public(&self) -> Result<()> {
        let reader = &Reader::Public;
        for name in self.pages.players() {
            let player = self.pages.player(name, &self.standings, &self.board, reader);
            self.save_data("", &format!("players/{}", self.pages.key(name)), &player)?;
        }
        self.save_data(
            "",
            "board",
            &self.pages.board(&self.standings, self.board.deadline(), reader),
        )?;
        self.save_data("", "reader", &self.pages.reader(reader))?;
        self.save("api/leaderboard", &self.pages.leaderboard(&self.standings).to_string())?;
        STYLES
            .into_iter()
            .try_for_each(|name| anyhow::Ok(self.save(&format!("assets/{name}"), asset(name)?)?))?;
        self.save(
            "assets/ladder.js",
            &format!("\"use strict\";\n{{\n{}}}\n", bundle("ladder.js")?),
        )?;
        Ok(self.save("index.html", &page("")?)?)
    }

    /// Writes what the `member` sees and the public does not.
    fn write_private(&self, member: &Member) -> Result<()> {
        let (home, reader) =
            (&format!("{}/", member.secret.digest()), &Reader::Member(member.name.clone()));
        let mut own = vec![format!("players/{}", member.alias)];
        self.save_data(
            home,
            &own[0],
            &self.pages.player(&member.name, &self.standings, &self.board, reader),
        )?;
        for game in self.board.games_of_player(&member.name, usize::MAX).0 {
            if self.write_replay(home, game.id, reader, |found| {
                self.pages.private_replay(found, &self.folder, reader)
            })? {
                own.push(format!("games/{}", game.id));
            }
        }
        let mut who = self.pages.reader(reader);
        who["own_routes"] = json!(own);
        self.save_data(home, "reader", &who)?;
        Ok(self.save(&format!("{home}index.html"), &page("../")?)?)
    }

    /// Writes the reply to a `route`, for the page whose folder is `home`.
    fn save_data(&self, home: &str, route: &str, reply: &Value) -> Result<(), Error> {
        self.save(&data_file(home, route), &format!("document.currentScript.reply = {reply};\n"))
    }

    /// Replaces a file in one step, since the site may be being read.
    fn save(&self, name: &str, text: &str) -> Result<(), Error> {
        if self.interrupt.is_raised() {
            return Err(Error::Interrupted);
        }
        let path = self.root.join(name);
        let draft = path.with_added_extension("new");
        let made = fs::create_dir_all(path.parent().unwrap_or(&self.root));
        let saved =
            made.and_then(|()| fs::write(&draft, text)).and_then(|()| fs::rename(&draft, path));
        saved
            .inspect_err(|_| drop(fs::remove_file(&draft)))
            .map_err(|cause| self.failure(name, &cause))
    }

    fn failure(&self, name: &str, cause: &std::io::Error) -> Error {
        Error::Host(format!("cannot write {}: {cause}", self.root.join(name).display()))
    }
}

fn data_file(home: &str, route: &str) -> String {
    format!("{home}data/{route}.js")
}

/// The page, in a folder from which the path `top` leads to the site's own.
fn page(top: &str) -> Result<String> {
    let page = asset("ladder.html")?
        .replace("\"assets/", &format!("\"{top}assets/"))
        .replace("<title>", HEAD);
    Ok(page.replace("type=\"module\"", &format!("data-top=\"{top}\"")))
}
