//! Every rule fires on its example, and not with enough distance, another register or another target.

use amdgpu_check::Diagnostic;
use amdgpu_program::Rule;
use expect_test::expect_file;
use itertools::Itertools;

use crate::fixture::check;

const TARGETS: &str = "gfx600 gfx700 gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1200 gfx1250";

fn finding(rule: &Rule, text: &str) -> Option<Diagnostic> {
    check(rule.example.options, text)
        .diagnostics
        .into_iter()
        .find(|found| found.rule.code == rule.code)
}

/// Moves every numbered register on a line up by 48.
fn renumbered(line: &str) -> String {
    let (mut result, mut in_range) = (String::new(), false);
    for (is_word, piece) in &line.chars().chunk_by(|c| c.is_alphanumeric() || *c == '_') {
        let piece: String = piece.collect();
        let (bank, digits) = piece.split_at(piece.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        match digits.parse::<u32>() {
            Ok(number) if ["v", "s", "a"].contains(&bank) || in_range && bank.is_empty() => {
                result += &format!("{bank}{}", number + 48)
            }
            _ => result += &piece,
        }
        in_range =
            if is_word { in_range } else { piece.ends_with('[') || in_range && piece == ":" };
    }
    result
}

#[test]
fn enough_distance_is_clean() {
    for rule in amdgpu_hazards::rules() {
        assert!(finding(rule, rule.example.bad).is_some(), "{} does not fire", rule.code);
        assert!(
            finding(rule, rule.example.good).is_none(),
            "{} fires on its good example",
            rule.code
        );
    }
}

#[test]
fn another_register_is_clean() {
    let mut tried = 0;
    for rule in amdgpu_hazards::rules() {
        let found = finding(rule, rule.example.bad).unwrap();
        let Some((subject, _)) = found.message.split_once(", which") else { continue };
        if renumbered(subject) != subject {
            let lines = (0..).zip(rule.example.bad.lines());
            let moved = lines
                .map(
                    |(at, line)| {
                        if at == found.at.line { renumbered(line) } else { line.to_owned() }
                    },
                )
                .join("\n");
            assert!(finding(rule, &moved).is_none(), "{} fires on\n{moved}", rule.code);
            tried += 1;
        }
    }
    assert!(tried >= 45, "only {tried} examples name a register");
}

#[test]
fn each_rule_fires_on_its_targets_alone() {
    let row = |rule: &Rule| {
        let own =
            rule.example.options.split_whitespace().nth(1).unwrap().split(':').next().unwrap();
        let verdicts = TARGETS.split(' ').filter_map(|target| {
            let options = rule.example.options.replace(own, target);
            let snapshot = check(&options, rule.example.bad);
            let fires = snapshot.diagnostics.iter().any(|found| found.rule.code == rule.code);
            let assembles = snapshot.lowered.findings.is_empty();
            assembles.then(|| format!("{}{}", if fires { '+' } else { '-' }, &target[3..]))
        });
        format!("{:40}{}\n", rule.code, verdicts.collect_vec().join(" "))
    };
    let heading =
        "Each rule's bad example, on the targets that assemble it: + fires, - does not.\n\n"
            .to_owned();
    expect_file!["targets.txt"]
        .assert_eq(&(heading + &amdgpu_hazards::rules().map(row).sorted().join("")));
}
