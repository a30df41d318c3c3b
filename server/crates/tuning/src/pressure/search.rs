//! Looks for an order with a low peak: by passes over the whole block, and by seeded ones over windows around its peaks.
//!
//! Whenever the peak falls, the search starts afresh. So the order that it ends with is one on which a new search fails.

use std::ops::RangeInclusive;

use amdgpu_program::{Cancel, Cancelled};

use super::pass::{Pass, Plan};
use super::problem::{Problem, Weight};
use super::schedule::{Point, Schedule};

/// How far a window reaches from a peak, as powers of two.
const REACH: RangeInclusive<u32> = 3..=6;

/// A small block has few orders to try.
const WINDOWS_PER_NODE: usize = 4;

/// How many nodes the windows may place in a row without narrowing the peak, in a document of this many statements.
/// The time of a search grows faster than its gain, so a large document gets less.
pub fn patience(statements: usize) -> usize {
    ((1 << 27) / statements.max(1)).next_power_of_two().clamp(1 << 11, 1 << 15)
}

pub struct Search<'a> {
    schedule: Schedule<'a>,
    pass: Pass,
    others: i32,
    patience: usize,
    cancel: &'a Cancel,
}

type Method<'a> = fn(&mut Search<'a>) -> Result<(), Cancelled>;

impl<'a> Search<'a> {
    /// `others` is how many of the registers that are not being saved may be live.
    pub fn new(problem: &'a Problem, others: u32, patience: usize, cancel: &'a Cancel) -> Self {
        let (schedule, pass) = (Schedule::new(problem), Pass::default());
        Self { schedule, pass, others: others as i32, patience, cancel }
    }

    /// The best order, and by how much it lowers the peak. The search stops once that is `enough`.
    pub fn run(mut self, enough: u32) -> Result<(Vec<u32>, u32), Cancelled> {
        let first = self.schedule.peak();
        // Which method goes first matters only to the time of a search that fails.
        let mut methods: [Method<'a>; 2] = [Self::whole_passes, Self::windows];
        while first - self.schedule.peak() < enough as i32 {
            if !self.lower_by(methods[0])? {
                methods.reverse();
                if !self.lower_by(methods[0])? {
                    break;
                }
            }
        }
        let gain = first - self.schedule.peak();
        Ok((self.schedule.order, gain as u32))
    }

    /// Whether a method lowers the peak. If not, its changes are undone.
    fn lower_by(&mut self, method: Method<'a>) -> Result<bool, Cancelled> {
        let (order, peak) = (self.schedule.order.clone(), self.schedule.peak());
        method(self)?;
        let is_lower = self.schedule.peak() < peak;
        if !is_lower {
            self.schedule.try_order(0, &order);
            self.schedule.adopt(0, &order);
        }
        Ok(is_lower)
    }

    fn whole_passes(&mut self) -> Result<(), Cancelled> {
        for is_backward in [false, true] {
            self.cancel.check()?;
            let window = 0..self.schedule.order.len();
            self.attempt(
                Plan { window, is_backward, is_lazy: true, first: 0 },
                self.schedule.peak(),
            );
        }
        Ok(())
    }

    /// Each attempt carries a node across a peak, toward the end at which its pass starts.
    fn windows(&mut self) -> Result<(), Cancelled> {
        let peak = self.schedule.peak();
        let (mut random, nodes) = (fastrand::Rng::with_seed(0), self.schedule.order.len());
        let is_peak = |schedule: &Schedule, at: usize| schedule.profile[at].most.saved == peak;
        let mut peaks: Vec<_> = (0..nodes).filter(|&at| is_peak(&self.schedule, at)).collect();
        let (mut fewest, mut idle) = (peaks.len(), 0);
        let patience = self.patience.min(WINDOWS_PER_NODE * nodes * nodes);
        while idle < patience && !peaks.is_empty() {
            self.cancel.check()?;
            let (at, is_backward) = (peaks[random.usize(..peaks.len())], random.bool());
            let reach = 1 << random.u32(REACH);
            let (behind, ahead) =
                if is_backward { (nodes - 1 - at, at) } else { (at, nodes - 1 - at) };
            let back = random.usize(..=behind.min(reach));
            let forth = random.usize(..=ahead.min(reach));
            let beyond = ahead.min(forth + reach / 2);
            let window =
                if is_backward { at - beyond..at + back + 1 } else { at - back..at + beyond + 1 };
            let plan = Plan {
                window: window.clone(),
                is_backward,
                is_lazy: random.u8(..8) == 0,
                first: back + forth,
            };
            idle += window.len();
            if self.attempt(plan, peak) {
                let [start, end] =
                    [window.start, window.end].map(|end| peaks.partition_point(|&at| at < end));
                peaks.splice(start..end, window.filter(|&at| is_peak(&self.schedule, at)));
            }
            if peaks.len() < fewest {
                (fewest, idle) = (peaks.len(), 0);
            }
        }
        Ok(())
    }

    /// Keeps the result of a pass unless it is worse. One that is about as good leads the search across a plateau.
    fn attempt(&mut self, plan: Plan, peak: i32) -> bool {
        let start = plan.window.start;
        let order = self.pass.run(&self.schedule, plan);
        let [old, new] = self.schedule.try_order(start, order);
        let most = |profile: &[Point]| {
            profile.iter().fold(Weight::default(), |most, point| point.most.each_max(most))
        };
        // It falls as the peak gets narrower.
        let breadth = |profile: &[Point]| -> u64 {
            profile.iter().map(|point| 8 << (24 - (peak - point.most.saved).min(24))).sum()
        };
        let highest = most(new);
        let is_kept = highest.saved <= peak
            && (highest.others <= self.others || highest.others <= most(old).others)
            && breadth(new) <= breadth(old) / 8 * 9;
        if is_kept {
            self.schedule.adopt(start, order);
        }
        is_kept
    }
}
