//! The editor's settings, and how they combine with `amdgpu-analyzer.toml`.

use std::path::Path;
use std::sync::Arc;

use amdgpu_check::Settings;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{ConfigurationItem, MessageType};

use super::server::Server;

pub const SECTION: &str = "amdgpu-analyzer";

/// Each setting's name in an editor, and in `amdgpu-analyzer.toml`.
const NAMES: [(&str, &str); 9] = [
    ("target", "target"),
    ("defaultTarget", "default-target"),
    ("waveSize", "wave-size"),
    ("includePaths", "include-paths"),
    ("defsym", "defsym"),
    ("strict", "strict"),
    ("select", "select"),
    ("ignore", "ignore"),
    ("severity", "severity"),
];

/// Editors write an unset value in many ways. Lua cannot tell an empty map from an empty list.
fn is_set(value: &&Value) -> bool {
    ![json!(null), json!(""), json!([]), json!({})].contains(value)
}

impl Server {
    /// Takes the editor's section. A wrong value costs only its own setting.
    pub fn configure(&self, section: Value) {
        let mut settings = Settings::default();
        for (name, key) in NAMES {
            let Some(value) = section.get(name).filter(is_set) else { continue };
            match serde_json::from_value(json!({ key: value })) {
                Ok(one) => settings = settings.or(&one),
                Err(error) => {
                    self.complain(format!("The setting {SECTION}.{name} is ignored: {error}"))
                }
            }
        }
        if let Some(root) = self.editor().roots.first() {
            settings = settings.relative_to(root);
        }
        let mut state = self.state();
        state.section = Arc::new(section);
        if state.settings != settings {
            state.settings = settings;
            state.invalidate_all();
        }
    }

    /// Asks a client that can be asked. Others send their settings along.
    pub async fn reconfigure(&self, sent: Option<Value>) {
        let mut section = sent;
        if self.editor().supports("/workspace/configuration") {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.into()) };
            let answer =
                self.client.configuration(vec![item]).await.ok().and_then(|mut all| all.pop());
            section = answer.filter(Value::is_object).or(section);
        }
        if let Some(section) = section.filter(|section| *section != *self.state().section) {
            self.configure(section);
            self.refresh();
        }
    }

    /// Has the client ask again for what it shows, after a change that was not an edit of that text.
    pub fn refresh(&self) {
        let supports = |what| self.editor().supports(&format!("/workspace/{what}/refreshSupport"));
        let [hints, tokens, lenses] = ["inlayHint", "semanticTokens", "codeLens"].map(supports);
        let client = self.client.clone();
        tokio::spawn(async move {
            if hints {
                let _ = client.inlay_hint_refresh().await;
            }
            if tokens {
                let _ = client.semantic_tokens_refresh().await;
            }
            if lenses {
                let _ = client.code_lens_refresh().await;
            }
        });
    }

    /// The editor's settings act as flags do, but a project's default target comes before the user's.
    pub fn settings_for(&self, path: Option<&Path>) -> Settings {
        let (editor, configurations) = {
            let state = self.state();
            (state.settings.clone(), state.configurations.clone())
        };
        let project = path.map(|path| configurations.settings_for(path)).transpose();
        let project = project.inspect_err(|error| self.complain(format!("Ignoring {error}")));
        let project = project.ok().flatten().unwrap_or_default();
        let default_target = project.default_target.or(editor.default_target);
        Settings { default_target, ..editor.or(&project) }
    }

    /// Says each thing once.
    fn complain(&self, message: String) {
        let complaints = &mut self.state().complaints;
        if !complaints.contains(&message) {
            complaints.push(message.clone());
            let client = self.client.clone();
            // Some editors turn `[text](target)` in a message into a link.
            let message = message.replace("](", "] (");
            tokio::spawn(async move { client.show_message(MessageType::ERROR, message).await });
        }
    }
}
