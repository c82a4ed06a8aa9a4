//! Puts off what ends a process from outside, so that it never leaves a temporary file.

#[cfg(unix)]
pub use on_unix::hold;
#[cfg(windows)]
pub use on_windows::hold;

#[cfg(not(any(unix, windows)))]
pub fn hold() -> impl Sized {}

#[cfg(unix)]
mod on_unix {
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};

    /// While it lives, signals wait. A thread that starts meanwhile never takes one.
    pub struct Held {
        before: Option<SigSet>,
    }

    pub fn hold() -> Held {
        let signals =
            Signal::SIGHUP | Signal::SIGINT | Signal::SIGQUIT | Signal::SIGTERM | Signal::SIGXFSZ;
        Held { before: signals.thread_swap_mask(SigmaskHow::SIG_BLOCK).ok() }
    }

    impl Drop for Held {
        fn drop(&mut self) {
            if let Some(before) = self.before {
                // It fails only for arguments that are not valid.
                let _ = before.thread_set_mask();
            }
        }
    }
}

#[cfg(windows)]
mod on_windows {
    use std::sync::{Mutex, MutexGuard, Once};

    /// `STATUS_CONTROL_C_EXIT`, by which shells and build tools know an interrupt.
    const INTERRUPTED: u32 = 0xC000_013A;

    static LOCK: Mutex<()> = Mutex::new(());

    /// While it lives, Ctrl-C and Ctrl-Break wait. A thread must not ask for a second one.
    pub struct Held {
        _guard: Option<MutexGuard<'static, ()>>,
    }

    pub fn hold() -> Held {
        static HANDLER: Once = Once::new();
        // If there can be no handler, Ctrl-C ends the process at once.
        HANDLER.call_once(|| _ = ctrlc::set_handler(exit_when_free));
        Held { _guard: LOCK.lock().ok() }
    }

    /// Runs on a thread of its own.
    fn exit_when_free() {
        let _guard = LOCK.lock();
        std::process::exit(INTERRUPTED.cast_signed());
    }
}
