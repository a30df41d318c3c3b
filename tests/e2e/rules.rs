//! Every rule's examples, and the reference that is written from the rules.

use amdgpu_check::registry;
use amdgpu_program::Rule;
use rayon::prelude::*;

use crate::folder::Folder;

/// What is wrong with the rule's examples, if anything.
fn fault(rule: &Rule) -> Option<String> {
    let folder = Folder::new(&[]);
    let (code, example) = (rule.code, &rule.example);
    let family = registry::family(rule);
    let select =
        if registry::is_hint(rule) { format!("--select syntax,{code}") } else { String::new() };
    let run = |flags: &str, text: &str| {
        folder.pipe(&format!("check - {} {select} {flags}", example.options), text)
    };
    let codes = |text: &str| -> Vec<String> {
        let found = run("--format json", text).findings();
        found.iter().map(|found| found["code"].as_str().unwrap().to_owned()).collect()
    };
    let is_wrong = |found: &String| found == code || found.starts_with("syntax");
    let (bad, good) = (codes(example.bad), codes(example.good));
    if !bad.iter().any(|found| found == code)
        || family != "syntax" && bad.iter().any(|found| found.starts_with("syntax"))
    {
        return Some(format!("{code}: the bad example draws {bad:?}"));
    }
    if good.iter().any(is_wrong) {
        return Some(format!("{code}: the good example draws {good:?}"));
    }
    let fixed = run("--fix", example.bad).stdout;
    let lacks_a_line = example.good.lines().count() > example.bad.lines().count();
    let must_fix = matches!(family, "hazard" | "wait") && lacks_a_line || fixed != example.bad;
    (must_fix && codes(&fixed).iter().any(is_wrong))
        .then(|| format!("{code}: --fix leaves\n{fixed}"))
}

#[test]
fn each_bad_example_is_reported_and_fixed_and_each_good_one_is_not_reported() {
    // No short text is too large to check.
    let rules: Vec<_> =
        registry::rules().filter(|rule| rule.code != registry::NOT_CHECKED.code).collect();
    let faults: Vec<_> = rules.into_par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// `UPDATE_EXPECT=1 cargo test` writes the page again.
#[test]
fn the_rule_reference_is_current() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
    expect_test::expect_file![page].assert_eq(&Folder::new(&[]).run("explain --all").stdout);
}

#[test]
fn explain_describes_a_code_and_lists_a_family() {
    let folder = Folder::new(&[]);
    assert!(folder.run("explain coverage/no-target").stdout.contains("- Severity: warning"));
    assert!(
        folder.run("explain coverage").stdout.lines().all(|line| line.starts_with("coverage/"))
    );
    let unknown = folder.run("explain no-target");
    assert!(unknown.status == 2 && unknown.stderr.contains("did you mean `coverage/no-target`"));
}
