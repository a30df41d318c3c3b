use amdgpu_lower::Text;
use amdgpu_lower::mir::Frontend;
use amdgpu_lower::{Lowered, Options};

use crate::files::FILE;
use crate::{on, relower};

#[test]
fn any_edits_give_what_a_fresh_open_gives() {
    let pieces = [
        "\n", "\r", "\r\n", " ", "---", "--- |", "body: |", "bb.1:", "%1", "%x", "{", "}", "é",
        "#", "0", "(", ":",
    ];
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut text, mut frontend) = (Text::from(FILE.repeat(2)), Frontend::default());
        for _ in 0..40 {
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..=text.len_chars());
                let line = text.line_to_char(text.char_to_line(at));
                match random.u8(..3) {
                    0 => text.replace(at..text.len_chars().min(at + random.usize(..40)), ""),
                    1 => text.replace(at..at, random.choice(pieces).unwrap()),
                    _ => text.replace(
                        line..line,
                        random.choice(FILE.split_inclusive('\n').collect::<Vec<_>>()).unwrap(),
                    ),
                }
            }
            let options = if random.u8(..8) == 0 { on("gfx1010") } else { Options::default() };
            let [edited, fresh] = [&mut frontend, &mut Frontend::default()].map(|frontend| {
                let lowered = relower(frontend, &text, &options);
                let findings =
                    lowered.findings.iter().map(|finding| (finding.at, &finding.message));
                format!(
                    "{:?} {:?} {:?}",
                    lowered.program,
                    findings.collect::<Vec<_>>(),
                    lowered.target
                )
            });
            assert!(edited == fresh, "seed {seed}:\n{text}");
        }
    }
}

#[test]
fn virtual_registers_follow_a_change_of_target() {
    // 1/(2*pi) is a literal before gfx8, and the wave size decides the mask and the carry.
    let line = |n: usize| match n % 3 {
        0 => format!("    %{n}:vgpr_32 = V_MOV_B32_e32 1042479491, implicit $exec\n"),
        1 => format!("    %{n}:vgpr_32 = V_ADD_CO_U32_e32 1, %0, implicit-def $vcc\n"),
        _ => format!("    %{n}:vreg_1 = IMPLICIT_DEF\n"),
    };
    let body: String = (0..9).map(line).collect();
    let text = Text::from(format!("---\nname: f\nbody: |\n  bb.0:\n{body}"));
    let mut frontend = Frontend::default();
    for target in ["gfx942", "gfx700", "gfx1100", "gfx1200"] {
        let [edited, fresh] = [&mut frontend, &mut Frontend::default()]
            .map(|frontend| relower(frontend, &text, &on(target)));
        assert!(fresh.findings.is_empty());
        let [edited, fresh] = [edited, fresh].map(|it| it.program.functions[0].fingerprint());
        assert_eq!(edited, fresh, "{target}");
    }
}

#[test]
fn a_body_that_no_edit_touches_follows_its_header() {
    let header =
        "# RUN: llc -mcpu=gfx900\n---\nname: f\nregisters:\n  - { id: 0, class: vgpr_32 }\n";
    let mut text = Text::from(format!("{header}body: |\n  bb.0:\n    %0 = IMPLICIT_DEF\n"));
    let mut frontend = Frontend::default();
    for (old, new) in
        [("---", "\n---"), ("vgpr_32", "sreg_64"), ("gfx900", "gfx1100"), ("sreg", "no")]
    {
        // The second check keeps the body, and the third uses it.
        (0..3).for_each(|_| drop(relower(&mut frontend, &text, &Options::default())));
        let at = text.to_string().find(old).unwrap();
        text.replace(at..at + old.len(), new);
        let [edited, fresh] = [&mut frontend, &mut Frontend::default()].map(|frontend| {
            let Lowered { program, findings, .. } = relower(frontend, &text, &Options::default());
            format!("{program:?} {}", findings.len())
        });
        assert_eq!(edited, fresh, "{new}");
    }
}
