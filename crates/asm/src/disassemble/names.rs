//! The table of friendly names. `namer` fills it.

use spirant_spirv::{Id, IdMap, Module};

use crate::literal::print_word;

/// Text of up to this length is copied in one piece of fixed size.
pub(super) const CHUNK: usize = 32;

/// A name in [`Names::text`]. An empty one is no name.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u16,
    /// The length of a constant's literal, which follows its name so that it is formatted once.
    pub literal_len: u16,
}

/// The name of each id. By default that is its number.
#[derive(Default)]
pub struct Names {
    pub(super) spans: IdMap<Span>,
    /// All the names, and then padding, so that a chunk may start at any of them.
    pub(super) text: Vec<u8>,
}

impl Names {
    /// Names under which each of these ids is printed as another number.
    pub fn renumbered(module: &Module<'_>, pairs: impl Iterator<Item = (Id, u64)>) -> Names {
        let mut names = Names { spans: module.id_map(), text: Vec::new() };
        for (id, number) in pairs {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(number).as_bytes();
            let start = names.text.len() as u32;
            names.spans[id] = Span { start, len: digits.len() as u16, literal_len: 0 };
            names.text.extend_from_slice(digits);
        }
        names.text.extend([0; CHUNK]);
        names
    }

    /// Whether an id goes by anything but its number.
    pub fn has_name(&self, id: Id) -> bool {
        !self.friendly(id).is_empty()
    }

    /// The name of an id, without the `%`.
    pub fn name(&self, id: Id) -> String {
        let mut name = Vec::new();
        self.write(id, &mut name);
        String::from_utf8_lossy(&name).into_owned()
    }

    #[inline(always)]
    pub(super) fn write(&self, id: Id, out: &mut Vec<u8>) {
        match self.friendly(id) {
            [] => print_word(id.0, out),
            name => out.extend_from_slice(name),
        }
    }

    /// Bytes that start with the friendly name of an id, and its length, if it is short.
    #[inline(always)]
    pub(super) fn name_chunk(&self, id: Id) -> Option<(&[u8; CHUNK], usize)> {
        match self.span(id) {
            Span { len: 0, .. } => Some((&[0; CHUNK], 0)),
            Span { start, len, .. } => self.chunk(start as usize, len),
        }
    }

    /// The same for the literal of an `OpConstant`, if its name was made from that.
    #[inline]
    pub(super) fn literal_chunk(&self, id: Id) -> Option<(&[u8; CHUNK], usize)> {
        let Span { start, len, literal_len } = self.span(id);
        if literal_len == 0 {
            return None;
        }
        self.chunk(start as usize + usize::from(len), literal_len)
    }

    #[inline(always)]
    fn chunk(&self, start: usize, len: u16) -> Option<(&[u8; CHUNK], usize)> {
        let len = usize::from(len);
        if len > CHUNK {
            return None;
        }
        Some((self.text.get(start..)?.first_chunk()?, len))
    }

    /// Empty if the id goes by its number.
    #[inline]
    pub(super) fn friendly(&self, id: Id) -> &[u8] {
        self.slice(self.span(id))
    }

    #[inline(always)]
    fn span(&self, id: Id) -> Span {
        // With raw ids the table is empty, and a look-up in it would take the slow path.
        if self.text.is_empty() { Span::default() } else { self.spans[id] }
    }

    #[inline]
    pub(super) fn slice(&self, span: Span) -> &[u8] {
        &self.text[span.start as usize..][..span.len.into()]
    }
}
