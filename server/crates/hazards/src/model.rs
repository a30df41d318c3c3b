//! The fixed facts under which a function is simulated.

use std::hash::{Hash, Hasher};

use amdgpu_isa::{Class, Feature, Generation, Target, Xnack};
use amdgpu_program::{Convention, Function, Language, Rule, Selection};

use crate::demand::Level;
use crate::windows::{self, Hazard};

/// What a simulation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Goes on as if each fix were in place, so that one fault gives one finding.
    Check,
    /// The same, with every fix sure to be applied, those of rules that LLVM lacks too.
    Repair,
    /// Assumes no fix, so that one fault hides no other.
    Prove,
    /// Also keeps what is already satisfied.
    Explain,
}

#[derive(Clone)]
pub struct Model {
    pub target: Target,
    pub language: Language,
    pub convention: Convention,
    pub starts_in_expert_mode: bool,
    pub selection: Selection,
    pub purpose: Purpose,
    /// The hazards that are selected and apply to the target. State refers to them by index.
    pub hazards: Vec<&'static Hazard>,
}

impl Model {
    /// `classes` holds those of every instruction to be simulated.
    pub fn new(
        function: &Function,
        classes: Class,
        selection: &Selection,
        purpose: Purpose,
    ) -> Self {
        let target = function.target;
        let is_active = |hazard: &&'static Hazard| {
            classes.intersects(hazard.timing.only_with)
                && (hazard.targets)(target)
                && hazard.rules().any(|rule| selection.includes(rule))
        };
        Self {
            target,
            language: function.language,
            convention: function.convention,
            starts_in_expert_mode: function.resources.expert_scheduling
                && target.generation() >= Generation::Gfx12,
            selection: selection.clone(),
            purpose,
            hazards: windows::hazards().filter(is_active).collect(),
        }
    }

    pub fn is_strict(&self) -> bool {
        self.selection.strict
    }

    /// Whether to follow LLVM even where its verdict rests on what only MIR shows.
    pub fn mirrors_llvm(&self) -> bool {
        self.is_strict() && self.language == Language::Mir
    }

    pub fn reports(&self, rule: &Rule, level: Level) -> bool {
        (level != Level::Llvm || self.is_strict()) && self.selection.includes(rule)
    }

    /// How sure a fault is that bites only when an instruction is replayed. `None` if none can be.
    pub fn replay_level(&self) -> Option<Level> {
        match self.target.xnack {
            _ if !self.target.has(Feature::XnackSupport) => None,
            Xnack::On => Some(Level::Sure),
            Xnack::Unspecified => Some(Level::Doubtful),
            Xnack::Off => None,
        }
    }
}

impl Hash for Model {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (
            self.target,
            self.language,
            self.convention,
            self.starts_in_expert_mode,
            &self.selection,
            self.purpose,
        )
            .hash(state);
        self.hazards.iter().for_each(|hazard| hazard.rule.code.hash(state));
    }
}
