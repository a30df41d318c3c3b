use amdgpu_lower::Options;
use amdgpu_lower::mir::Frontend;
use ropey::Rope;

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
        let (mut text, mut frontend) = (Rope::from(FILE.repeat(2)), Frontend::default());
        for _ in 0..40 {
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..=text.len_chars());
                let line = text.line_to_char(text.char_to_line(at));
                match random.u8(..3) {
                    0 => text.remove(at..text.len_chars().min(at + random.usize(..40))),
                    1 => text.insert(at, random.choice(pieces).unwrap()),
                    _ => text.insert(
                        line,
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
    let text = Rope::from(format!("---\nname: f\nbody: |\n  bb.0:\n{body}"));
    let mut frontend = Frontend::default();
    for target in ["gfx942", "gfx700", "gfx1100", "gfx1200"] {
        let [edited, fresh] = [&mut frontend, &mut Frontend::default()]
            .map(|frontend| relower(frontend, &text, &on(target)));
        assert!(fresh.findings.is_empty());
        let [edited, fresh] = [edited, fresh].map(|it| it.program.functions[0].fingerprint());
        assert_eq!(edited, fresh, "{target}");
    }
}
