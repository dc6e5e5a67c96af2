//! Stubs for the items that files included by `#[path]` import from their own crates' roots.

pub mod text {
    pub use bot_arbiter_core::internal::excerpt;
}

pub mod os {
    pub fn set_default_permissions(_: &mut tempfile::Builder<'_, '_>) {}
}

pub mod signals {
    pub fn interrupt() -> anyhow::Result<bot_arbiter_core::Interrupt> {
        Ok(crate::cage::HOST.interrupt().clone())
    }
}

pub mod terminal {
    pub enum Console {
        Plain,
    }

    impl bot_arbiter_core::Monitor for Console {}

    pub fn host(_: Console) -> anyhow::Result<bot_arbiter_core::Host> {
        Ok(crate::cage::HOST.clone())
    }

    pub fn stdout_error(cause: std::io::Error) -> bot_arbiter_core::Error {
        bot_arbiter_core::Error::Host(cause.to_string())
    }

    pub fn print(_: impl std::fmt::Display) -> Result<(), bot_arbiter_core::Error> {
        Ok(())
    }

    pub fn warn(_: &str) {}
}
