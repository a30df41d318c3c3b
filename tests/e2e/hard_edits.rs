//! After the edits that reach furthest, in documents long enough for every cache, the server's diagnostics equal
//! those of a fresh open.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::Client;
use crate::kernels::TARGET;
use crate::soak::without_hints;

/// In these patterns `#` is a random digit, and `@` the number of a block.
struct Language {
    uri: &'static str,
    head: &'static [&'static str],
    /// Most lines are quiet, so that all diagnostics are sent.
    quiet: &'static str,
    loud: &'static [&'static str],
    label: &'static str,
    branch: &'static str,
    /// Each replaces the first line that starts with the same text, or else goes above a random one.
    edits: &'static [(&'static str, &'static str)],
}

const ASSEMBLY: Language = Language {
    uri: "untitled:long.s",
    head: &[
        "; first\n",
        TARGET,
        ".set base, 1\n.macro load to\ns_nop 0\nds_read_b32 v[\\to], v0\n.endm\n",
    ],
    quiet: "v_add_u32 v[base+2#], v4#, v5#\n",
    loud: &["load base+#\n", "v_mov_b32 v6#, v#\n", "s_waitcnt lgkmcnt(#)\n"],
    label: ".L@:\n",
    branch: "s_cbranch_scc1 .L@\n",
    edits: &[
        ("; ", "; amdgpu-analyzer: target=gfx90a\n"),
        ("; ", "; first\n"),
        (".set base", ".set base, #\n"),
        ("s_nop", "s_nop #\ns_waitcnt lgkmcnt(1)\n"),
        (".L", ".Lother#:\n"),
        ("/*", "/*\n"),
        ("/*", "/* */\n"),
    ],
};

const MIR: Language = Language {
    uri: "untitled:long.mir",
    head: &["# RUN: llc -mcpu=gfx942\n---\nname: f\nbody: |\n"],
    quiet: "    $vgpr2# = V_ADD_U32_e32 $vgpr4#, $vgpr5#, implicit $exec\n",
    loud: &[
        "    $vgpr1# = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec\n",
        "    $vgpr6# = V_MOV_B32_e32 $vgpr1#, implicit $exec\n",
        "    S_WAITCNT 0\n",
    ],
    label: "  bb.@:\n",
    branch: "    S_CBRANCH_SCC1 %bb.@, implicit $scc\n",
    edits: &[
        ("# RUN", "# RUN: llc -mcpu=gfx1100\n"),
        ("# RUN", "# RUN: llc -mcpu=gfx942\n"),
        ("  bb.1", "  bb.9#:\n"),
        ("absent", "...\n---\nname: g#\nbody: |\n  bb.0:\n"),
    ],
};

const VIRTUAL_MIR: Language = Language {
    uri: "untitled:virtual.mir",
    head: &[
        "# RUN: llc -mcpu=gfx942\n---\nname: f\nmachineFunctionInfo:\n  occupancy: 7\nbody: |\n",
    ],
    quiet: "    %1#:vgpr_32 = COPY %1#\n",
    loud: &[
        "    %2#:vreg_1024 = IMPLICIT_DEF\n",
        "    S_NOP 0, implicit %2#, implicit %n#:areg_128\n",
    ],
    edits: &[
        ("# RUN", "# RUN: llc -mcpu=gfx90a\n"),
        ("  occupancy", "  occupancy: #\n"),
        ("  bb.1", "  bb.9#:\n"),
        ("  bb.0", "  bb.0:\n    %2#:vreg_64 = IMPLICIT_DEF\n"),
    ],
    ..MIR
};

const BLOCKS: usize = 6;
const BLOCK_LINES: usize = 720;

fn fill(pattern: &str, random: &mut Rng) -> String {
    // A line that starts with `#` is a comment.
    let digit = |(at, c)| if c == '#' && at > 0 { random.digit(10) } else { c };
    pattern.char_indices().map(digit).collect()
}

impl Language {
    fn code(&self, lines: usize, random: &mut Rng) -> String {
        let line = |_| match random.u8(..40) {
            0 => fill(random.choice(self.loud).unwrap(), random),
            _ => fill(self.quiet, random),
        };
        (0..lines).map(line).collect()
    }

    fn document(&self, random: &mut Rng) -> String {
        let block = |block: usize| {
            let code = [self.label, &self.code(BLOCK_LINES, random), self.branch].concat();
            code.replace('@', &block.to_string())
        };
        self.head.concat() + &(0..BLOCKS).map(block).collect::<String>()
    }

    /// Makes its own edits, then some at a loop head, in a random order.
    fn soak(&self) {
        let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
        let (random, uri) = (&mut Rng::with_seed(seed), self.uri);
        let (mut client, mut fresh) = (Client::start(), Client::start());
        let mut seen = vec![client.open(uri, &self.document(random))];
        let mut kinds = Vec::from_iter(0..self.edits.len() + 3);
        random.shuffle(&mut kinds);
        for kind in kinds {
            if random.u8(..3) == 0 {
                borrow_caches(&mut client, uri);
            }
            let text = client.text(uri);
            let find = |start: &str| text.lines().position(|line| line.starts_with(start));
            let anywhere = random.usize(20..text.lines().count());
            let head = find(self.label.replace('@', "3").trim_end()).unwrap_or(anywhere) + 1;
            let mut replace = |line, count, new: &str| client.edit(uri, &[lines(line, count, new)]);
            match (self.edits.get(kind), kind % 3) {
                (Some((old, new)), _) => {
                    let (line, count) = find(old).map_or((anywhere, 0), |line| (line, 1));
                    replace(line, count, &fill(new, random));
                }
                (None, 0) => replace(head, 1, &fill(self.loud[0], random)),
                (None, 1) => replace(head, 200, &self.code(1500, random)),
                // A burst, in which each edit overtakes the check of the last.
                (None, _) => (0..100).for_each(|_| replace(head, 1, &self.code(1, random))),
            }
            let found = without_hints(client.diagnostics(uri));
            let expected = without_hints(fresh.open(uri, &client.text(uri)));
            assert_eq!(found, expected, "edit {kind} with seed {seed}");
            seen.push(found);
        }
        seen.dedup();
        assert!(seen.len() > 2, "the edits must change the diagnostics");
    }
}

/// These requests run on the document's own caches. Their answers are not applied.
fn borrow_caches(client: &mut Client, uri: &str) {
    client.actions(uri, "\n", Some(&["source.fixAll"]));
    let start =
        json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 0 } });
    client.request("amdgpu-analyzer/expand", start);
}

fn lines(first: usize, count: usize, new: &str) -> Value {
    let at = |line| json!({ "line": line, "character": 0 });
    json!({ "range": { "start": at(first), "end": at(first + count) }, "newText": new })
}

#[test]
fn in_assembly() {
    ASSEMBLY.soak();
}

#[test]
fn in_mir() {
    MIR.soak();
}

#[test]
fn in_mir_before_allocation() {
    VIRTUAL_MIR.soak();
}
