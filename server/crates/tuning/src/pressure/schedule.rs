//! An order of a block's nodes with what is live at each, in which a window can be reordered at the cost of its length.

use std::ops::Range;

use super::problem::{Problem, Value, Weight};

/// The places of a value's first and last node. They lie outside the block where it is live in or out.
#[derive(Clone, Copy, Default)]
pub struct Life {
    pub first: i32,
    pub last: i32,
}

impl Life {
    /// Whether it starts and whether it ends in a window that holds one of its nodes.
    pub fn ends_in(self, window: &Range<usize>) -> [bool; 2] {
        [self.first >= window.start as i32, self.last < window.end as i32]
    }
}

/// What is live at one place.
#[derive(Clone, Copy, Default)]
pub struct Point {
    before: Weight,
    /// With the node's sources or with its results, whichever is more.
    pub most: Weight,
}

pub struct Schedule<'a> {
    pub problem: &'a Problem,
    pub order: Vec<u32>,
    /// For each node.
    pub places: Vec<u32>,
    /// For each value.
    pub lives: Vec<Life>,
    pub profile: Vec<Point>,
    trial: Trial,
}

/// What would follow from another order of a window.
#[derive(Default)]
struct Trial {
    /// The values that have a node in it.
    touched: Vec<u32>,
    /// For each value. `None` unless it is touched.
    lives: Vec<Option<Life>>,
    /// For each place, the change in what is live, and the results that nothing reads.
    changes: Vec<(Weight, Weight)>,
    profile: Vec<Point>,
}

impl<'a> Schedule<'a> {
    /// In the order of the text.
    pub fn new(problem: &'a Problem) -> Self {
        let nodes = problem.values_of.len();
        let order: Vec<_> = (0..nodes as u32).collect();
        let life = |value: &Value| Life {
            first: if value.is_live_in { -1 } else { 0 },
            last: if value.is_live_out { i32::MAX } else { 0 },
        };
        let mut schedule = Self {
            problem,
            order: order.clone(),
            places: order.clone(),
            lives: problem.values.iter().map(life).collect(),
            profile: vec![Point { before: problem.live_in, most: problem.live_in }; nodes],
            trial: Trial { lives: vec![None; problem.values.len()], ..Trial::default() },
        };
        schedule.try_order(0, &order);
        schedule.adopt(0, &order);
        schedule
    }

    /// The old and the new profile of a window that is given another order.
    pub fn try_order(&mut self, start: usize, order: &[u32]) -> [&[Point]; 2] {
        let (problem, window) = (self.problem, start..start + order.len());
        let Trial { touched, lives, changes, profile } = &mut self.trial;
        touched.drain(..).for_each(|value| lives[value as usize] = None);
        for (&node, place) in order.iter().zip(start as i32..) {
            for &value in &problem.values_of[node as usize] {
                let start = || {
                    touched.push(value);
                    Life { first: place, last: place }
                };
                lives[value as usize].get_or_insert_with(start).last = place;
            }
        }
        changes.clear();
        changes.resize(order.len(), Default::default());
        for value in touched.iter().map(|&value| value as usize) {
            let (old, weight) = (self.lives[value], problem.values[value].weight);
            let Some(new) = &mut lives[value] else { continue };
            let [starts, ends] = old.ends_in(&window);
            let [first, last] = [new.first, new.last].map(|place| place as usize - start);
            let is_unread = starts && ends && first == last;
            changes[first].0 += weight.only_if(starts);
            changes[last].0 += -weight.only_if(ends);
            changes[last].1 += weight.only_if(is_unread);
            new.first = if starts { new.first } else { old.first };
            new.last = if ends { new.last } else { old.last };
        }
        let mut live = self.profile[start].before;
        profile.clear();
        profile.extend(order.iter().zip(&*changes).map(|(&node, &(change, unread))| {
            let before = live;
            live += change;
            let most = (before + problem.early_clobbers[node as usize]).each_max(live + unread);
            Point { before, most }
        }));
        [&self.profile[window], profile]
    }

    /// Takes the order that was tried last.
    pub fn adopt(&mut self, start: usize, order: &[u32]) {
        let window = start..start + order.len();
        self.order[window.clone()].copy_from_slice(order);
        self.profile[window].copy_from_slice(&self.trial.profile);
        for (&node, place) in order.iter().zip(start as u32..) {
            self.places[node as usize] = place;
        }
        for value in self.trial.touched.iter().map(|&value| value as usize) {
            self.lives[value] = self.trial.lives[value].unwrap_or_default();
        }
    }

    pub fn peak(&self) -> i32 {
        self.profile.iter().map(|point| point.most.saved).max().unwrap_or(0)
    }
}
