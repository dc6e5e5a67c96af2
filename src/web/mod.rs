//! The web server: pages under unguessable links, behind one guard. All async code is in here.

mod address;
mod assets;
mod connections;
mod guard;
pub(crate) mod ladder;
pub(crate) mod play;
mod public_url;
mod refusal;
mod server;
pub(crate) mod view;

pub(crate) use self::assets::{asset, bundle};
pub(crate) use self::guard::MAX_BODY_BYTES;
pub(crate) use self::public_url::PublicUrl;
pub(crate) use self::server::{ServeArguments, Server, serve};
