//! What Unix and Windows do differently for the command itself, behind the same few functions.

cfg_select! {
    windows => {
        mod windows;
        pub(crate) use self::windows::*;
    }
    _ => {
        mod unix;
        pub(crate) use self::unix::*;
    }
}
