//! The address of each statement, for jumps that state a distance.
//!
//! Each segment keeps those of its own statements, so an edit only works out where the segments lie.

use super::joined::Joined;
use super::stream::{Filler, Stream};

/// Within a run, addresses rise and their differences are known.
pub struct Addresses<'a> {
    statements: &'a Joined,
    /// In order. They cover every statement, and the place after the last.
    spans: Vec<Span<'a>>,
    /// The statement that starts each run, and whether a reported line broke the run before it.
    runs: Vec<(usize, bool)>,
    is_listing: bool,
}

/// The statements from `first` to the next span.
struct Span<'a> {
    first: usize,
    /// Each statement has the sum of these, and any after the last offset shares that.
    base: u64,
    offsets: &'a [u64],
}

pub enum Miss {
    /// A line on the way could not be read.
    Unread,
    Elsewhere,
}

impl Span<'_> {
    fn fixed(first: usize, address: u64) -> Self {
        Self { first, base: address, offsets: &[0] }
    }

    fn address(&self, at: usize) -> u64 {
        self.base.wrapping_add(self.offsets[(at - self.first).min(self.offsets.len() - 1)])
    }
}

impl<'a> Addresses<'a> {
    pub fn of(Stream { statements, fillers, .. }: &'a Stream) -> Self {
        let is_listing = statements.stretches().any(|(_, it)| !it.listed.addresses.is_empty());
        let mut addresses = Self { statements, spans: vec![], runs: vec![(0, false)], is_listing };
        match is_listing {
            true => addresses.add_listed(),
            false => addresses.add_sizes(fillers),
        }
        addresses
    }

    fn add_sizes(&mut self, fillers: &[(usize, Filler)]) {
        let stretches = self.statements.stretches().map(|(first, it)| (first, it.offsets()));
        let (mut fillers, mut address) = (fillers.iter().peekable(), 0_u64);
        // What follows the last statement counts as one without a size.
        for (mut first, mut offsets) in stretches.chain([(self.statements.len(), &[0, 0][..])]) {
            while offsets.len() > 1 {
                while let Some((_, filler)) = fillers.next_if(|(at, _)| *at == first) {
                    match *filler {
                        Filler::Bytes(count) => address += count.min(u32::MAX.into()),
                        Filler::Align(bytes) => address = address.next_multiple_of(bytes),
                        Filler::Uncounted => self.runs.push((first, false)),
                        Filler::Unread => self.runs.push((first, true)),
                    }
                }
                let until_filler = fillers.peek().map_or(usize::MAX, |(at, _)| at - first);
                let count = until_filler.min(offsets.len() - 1);
                self.spans.push(Span { first, base: address.wrapping_sub(offsets[0]), offsets });
                address += offsets[count] - offsets[0];
                (first, offsets) = (first + count, &offsets[count..]);
            }
        }
    }

    fn add_listed(&mut self) {
        let (mut done, mut last) = (0, 0);
        for (first, stretch) in self.statements.stretches() {
            let offsets = &stretch.listed.addresses[..];
            let Some((&start, &end)) = offsets.first().zip(offsets.last()) else { continue };
            self.runs.extend((start < last).then_some((done, false)));
            self.runs.extend(stretch.listed.falls.iter().map(|at| (first + at, false)));
            self.spans.extend((done < first).then(|| Span::fixed(done, start)));
            self.spans.push(Span { first, base: 0, offsets });
            (done, last) = (first + offsets.len(), end);
        }
        self.spans.push(Span::fixed(done, last + self.size(done - 1)));
    }

    fn size(&self, at: usize) -> u64 {
        self.statements.instruction(at).size().into()
    }

    /// The statement that lies this many bytes from the start of another.
    pub fn find(&self, from: usize, bytes: i64) -> Result<usize, Miss> {
        let next_run = self.runs.partition_point(|&(start, _)| start <= from);
        let (before, after) = (self.runs[next_run - 1], self.runs.get(next_run));
        let run = before.0..after.map_or(self.statements.len() + 1, |after| after.0);
        let miss = |is_unread| if is_unread { Miss::Unread } else { Miss::Elsewhere };
        let span_of = |at| self.spans.partition_point(|span| span.first <= at) - 1;
        let address = |at| self.spans[span_of(at)].address(at);
        let wanted = address(from).checked_add_signed(bytes).ok_or(miss(before.1))?;

        let spans = &self.spans[span_of(run.start)..=span_of(run.end - 1)];
        let below = spans[1..].partition_point(|span| span.address(span.first) < wanted);
        let (span, end) = (&spans[below], spans.get(below + 1).map_or(run.end, |next| next.first));
        let start = span.first.max(run.start);
        let own = &span.offsets[(start - span.first).min(span.offsets.len() - 1)..];
        let own = &own[..own.len().min(end - start)];
        let found = match own.partition_point(|&it| span.base.wrapping_add(it) < wanted) {
            all if all == own.len() => end,
            count => start + count,
        };
        if found == run.end {
            return Err(miss(after.is_some_and(|after| after.1)));
        }
        let is_past_previous =
            || found > run.start && address(found - 1) + self.size(found - 1) <= wanted;
        let is_sound = self.is_listing || address(found) == wanted || is_past_previous();
        if is_sound { Ok(found) } else { Err(miss(found == run.start && before.1)) }
    }
}
