//! Which components of the followed locals have no value at a point of a function.

/// The most locals that are followed at once. A later one takes the place of the oldest.
pub const SLOTS: usize = 32;
/// The bits of a slot. A vector has one for each component, and anything else uses the first.
pub const SLOT_BITS: usize = 4;

/// A set of components.
pub type Components = u128;

#[derive(Clone, Copy, Default)]
pub struct State {
    /// No path to here writes these.
    pub never: Components,
    /// Some paths to here write these, and some surely do not.
    pub sometimes: Components,
}

impl State {
    pub fn write(&mut self, components: Components) {
        self.never &= !components;
        self.sometimes &= !components;
    }
}

/// The paths that have left a selection, a loop or a `switch` so far.
pub struct Exits {
    /// What held when it began.
    entry: State,
    /// What all of the paths agree on. It is `None` until there is one.
    common: Option<State>,
    /// What any of them lacks, and did not lack only sometimes from the start.
    lacking: Components,
    /// Whether some path has gone elsewhere. It may be just the one that lacked a value, as in
    /// `if (hit) a = 1; if (!hit) return;`.
    is_unsure: bool,
}

impl Exits {
    pub fn new(entry: State) -> Self {
        Self { entry, common: None, lacking: 0, is_unsure: false }
    }

    /// Adds a path, which is `None` if it ends before it gets here.
    pub fn add(&mut self, path: Option<State>) {
        let Some(path) = path else { return self.doubt() };
        let common = self.common.get_or_insert(path);
        common.never &= path.never;
        common.sometimes &= path.sometimes;
        self.lacking |= path.never | path.sometimes & !self.entry.sometimes;
    }

    pub fn doubt(&mut self) {
        self.is_unsure = true;
    }

    /// What holds where the paths meet.
    pub fn joined(&self) -> Option<State> {
        let State { never, sometimes } = self.common?;
        let sometimes = if self.is_unsure { 0 } else { (sometimes | self.lacking) & !never };
        Some(State { never, sometimes })
    }
}
