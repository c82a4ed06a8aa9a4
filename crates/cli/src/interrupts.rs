//! Puts off the signals that end a process, so that none comes while a temporary file exists.

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow, Signal};

/// While it lives, signals wait. A thread that starts meanwhile never takes one.
pub struct Held {
    #[cfg(unix)]
    before: Option<SigSet>,
}

#[cfg(unix)]
pub fn hold() -> Held {
    let signals =
        Signal::SIGHUP | Signal::SIGINT | Signal::SIGQUIT | Signal::SIGTERM | Signal::SIGXFSZ;
    Held { before: signals.thread_swap_mask(SigmaskHow::SIG_BLOCK).ok() }
}

#[cfg(not(unix))]
pub fn hold() -> Held {
    Held {}
}

#[cfg(unix)]
impl Drop for Held {
    fn drop(&mut self) {
        if let Some(before) = self.before {
            // It fails only for arguments that are not valid.
            let _ = before.thread_set_mask();
        }
    }
}
