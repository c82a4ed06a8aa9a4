//! A progress bar on a terminal. The usual crate for this needs libm, which every run would then
//! have to load.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

const WIDTH: usize = 30;
/// The time between two drawings, and before the first.
const INTERVAL: Duration = Duration::from_millis(50);

pub struct Progress {
    total: usize,
    /// When it was last drawn. `None` without a terminal.
    drawn: Option<Instant>,
    /// The characters that are on the screen.
    shown: usize,
}

fn bar(done: usize, total: usize) -> String {
    format!("[{:WIDTH$}] {done}/{total}", "=".repeat(WIDTH * done / total))
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { total, drawn: stderr().is_terminal().then(Instant::now), shown: 0 }
    }

    pub fn show(&mut self, done: usize) {
        if self.drawn.is_some_and(|drawn| drawn.elapsed() >= INTERVAL) {
            let bar = bar(done, self.total);
            let _ = write!(stderr(), "\r{bar}");
            self.drawn = Some(Instant::now());
            self.shown = bar.len();
        }
    }

    /// Makes way for other output.
    pub fn clear(&mut self) {
        if self.shown > 0 {
            let _ = write!(stderr(), "\r{}\r", " ".repeat(std::mem::take(&mut self.shown)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

#[test]
fn the_bar_fills_in_step_with_the_work() {
    assert_eq!(bar(1, 3), format!("[{}{}] 1/3", "=".repeat(10), " ".repeat(20)));
}
