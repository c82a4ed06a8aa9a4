//! The answers to the latest questions of one kind, such as which row a call fits. A shader asks a
//! few of them over and over.

use crate::table::digest;

/// A question is a few words. Each has one place, and pushes out what was there. The number of
/// places is a power of two.
pub struct Recent<const PLACES: usize, const WORDS: usize, Answer>(
    [Option<([u32; WORDS], Answer)>; PLACES],
);

impl<const PLACES: usize, const WORDS: usize, Answer: Copy> Default
    for Recent<PLACES, WORDS, Answer>
{
    fn default() -> Self {
        Self([None; PLACES])
    }
}

impl<const PLACES: usize, const WORDS: usize, Answer: Copy> Recent<PLACES, WORDS, Answer> {
    #[inline]
    fn place(question: [u32; WORDS]) -> usize {
        (digest(question.into_iter()) >> (u64::BITS - PLACES.ilog2())) as usize
    }

    #[inline]
    pub fn get(&self, question: [u32; WORDS]) -> Option<Answer> {
        let (asked, answer) = self.0[Self::place(question)].as_ref()?;
        (*asked == question).then_some(*answer)
    }

    pub fn remember(&mut self, question: [u32; WORDS], answer: Answer) {
        self.0[Self::place(question)] = Some((question, answer));
    }
}
