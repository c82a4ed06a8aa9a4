//! The standard streams, which a parent process may have closed.

use std::io;

/// Fills the place of each closed stream. Otherwise the next file to be opened would take it, and
/// get its messages.
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
pub fn reserve_closed() {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    // Each takes the lowest free number. Like a closed descriptor, it can be neither read nor
    // written.
    while let Ok(filler) =
        std::fs::File::options().read(true).custom_flags(nix::libc::O_PATH).open("/")
    {
        if filler.as_raw_fd() > io::stderr().as_raw_fd() {
            return;
        }
        std::mem::forget(filler);
    }
}

pub fn input() -> io::Result<impl io::Read> {
    strict(io::stdin())
}

pub fn output() -> io::Result<impl io::Write> {
    strict(io::stdout())
}

/// The stream as a file, which gives an error if it is closed. The standard library's own handles
/// report success.
#[cfg(unix)]
fn strict(stream: impl std::os::fd::AsFd) -> io::Result<std::fs::File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn strict<S>(stream: S) -> io::Result<S> {
    Ok(stream)
}
