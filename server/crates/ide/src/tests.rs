//! Every feature, at random places in damaged text.

use amdgpu_check::Point;
use amdgpu_program::{Language, Origin};
use itertools::Itertools;

use crate::hints::Switches;
use crate::navigation::{self, rename};
use crate::testing::Fixture;
use crate::{
    Document, completion, expansion, folding, hints, hover, outline, pressure, signature, tokens,
};

const ASSEMBLY: &str = r#".include "common.inc"
.set n, 2 /* é
*/ .macro m a, b=1
1: v_add_f32 v[n+\a], -|v1|, v2 ; 😀
.endm
.globl k
k: ds_read_b64 v[n:n+1], v0 offset:4
.rept 2
m 1
.endr
.if 0
clear 1
.endif
s_waitcnt lgkmcnt(0)
v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v2
s_call_b64 s[4:5], routine
s_cbranch_scc0 1b
s_endpgm
routine: .long 0xbf800000
s_setpc_b64 s[4:5]
.amdgpu_metadata
 .name: k
"#;

const MIR: &str = "---
name: f
registers:
  - { id: 0, class: vreg_64 }
body: |
  bb.0.entry:
    liveins: $vgpr0_vgpr1 ; é
    %0 = COPY $vgpr0_vgpr1
    %a:vgpr_32 = V_MOV_B32_e32 %0.sub0, implicit $exec
    S_WAITCNT 0
    S_BRANCH %bb.0
...
---
name: g
body: |
  bb.0:
    $vgpr1 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec :: (load (s32))
";

const DAMAGE: [&str; 16] =
    ["", "é", "😀", "\u{feff}", "\r", "\n", "\0", "\t", "\"", "/*", "\\", "%", "::", "[", "@", ":"];

fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    let mut pieces = text.chars().map(String::from).collect_vec();
    for _ in 0..random.usize(..8) {
        let at = random.usize(..pieces.len());
        pieces[at] = random.choice(DAMAGE).unwrap().to_owned();
    }
    pieces.concat()
}

/// The places that the features give for a point.
fn places_at(document: Document, point: Point) -> Vec<Origin> {
    let before = &document.line(point.line)[..point.byte as usize];
    completion::complete(document, point.line, &format!("{before}q"));
    signature::help(document, point.line, before);
    expansion::of_line(document, point.line);
    pressure::chart(document, point.line);
    let edits = rename::rename(document, point, "renamed").unwrap_or_default();
    assert!(edits.iter().tuple_windows().all(|(a, b)| (a.file, a.end) <= (b.file, b.start)));

    let mut places = navigation::definitions(document, point);
    places.extend(hover::hover(document, point).map(|hover| hover.at));
    let uses = [navigation::references, navigation::highlights].map(|find| find(document, point));
    places.extend(uses.iter().flatten().map(|it| it.at));
    places
}

#[test]
fn no_feature_panics_or_points_outside_the_text() {
    let rounds = std::env::var("IDE_ROUNDS").map_or(14, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let (language, text) =
            [(Language::Assembly, ASSEMBLY), (Language::Mir, MIR)][seed as usize % 2];
        let text = damaged(text, &mut random);
        println!("seed {seed}: {text:?}");
        let fixture = Fixture::new(language, if seed % 7 == 6 { "" } else { "gfx1100" }, &text);
        for (file, _) in fixture.snapshot.files() {
            let document = fixture.document().with_file(file);
            hints::hints(
                document,
                document.lines(),
                Switches { pressure: true, ..Switches::default() },
            );
            assert!(
                folding::folds(document).iter().all(|fold| fold.lines.end <= document.lines().end)
            );
            let symbols = outline::outline(document);
            let symbols = symbols.iter().flat_map(|it| it.children.iter().chain([it]));
            let mut places = symbols
                .inspect(|it| assert!(it.lines.contains(&it.at.line)))
                .map(|it| it.at)
                .collect_vec();
            places.extend(tokens::tokens(document, document.lines()).iter().map(|token| token.at));
            for line in document.lines() {
                let text = document.line(line);
                let byte = text.floor_char_boundary(random.usize(..=text.len()));
                places.extend(places_at(document, Point::new(line, byte as u32)));
            }
            for at in places {
                let span = at.span.start as usize..at.span.end as usize;
                assert!(fixture.snapshot.line(at).get(span).is_some(), "{at:?}");
            }
        }
    }
}
