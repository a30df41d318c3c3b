//! Compares the pressure that is put together from remembered pieces with that of the whole function.

use amdgpu_resources::Pressure;
use amdgpu_resources::liveness::Pieces;
use fastrand::Rng;

use crate::function;

const REGISTERS: u32 = 300;
const BLOCKS: usize = 4;

fn line(random: &mut Rng) -> String {
    let [one, other] = [(); 2].map(|()| random.u32(..REGISTERS));
    let (part, block) = (random.choice(["", ".sub0", ".sub1"]).unwrap(), random.usize(..BLOCKS));
    match random.u8(..40) {
        0 => format!("%{one} = PHI %{other}{part}, %bb.{block}\n"),
        1 => format!("early-clobber %{one} = COPY %{other}\n"),
        2..6 => format!("undef %{one}{part} = COPY %{other}\n"),
        6..20 => format!("%{one}{part} = IMPLICIT_DEF\n"),
        _ => format!("S_NOP 0, implicit %{one}{part}\n"),
    }
}

fn declaration(register: u32, random: &mut Rng) -> String {
    let class = random.choice(["vreg_64", "vreg_128", "areg_64", "sreg_64"]).unwrap();
    format!("%{register}:{class} = IMPLICIT_DEF\n")
}

#[test]
fn pieces_give_the_pressure_of_the_whole_after_any_edits() {
    let (random, mut pieces) = (&mut Rng::with_seed(1), Pieces::default());
    let mut classes: Vec<_> = (0..REGISTERS).map(|it| declaration(it, random)).collect();
    let mut blocks =
        [3000, 5, 2000, 0].map(|length| Vec::from_iter((0..length).map(|_| line(random))));
    for round in 0..12 {
        let mut text = String::from("---\n");
        for (index, lines) in blocks.iter().enumerate() {
            let (next, back) = ((index + 1) % BLOCKS, round / 4);
            text += &format!("bb.{index}:\nsuccessors: %bb.{next}, %bb.{back}\n{}", lines.concat());
        }
        let function = function(&(text + &classes.concat()), "gfx942");
        let whole = Pressure::of(&function);
        assert!(whole.peak.vgprs > 50);
        assert!(pieces.pressure(&function) == whole, "round {round}");
        pieces.end_round();

        let (lines, register) = (&mut blocks[2 * (round % 2)], random.u32(..REGISTERS));
        let at = random.usize(..lines.len() - 3);
        lines.splice(at..at + random.usize(..3), [line(random)]);
        classes[register as usize] = declaration(register, random);
    }
}
