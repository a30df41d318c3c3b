//! The address of each statement, for jumps that state a distance.

use super::stream::{Filler, Stream};

/// Within a run, addresses rise and their differences are known.
pub struct Addresses {
    /// One more than there are statements.
    starts: Vec<u64>,
    /// The statement that starts each run, and whether a reported line broke the run before it.
    runs: Vec<(usize, bool)>,
    is_listing: bool,
}

pub enum Miss {
    /// A line on the way could not be read.
    Unread,
    Elsewhere,
}

impl Addresses {
    pub fn of(stream: &Stream) -> Self {
        if stream.addresses.is_empty() {
            Self::from_sizes(stream)
        } else {
            Self::from_listing(stream)
        }
    }

    fn from_sizes(stream: &Stream) -> Self {
        let mut starts = Vec::with_capacity(stream.statements.len() + 1);
        let (mut runs, mut address) = (vec![(0, false)], 0u64);
        let mut fillers = stream.fillers.iter().peekable();
        let sizes = stream.statements.instructions().map(|instruction| instruction.size());
        for (index, size) in sizes.chain([0]).enumerate() {
            while let Some((_, filler)) = fillers.next_if(|(at, _)| *at == index) {
                match *filler {
                    Filler::Bytes(count) => address += count.min(u32::MAX.into()),
                    Filler::Align(bytes) => address = address.next_multiple_of(bytes),
                    Filler::Uncounted => runs.push((index, false)),
                    Filler::Unread => runs.push((index, true)),
                }
            }
            starts.push(address);
            address += u64::from(size);
        }
        Self { starts, runs, is_listing: false }
    }

    /// Lines may have been deleted or added. An added one shares the address of the next.
    fn from_listing(stream: &Stream) -> Self {
        let (mut starts, mut runs) =
            (Vec::with_capacity(stream.statements.len() + 1), vec![(0, false)]);
        for &(at, address) in &stream.addresses {
            if starts.last().is_some_and(|&last| address < last) {
                runs.push((starts.len(), false));
            }
            starts.resize(at + 1, address);
        }
        let end = |&(at, address)| address + u64::from(stream.statements.instruction(at).size());
        starts.resize(stream.statements.len() + 1, stream.addresses.last().map_or(0, end));
        Self { starts, runs, is_listing: true }
    }

    /// The statement that lies this many bytes from the start of another.
    pub fn find(&self, stream: &Stream, from: usize, bytes: i64) -> Result<usize, Miss> {
        let next_run = self.runs.partition_point(|&(start, _)| start <= from);
        let (before, after) = (self.runs[next_run - 1], self.runs.get(next_run));
        let starts = &self.starts[before.0..after.map_or(self.starts.len(), |after| after.0)];
        let miss = |is_unread| if is_unread { Miss::Unread } else { Miss::Elsewhere };
        let wanted = self.starts[from].checked_add_signed(bytes).ok_or(miss(before.1))?;
        let found = before.0 + starts.partition_point(|&start| start < wanted);
        if found == before.0 + starts.len() {
            return Err(miss(after.is_some_and(|after| after.1)));
        }
        let is_past_previous = found > before.0
            && self.starts[found - 1] + u64::from(stream.statements.instruction(found - 1).size())
                <= wanted;
        let is_sound = self.starts[found] == wanted || is_past_previous || self.is_listing;
        if is_sound { Ok(found) } else { Err(miss(found == before.0 && before.1)) }
    }
}
