//! `explain`: what a rule means. `explain --all` prints the manual's rule reference.

use amdgpu_check::registry::{self, FAMILIES};
use amdgpu_program::Rule;
use anyhow::Result;
use itertools::Itertools;

use super::{Status, print, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as wait/function-entry, or a prefix to list.
    #[arg(value_parser = registry::parse_prefix)]
    code: Option<String>,
    /// Describe every rule, as one Markdown page.
    #[arg(long, conflicts_with = "code")]
    all: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let prefix = arguments.code.as_deref().unwrap_or("");
    let rules = registry::rules().filter(|rule| rule.code.starts_with(prefix)).collect_vec();
    let exact = rules.iter().find(|rule| rule.code == prefix || rules.len() == 1);
    print(match exact {
        _ if arguments.all => reference(),
        Some(rule) => section(rule, "#"),
        None => list(&rules),
    })?;
    Ok(Status::Clean)
}

fn list(rules: &[&Rule]) -> String {
    let width = rules.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
    rules
        .iter()
        .map(|rule| format!("{:width$}  {}\n", rule.code, registry::summary(rule)))
        .collect()
}

fn section(rule: &Rule, heading: &str) -> String {
    let Rule { code, explanation, targets, source, example, .. } = rule;
    let severity = report::severity_name(rule.severity);
    let mut page = format!(
        "{heading} {code}\n\n{}\n\n- Severity: {severity}\n- Targets: {targets}\n- Source: {source}\n",
        explanation.trim()
    );
    if !example.bad.is_empty() {
        let language = if example.bad.starts_with("---") { "mir" } else { "asm" };
        let [bad, good] = [example.bad, example.good]
            .map(|text| format!("```{language}\n{}\n```", text.trim_matches('\n')));
        let command = format!("check {}", example.options);
        page += &format!(
            "\n`{}` reports this:\n\n{bad}\n\nIt does not report this:\n\n{good}\n",
            command.trim()
        );
    }
    page
}

const INTRODUCTION: &str = "\
# Rules

<!-- Written by `amdgpu-analyzer explain --all`. Change the rules, not this page. -->

`amdgpu-analyzer explain CODE` prints one section of this page. Every example is run as a test.

| Severity | Meaning |
|---|---|
| error | The hardware or the assembler needs it. |
| warning | It is documented but widely ignored, or depends on something that the file does not show. |
| hint | A note, or a chance to make the code faster. It does not change the exit status. |
";

fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (family, contents) in FAMILIES {
        let rules = registry::rules().filter(|rule| registry::family(rule) == family).collect_vec();
        page += &format!("\n## {family}\n\n{contents}\n\n| Code | Summary |\n|---|---|\n");
        for rule in &rules {
            let (anchor, summary) = (rule.code.replace('/', ""), registry::summary(rule));
            page += &format!("| [{}](#{anchor}) | {} |\n", rule.code, summary.replace('|', "\\|"));
        }
        page.extend(rules.iter().map(|rule| format!("\n{}", section(rule, "###"))));
    }
    page
}
