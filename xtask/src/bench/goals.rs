//! Sets the worst figure of a run against each goal.

use super::{Measure, Report, editor};

/// The size at which the goals are stated, and that of a small file.
pub const LARGE: usize = 100_000;
const SMALL: usize = 100;

/// A figure, and the action that gave it.
type Figure = (f64, String);

struct Goal {
    title: &'static str,
    unit: &'static str,
    more_is_better: bool,
    must: f64,
    aim: Option<f64>,
    /// Takes one input's report, and those of all inputs.
    figures: fn(&Report, &[Report]) -> Vec<Figure>,
}

const GOALS: [Goal; 11] = [
    Goal::speedup("`check`, whole process", 2.0, 5.0, |it, _| it.speedups(LARGE, &["check"], 50)),
    Goal::speedup("Edit to diagnostics, median", 30.0, 100.0, |it, _| {
        it.speedups(LARGE, &["edit"], 50)
    }),
    Goal::speedup("Edits and requests while typing, 95%", 15.0, 50.0, |it, _| {
        it.speedups(LARGE, &editor::WHILE_TYPING, 95)
    }),
    Goal::cost("An edit that changes everything", " checks", 1.0, None, |it, _| {
        it.in_checks(editor::CHECK_BETWEEN, |name| editor::FAR_REACHING.contains(&name))
    }),
    Goal::cost("`--fix` without any waits", " checks", 5.0, Some(2.0), |it, _| {
        it.in_checks("check", |name| name == "check --fix")
    }),
    Goal::cost("Each `perf` rewrite", " checks", 5.0, Some(2.0), |it, _| {
        it.in_checks("check", |name| name.contains("perf/"))
    }),
    Goal::cost("Server's peak memory", " MB", 150.0, Some(60.0), |it, _| {
        it.figures(LARGE, |measure| measure.megabytes().filter(|_| measure.cpu.is_none()))
    }),
    Goal::speedup("A 100-line file, whole process", 2.0, 5.0, |it, _| {
        it.speedups(SMALL, &["check"], 50)
    }),
    Goal::cost("Ten times the input: a command's time", "x", 12.0, Some(10.0), |it, all| {
        it.growth(all, |measure| measure.cpu.map(|_| measure.milliseconds(50)))
    }),
    Goal::cost("Ten times the input: the server's time", "x", 12.0, Some(10.0), |it, all| {
        it.growth(all, |measure| measure.cpu.is_none().then(|| measure.milliseconds(50)))
    }),
    Goal::cost("Ten times the input: memory", "x", 12.0, Some(10.0), |it, all| {
        it.growth(all, Measure::megabytes)
    }),
];

impl Goal {
    const fn speedup(
        title: &'static str,
        must: f64,
        aim: f64,
        figures: fn(&Report, &[Report]) -> Vec<Figure>,
    ) -> Self {
        Self { title, unit: "x LLVM", more_is_better: true, must, aim: Some(aim), figures }
    }

    const fn cost(
        title: &'static str,
        unit: &'static str,
        must: f64,
        aim: Option<f64>,
        figures: fn(&Report, &[Report]) -> Vec<Figure>,
    ) -> Self {
        Self { title, unit, more_is_better: false, must, aim, figures }
    }

    fn row(&self, reports: &[Report]) -> String {
        let Self { title, unit, .. } = self;
        let badness = |figure: f64| if self.more_is_better { -figure } else { figure };
        let figures = reports.iter().flat_map(|report| {
            (self.figures)(report, reports).into_iter().map(move |figure| (figure, report.shape))
        });
        let worst = figures.max_by(|((a, _), _), ((b, _), _)| badness(*a).total_cmp(&badness(*b)));
        let Some(((figure, action), shape)) = worst else {
            return format!("| {title} | not measured | | | |");
        };
        let verdict = |limit: f64| {
            let word = if badness(figure) <= badness(limit) { "holds" } else { "MISSED" };
            format!("{limit}: {word}")
        };
        let (must, aim) = (verdict(self.must), self.aim.map(verdict).unwrap_or_default());
        format!("| {title} | {figure:.1}{unit} | {shape}, {action} | {must} | {aim} |")
    }
}

impl Report {
    /// Nothing, unless the input has this size.
    fn figures(&self, lines: usize, figure: impl Fn(&Measure) -> Option<f64>) -> Vec<Figure> {
        let measures = self.measures.iter().filter(|_| self.lines == lines);
        measures.filter_map(|measure| Some((figure(measure)?, measure.name.clone()))).collect()
    }

    fn named(&self, name: &str) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.name == name)
    }

    fn speedups(&self, lines: usize, names: &[&str], percentile: usize) -> Vec<Figure> {
        self.figures(lines, |measure| {
            let speedup = self.llvm.milliseconds(50) / measure.milliseconds(percentile);
            names.contains(&measure.name.as_str()).then_some(speedup)
        })
    }

    fn in_checks(&self, check: &str, is_wanted: fn(&str) -> bool) -> Vec<Figure> {
        self.figures(LARGE, |measure| {
            let checks = measure.milliseconds(50) / self.named(check)?.milliseconds(50);
            is_wanted(&measure.name).then_some(checks)
        })
    }

    /// The factor for each tenfold step from the next smaller input of its shape.
    fn growth(&self, all: &[Self], cost: fn(&Measure) -> Option<f64>) -> Vec<Figure> {
        let smaller = all.iter().filter(|it| it.shape == self.shape && it.lines < self.lines);
        let Some(smaller) = smaller.max_by_key(|it| it.lines) else { return Vec::new() };
        let steps = (self.lines as f64 / smaller.lines as f64).log10();
        let figures = self.figures(self.lines, |measure| {
            Some((cost(measure)? / cost(smaller.named(&measure.name)?)?).powf(steps.recip()))
        });
        let sizes = format!("{} to {} lines", smaller.lines, self.lines);
        figures.into_iter().map(|(factor, name)| (factor, format!("{name}, {sizes}"))).collect()
    }
}

pub fn print(reports: &[Report]) {
    println!("\n## Goals, at {LARGE} lines\n");
    println!("| Goal | Worst | Input and action | Must | Aim |\n|---|---|---|---|---|");
    GOALS.iter().for_each(|goal| println!("{}", goal.row(reports)));
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::bench::inputs::Shape;

    fn report(shape: Shape, lines: usize, llvm: u64, check: u64) -> Report {
        let measure = |name, time| Measure::new(name, vec![Duration::from_millis(time)]);
        Report {
            shape,
            lines,
            llvm: measure("LLVM", llvm),
            measures: vec![measure("check", check)],
        }
    }

    #[test]
    fn each_goal_gets_its_worst_figure() {
        let reports = [
            report(Shape::Mir, 1_000, 10, 1),
            report(Shape::Mir, LARGE, 363, 121),
            report(Shape::Listing, LARGE, 300, 50),
        ];
        let row = |index: usize| GOALS[index].row(&reports);
        assert!(row(0).ends_with("| 3.0x LLVM | mir, check | 2: holds | 5: MISSED |"));
        assert!(row(1).contains("not measured"));
        assert!(
            row(9)
                .ends_with("| 11.0x | mir, check, 1000 to 100000 lines | 12: holds | 10: MISSED |")
        );
    }

    #[test]
    fn a_command_grows_in_its_own_row() {
        let mut reports = [report(Shape::Mir, 1_000, 10, 1), report(Shape::Mir, LARGE, 363, 121)];
        assert!(GOALS[8].row(&reports).contains("not measured"));
        for report in &mut reports {
            report.measures[0].cpu = Some(Default::default());
        }
        assert!(
            GOALS[8]
                .row(&reports)
                .ends_with("| 11.0x | mir, check, 1000 to 100000 lines | 12: holds | 10: MISSED |")
        );
        assert!(GOALS[9].row(&reports).contains("not measured"));
    }
}
