//! A scratch folder in which to run the program.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tower_lsp_server::ls_types::Uri;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_amdgpu-analyzer");

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        Uri::from_file_path(self.path(name)).unwrap().as_str().to_owned()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the program with arguments that are split at blanks.
    pub fn run(&self, arguments: &str) -> Output {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Output {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("NO_COLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Output {
            status: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// What `check` finds, as `file:line code`.
    pub fn check(&self, arguments: &str) -> Vec<String> {
        let brief = |found: &Value| {
            let [file, code] = ["file", "code"].map(|key| found[key].as_str().unwrap());
            format!("{}:{} {code}", file.replace('\\', "/"), found["line"])
        };
        self.run(&format!("check --format json {arguments}")).findings().iter().map(brief).collect()
    }
}

impl Output {
    pub fn findings(&self) -> Vec<Value> {
        assert!(self.status < 2, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }
}
