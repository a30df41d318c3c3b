//! Comments that speak to this tool: `; amdgpu-analyzer: target=gfx942` and `; amdgpu-analyzer: ignore wait`.

use std::ops::RangeInclusive;

use amdgpu_isa::{Target, WaveSize};
use amdgpu_lower::Text;
use amdgpu_program::{Edit, FileId, Finding, Fix, Origin, Rule, Safety, Span};

use crate::{Search, Settings, registry, text};

pub const MARKER: &str = "amdgpu-analyzer:";

#[derive(Clone, Debug)]
pub struct Silencer {
    pub prefix: String,
    lines: RangeInclusive<u32>,
    /// The comment.
    pub at: Origin,
    /// Whether the comment holds nothing else, so that it can be removed.
    removable: bool,
}

impl Silencer {
    pub fn covers(&self, rule: &Rule, at: Origin) -> bool {
        at.file == self.at.file
            && self.lines.contains(&at.line)
            && rule.code.starts_with(&self.prefix)
    }

    pub fn unused(&self) -> Finding {
        let message =
            format!("this comment silences `{}`, which is not reported here", self.prefix);
        let mut finding = Finding::new(&registry::UNUSED_SILENCER, self.at, message);
        // The code may be reported under other settings, so a person decides.
        finding.fixes.extend(self.removable.then(|| Fix {
            title: Some("Remove the comment".into()),
            safety: Safety::Suggested,
            edits: vec![Edit::Text { at: self.at, text: String::new() }],
        }));
        finding
    }
}

#[derive(Clone, Debug, Default)]
pub struct Comments {
    pub target: Option<Target>,
    pub wave_size: Option<WaveSize>,
    pub silencers: Vec<Silencer>,
    pub errors: Vec<Finding>,
}

impl Comments {
    /// Adds what the comments of one file say.
    pub fn read(&mut self, file: FileId, text: &Text, search: &mut Search) {
        for &number in search.lines(text, |text| text::lines_containing(text, MARKER)) {
            let line = text::line(text, number);
            let Some(comment) = Comment::parse(&line) else { continue };
            let at = Origin { file, line: number, span: comment.span, expansion: None };
            if let Err(message) = self.obey(&comment, at) {
                self.errors.push(Finding::new(&registry::BAD_COMMENT, at, message));
            }
        }
    }

    fn obey(&mut self, comment: &Comment, at: Origin) -> Result<(), String> {
        let lines = match comment.words.first().copied() {
            Some("ignore") => at.line..=at.line + u32::from(comment.stands_alone),
            Some("disable") => at.line..=u32::MAX,
            Some("enable") => return self.enable(&comment.prefixes()?, at),
            Some(_) => return comment.words.iter().try_for_each(|word| self.set(word)),
            None => return self.set(""),
        };
        let removable = comment.words.len() == 2 && comment.words[0] == "ignore";
        let silencer = |prefix| Silencer { prefix, lines: lines.clone(), at, removable };
        self.silencers.extend(comment.prefixes()?.into_iter().map(silencer));
        Ok(())
    }

    fn enable(&mut self, prefixes: &[String], at: Origin) -> Result<(), String> {
        for prefix in prefixes {
            let is_open = |silencer: &&mut Silencer| {
                silencer.at.file == at.file
                    && *silencer.lines.end() == u32::MAX
                    && silencer.prefix == *prefix
            };
            let open = self.silencers.iter_mut().rfind(is_open);
            let open = open.ok_or_else(|| format!("no `disable {prefix}` comes before this"))?;
            open.lines = *open.lines.start()..=at.line;
        }
        Ok(())
    }

    fn set(&mut self, word: &str) -> Result<(), String> {
        match word.split_once('=') {
            Some(("target", name)) => self.target = Some(name.parse()?),
            Some(("wave-size", lanes)) => self.wave_size = Some(Settings::parse_wave_size(lanes)?),
            _ => {
                let expected = "`target=NAME`, `wave-size=N`, `ignore`, `disable` or `enable`";
                return Err(format!("expected {expected}, found `{word}`"));
            }
        }
        Ok(())
    }
}

struct Comment<'a> {
    span: Span,
    stands_alone: bool,
    /// Up to `--`, after which the author may give a reason.
    words: Vec<&'a str>,
}

impl<'a> Comment<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (before, after) = line.split_once(MARKER)?;
        let openers = [";", "//", "#", "/*"];
        let code = openers.iter().find_map(|opener| before.trim_end().strip_suffix(opener))?;
        let after = after.split_inclusive("*/").next().unwrap_or("").trim_end();
        let words = after.trim_end_matches("*/").split(|c: char| c == ',' || c.is_whitespace());
        let end = before.len() + MARKER.len() + after.len();
        Some(Self {
            span: Span { start: code.len() as u32, end: end as u32 },
            stands_alone: code.trim().is_empty() && line[end..].trim().is_empty(),
            words: words.filter(|word| !word.is_empty()).take_while(|word| *word != "--").collect(),
        })
    }

    fn prefixes(&self) -> Result<Vec<String>, String> {
        match self.words[..] {
            [verb] => Err(format!("`{verb}` needs a code, as in `{verb} hazard`")),
            _ => self.words[1..].iter().map(|word| registry::parse_prefix(word)).collect(),
        }
    }
}

/// Whether the line is a comment that silences the next one, from which a fix must not part it.
pub fn silences_next_line(line: &str) -> bool {
    Comment::parse(line)
        .is_some_and(|comment| comment.stands_alone && comment.words.first() == Some(&"ignore"))
}
