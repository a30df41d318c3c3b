//! Checked documents for tests. `§` marks the cursor.

use std::io;
use std::path::Path;

use amdgpu_check::{Input, Point, Session, Settings, Snapshot};
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, FileId, Language, Origin};

use crate::{Document, Memo};

/// What `.include "common.inc"` reads.
const COMMON: &str = ".set shared, 16\n.macro clear to\n  v_mov_b32 v[\\to], shared\n.endm\n";

pub struct Fixture {
    pub snapshot: Snapshot,
    pub cursor: Point,
    memo: Memo,
    cancel: Cancel,
}

struct Common;

impl Files for Common {
    fn read(&self, path: &Path) -> io::Result<Text> {
        path.ends_with("common.inc").then(|| COMMON.into()).ok_or(io::ErrorKind::NotFound.into())
    }
}

pub fn asm(target: &str, text: &str) -> Fixture {
    Fixture::new(Language::Assembly, target, text)
}

/// A function whose first instruction is on line 4, counting from 0.
pub fn mir(target: &str, body: &str) -> Fixture {
    Fixture::new(Language::Mir, target, &format!("---\nname: f\nbody: |\nbb.0:\n{body}\n...\n"))
}

impl Fixture {
    /// An empty target is none.
    pub fn new(language: Language, target: &str, marked: &str) -> Self {
        let before = marked.split('§').next().unwrap();
        let cursor = Point::new(
            before.matches('\n').count() as u32,
            before.rsplit('\n').next().unwrap().len() as u32,
        );
        let settings = Settings { target: target.parse().ok(), ..Settings::default() };
        let (text, cancel) = (Text::from(marked.replace('§', "")), Cancel::default());
        let input = Input {
            text: &text,
            language,
            path: Some(Path::new("kernel")),
            settings: &settings,
            files: &Common,
        };
        let snapshot = Session::default().check(input, &cancel).unwrap();
        Self { memo: Memo::new(&snapshot), snapshot, cursor, cancel }
    }

    pub fn document(&self) -> Document<'_> {
        Document {
            snapshot: &self.snapshot,
            file: FileId::ROOT,
            memo: &self.memo,
            cancel: &self.cancel,
        }
    }

    pub fn before_cursor(&self) -> String {
        self.document().line(self.cursor.line)[..self.cursor.byte as usize].to_owned()
    }

    pub fn text(&self, at: Origin) -> String {
        self.snapshot.line(at)[at.span.start as usize..at.span.end as usize].to_owned()
    }
}
