//! The lines of a document in pages, so that an edit moves only those near it.

use std::ops::{Index, Range};
use std::sync::OnceLock;

use amdgpu_isa::Target;

use super::lines::Line;

/// Fewer new lines join the page that they land in, and more get one of their own.
const SHORTEST_PAGE: usize = 256;
const LONGEST_PAGE: usize = 8192;

#[derive(Default)]
pub struct Pages {
    /// None is empty.
    pages: Vec<Page>,
    /// The page that was last written to.
    near: usize,
}

struct Page {
    first: usize,
    lines: Vec<Line>,
    /// The lines that may matter outside a body, counted from `first`.
    landmarks: OnceLock<Vec<usize>>,
    /// The target for which all its lines have a meaning, if they do.
    target: OnceLock<Option<Target>>,
}

impl Page {
    fn new(lines: Vec<Line>) -> Self {
        Self { first: 0, lines, landmarks: OnceLock::new(), target: OnceLock::new() }
    }

    fn end(&self) -> usize {
        self.first + self.lines.len()
    }

    /// Its part of these lines, counted from its first.
    fn part(&self, numbers: &Range<usize>) -> Range<usize> {
        let within = |number: usize| number.clamp(self.first, self.end()) - self.first;
        within(numbers.start)..within(numbers.end)
    }

    fn numbered<'a>(
        &'a self,
        numbers: &Range<usize>,
    ) -> impl Iterator<Item = (usize, &'a Line)> + use<'a> {
        let part = self.part(numbers);
        (self.first + part.start..).zip(&self.lines[part])
    }

    fn has_meanings(&self, target: Target) -> bool {
        let find = || self.lines.iter().all(|line| !line.needs_meaning(target)).then_some(target);
        *self.target.get_or_init(find) == Some(target)
    }

    fn edit(&mut self) -> &mut Vec<Line> {
        self.landmarks.take();
        self.target.take();
        &mut self.lines
    }
}

impl Pages {
    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, Page::end)
    }

    fn page_of(&self, number: usize) -> usize {
        self.pages.partition_point(|page| page.end() <= number)
    }

    fn holding(&self, numbers: Range<usize>) -> impl Iterator<Item = &Page> {
        let pages = self.pages[self.page_of(numbers.start)..].iter();
        pages.take_while(move |page| page.first < numbers.end)
    }

    /// Each with its number.
    pub fn range(&self, numbers: Range<usize>) -> impl Iterator<Item = (usize, &Line)> {
        self.holding(numbers.clone()).flat_map(move |page| page.numbered(&numbers))
    }

    /// Adds those of these lines that lack a meaning on the target to `wanted`.
    pub fn without_meaning(
        &self,
        numbers: Range<usize>,
        target: Target,
        wanted: &mut Vec<(usize, Target)>,
    ) {
        for page in self.holding(numbers.clone()).filter(|page| !page.has_meanings(target)) {
            let new = page.numbered(&numbers).filter(|(_, line)| line.needs_meaning(target));
            wanted.extend(new.map(|(number, _)| (number, target)));
        }
    }

    /// Not for a change to its shape or its facts.
    #[inline]
    pub fn get_mut(&mut self, number: usize) -> &mut Line {
        if self.pages.get(self.near).is_none_or(|it| !(it.first..it.end()).contains(&number)) {
            self.near = self.page_of(number);
        }
        let page = &mut self.pages[self.near];
        page.target.take();
        &mut page.lines[number - page.first]
    }

    /// The first line from this one on that may end a body or that has facts, or else the count of lines.
    pub fn next_landmark(&self, number: usize) -> usize {
        let found = self.pages[self.page_of(number)..].iter().find_map(|page| {
            let all = page.landmarks.get_or_init(|| {
                (0..page.lines.len()).filter(|&at| page.lines[at].is_landmark()).collect()
            });
            Some(page.first + all.get(all.partition_point(|at| page.first + at < number))?)
        });
        found.unwrap_or(self.len())
    }

    pub fn remove(&mut self, numbers: Range<usize>) -> Vec<Line> {
        let (first, mut removed) = (self.page_of(numbers.start), Vec::with_capacity(numbers.len()));
        for page in self.pages[first..].iter_mut().take_while(|page| page.first < numbers.end) {
            let part = page.part(&numbers);
            removed.extend(page.edit().drain(part));
        }
        self.renumber();
        removed
    }

    pub fn insert(&mut self, number: usize, lines: Vec<Line>) {
        let index = self.page_of(number.saturating_sub(1));
        let Some(page) = self.pages.get_mut(index) else {
            self.pages.push(Page::new(lines));
            return self.renumber();
        };
        let at = number - page.first;
        if lines.len() < SHORTEST_PAGE && page.lines.len() < LONGEST_PAGE {
            page.edit().splice(at..at, lines);
        } else {
            let rest = page.edit().split_off(at);
            self.pages.splice(index + 1..index + 1, [lines, rest].map(Page::new));
        }
        self.renumber();
    }

    fn renumber(&mut self) {
        let mut end = 0;
        self.pages.retain_mut(|page| {
            (page.first, end) = (end, end + page.lines.len());
            !page.lines.is_empty()
        });
    }
}

impl Index<usize> for Pages {
    type Output = Line;

    fn index(&self, number: usize) -> &Line {
        let page = &self.pages[self.page_of(number)];
        &page.lines[number - page.first]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_acts_as_one_list() {
        let (mut random, mut pages) = (fastrand::Rng::with_seed(1), Pages::default());
        let line = |&indent: &u32| {
            Line::new(&(" ".repeat(indent as usize) + if indent == 0 { "---" } else { "S_NOP 0" }))
        };
        let mut list = Vec::<u32>::new();
        for _ in 0..200 {
            let at = random.usize(..=list.len());
            let [old, new] = [(); 2].map(|()| random.choice([0, 1, 2, 300, 700]).unwrap());
            let old = at..list.len().min(at + old);
            let new = Vec::from_iter((0..new).map(|_| random.u32(..200)));
            let removed = pages.remove(old.clone());
            pages.insert(at, new.iter().map(line).collect());
            assert!(removed.iter().map(|it| it.indent).eq(list.splice(old, new)));
            let rest = (at..).zip(list[at..].iter().copied());
            assert!(pages.range(at..pages.len()).map(|(at, it)| (at, it.indent)).eq(rest));
            let landmark = (at..list.len()).find(|&at| list[at] == 0);
            assert_eq!(pages.next_landmark(at), landmark.unwrap_or(list.len()));
        }
    }
}
