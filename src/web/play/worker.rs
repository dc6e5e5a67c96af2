//! A thread for the requests that may wait on another program, so that the server never does.
//!
//! It is one thread and no pool, because a rules program is started anew for each thread.

use std::sync::mpsc;
use std::thread::{self, Scope};

use anyhow::Context;
use bot_arbiter_core::Error;
use tokio::sync::oneshot;

type Task = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub(super) struct Worker(mpsc::Sender<Task>);

impl Worker {
    /// Starts the thread, which ends once every clone of the `Worker` has been dropped.
    pub(super) fn start<'scope>(scope: &'scope Scope<'scope, '_>) -> anyhow::Result<Self> {
        let (sender, tasks) = mpsc::channel::<Task>();
        let work = || tasks.into_iter().for_each(|task| task());
        let thread = thread::Builder::new().name("worker".into());
        thread.spawn_scoped(scope, work).context("cannot start a thread")?;
        Ok(Self(sender))
    }

    /// Does `work` after all that was asked for earlier, unless nobody is waiting for it by then.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (sender, outcome) = oneshot::channel();
        // A task that is never done drops its sender, which is noticed below.
        let _ = self.0.send(Box::new(|| {
            if !sender.is_closed() {
                let _ = sender.send(work());
            }
        }));
        outcome.await.unwrap_or_else(|_| Err(Error::Host("the server has stopped".into())))
    }
}
