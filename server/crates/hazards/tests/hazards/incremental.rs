use amdgpu_check::{Session, Snapshot};
use fastrand::Rng;
use itertools::Itertools;

use crate::fixture::{check, check_in};
use crate::path_walker::{instruction, program};

fn summary(snapshot: &Snapshot) -> Vec<String> {
    snapshot
        .diagnostics
        .iter()
        .map(|found| {
            format!("{:?} {} {} {:?}", found.at, found.rule.code, found.message, found.related)
        })
        .collect()
}

#[test]
fn a_check_after_edits_equals_a_fresh_one() {
    for (seed, options) in (0..).zip(["gfx942", "gfx950:xnack+ --strict"]) {
        let (mut rng, mut session) = (Rng::with_seed(seed), Session::default());
        let mut lines = program(&mut rng, 20, true).lines().map(str::to_owned).collect_vec();
        lines.splice(30..30, (0..200).map(|_| instruction(&mut rng)).collect_vec());
        for _ in 0..30 {
            let at = rng.usize(..lines.len() - 1);
            match rng.u8(..4) {
                0 => drop(lines.remove(at)),
                1 => lines.swap(at, rng.usize(..=at)),
                _ => lines.insert(at, instruction(&mut rng)),
            }
            let text = lines.join("\n");
            assert_eq!(
                summary(&check_in(&mut session, options, &text)),
                summary(&check(options, &text))
            );
        }
    }
}

#[test]
fn a_long_function_gives_the_same_on_any_number_of_cores() {
    let text = program(&mut Rng::with_seed(1), 1500, false);
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let alone = one_core.install(|| summary(&check("gfx942", &text)));
    assert!(alone.len() > 100);
    assert_eq!(summary(&check("gfx942", &text)), alone);
}
