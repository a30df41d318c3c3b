//! What an instruction must wait for, what must wait for it, and what a wait is for.

use amdgpu_check::registry;
use amdgpu_hazards::{Inspector, Requirement};
use amdgpu_isa::{Kind, Register};
use itertools::Itertools;

use crate::Page;
use crate::page::{code, count};
use crate::site::Site;

pub type Requirements<'a> = Vec<(Site<'a>, Requirement)>;

pub fn requirements(site: Site) -> Requirements {
    site.inspect(Inspector::requirements).into_iter().map(|it| (site, it)).collect()
}

/// The diagnostic gives the figures too, so this adds the hardware's reason.
pub fn missing(page: &mut Page, requirements: &Requirements) {
    let unmet = requirements.iter().filter(|(_, it)| !it.met);
    let items =
        unmet.map(|(site, it)| format!("{}. {}", figures(*site, it), registry::summary(it.rule)));
    page.list("Missing before it", items);
}

pub fn met(page: &mut Page, requirements: &Requirements) {
    let met = requirements.iter().filter(|(_, it)| it.met);
    page.list(
        "Satisfied",
        met.map(|(site, it)| format!("{} ({})", figures(*site, it), code(it.rule.code))),
    );
}

fn figures(site: Site, requirement: &Requirement) -> String {
    let Requirement { producer, register, needed, present, .. } = requirement;
    format!("Needs {needed}{}; has {present}", cause(site, *register, *producer))
}

/// Such as `` for `v1` after `ds_read_b32` at line 4 ``, with a space before it.
fn cause(site: Site, register: Option<Register>, producer: Option<usize>) -> String {
    let register = register.map(|it| format!(" for {}", code(site.document.spell(it))));
    let producer = producer.map(|it| format!(" after {}", site.at(it).mention()));
    register.into_iter().chain(producer).collect()
}

/// What the statement means for those around it.
pub fn effects(page: &mut Page, site: Site) {
    match site.instruction().kind() {
        Kind::Wait(_) | Kind::WaitIdle => {
            queues(page, site);
            protected(page, site);
        }
        Kind::Nop | Kind::VectorNop => {
            let wait_states = site.instruction().wait_states(site.target());
            page.paragraph(format!("Gives {}.", count(wait_states, "wait state")));
            protected(page, site);
        }
        _ => {
            let obligations = site.inspect(Inspector::obligations).into_iter();
            let items = obligations.map(|it| format!("{} before {}", it.needs, it.consumers));
            page.list("Needed after it", items.unique());
        }
    }
}

/// The operations in flight, under each counter that has any.
fn queues(page: &mut Page, site: Site) {
    let target = site.target();
    let waits = site.instruction().waits(target);
    for (counter, queue) in
        &site.inspect(Inspector::in_flight).into_iter().chunk_by(|it| it.counter)
    {
        let name = counter.name(target);
        let items = queue.map(|operation| {
            let register =
                operation.register.map(|it| format!(", {}", code(site.document.spell(it))));
            let is_done = waits.get(counter).is_some_and(|count| count <= operation.count);
            format!(
                "{} releases {}{}: {}",
                code(format!("{name}({})", operation.count)),
                site.at(operation.producer).mention(),
                register.unwrap_or_default(),
                if is_done { "done here" } else { "stays in flight" },
            )
        });
        page.list(format!("In flight on {name}"), items);
    }
}

fn protected(page: &mut Page, site: Site) {
    let items = site.inspect(Inspector::protects).into_iter().map(|it| {
        format!(
            "{}, which waits{}",
            site.at(it.consumer).mention(),
            cause(site, it.register, it.producer)
        )
    });
    page.list("Protects", items.unique());
}
