//! The bytes with which the rest of a match can start, at each step of a [`Direct`](super::direct)
//! program. They rule out most wrong turns before they are taken.

use super::direct::Step;

/// A set of bytes, which may be wider than the truth but never narrower.
#[derive(Clone, Copy)]
pub(super) struct Openers([u64; 4]);

impl Openers {
    const ANY: Self = Self([u64::MAX; 4]);

    /// By step, and then for the end of the program.
    pub(super) fn of(steps: &[Step]) -> Vec<Self> {
        // A jump backward finds `ANY` there.
        let mut all = vec![Self::ANY; steps.len() + 1];
        for (index, step) in steps.iter().enumerate().rev() {
            all[index] = match step {
                Step::Byte(byte) => Self::only([*byte]),
                Step::Literal(bytes) => Self::only([bytes[0]]),
                Step::Run(run) if run.min == 0 => Self::only(run.bytes()).or(all[index + 1]),
                Step::Run(run) => Self::only(run.bytes()),
                Step::Look(_) | Step::Save(_) => all[index + 1],
                Step::Fork(first, second) => all[*first].or(all[*second]),
                Step::Jump(target) => all[*target],
            };
        }
        all
    }

    #[inline]
    pub(super) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    /// Whether a match could go on with `rest`. At the end of the text, nothing is ruled out.
    #[inline]
    pub(super) fn allow(&self, rest: &[u8]) -> bool {
        rest.first().is_none_or(|&byte| self.has(byte))
    }

    fn only(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut words = [0; 4];
        for byte in bytes {
            words[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        Self(words)
    }

    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}
