//! The sources that a compilation has read, kept so that it can be repeated.

use std::sync::Arc;

use crate::source::File;
use crate::{IncludeRequest, Includer, Session, Source};

/// A main file and what it included. It shares their text with the session.
#[derive(Clone)]
pub struct Recording {
    main: Arc<File>,
    /// One for each `#include`, in the order of reading.
    included: Vec<Arc<File>>,
}

impl Recording {
    /// The session must have preprocessed exactly one file.
    pub fn of(session: &Session) -> Self {
        let sources = &session.sources;
        let readings = sources.readings.iter().filter(|reading| reading.included_at.is_some());
        let included = readings.map(|reading| sources.files[reading.file.0 as usize].clone());
        Self { main: sources.files[0].clone(), included: included.collect() }
    }

    /// The main file, and an includer that answers as the first one did.
    pub fn replay(&self) -> (Source, impl Includer) {
        let mut files = self.included.iter();
        let includer = move |_: &IncludeRequest<'_>| {
            let file = files.next().ok_or("it was not included when the shader was first read")?;
            Ok(file.source.clone())
        };
        (self.main.source.clone(), includer)
    }
}
