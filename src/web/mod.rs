//! The web server: pages under unguessable links, behind one guard. All async code is in here.

mod address;
mod assets;
mod guard;
pub(crate) mod play;
mod refusal;
mod server;
mod token;
pub(crate) mod view;

pub(crate) use self::assets::asset;
pub(crate) use self::guard::MAX_BODY_BYTES;
pub(crate) use self::server::{ServeArguments, Server, serve};
