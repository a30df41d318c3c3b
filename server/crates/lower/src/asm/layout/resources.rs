//! Evaluates what descriptors and metadata declare. A compiler defines the symbols in them later.

use amdgpu_program::{Declared, Origin, Resources};
use foldhash::HashMap;

use crate::asm::expand::{Field, Name, Scope, Value};

/// A descriptor, or an entry of the metadata.
#[derive(Default)]
pub struct Kernel {
    pub name: Option<Name>,
    pub descriptor: Option<Origin>,
    pub fields: Vec<(Field, Value, Origin)>,
}

pub fn by_kernel(kernels: &[Kernel], scope: &mut Scope) -> HashMap<Name, Resources> {
    let mut all = HashMap::<Name, Resources>::default();
    for kernel in kernels {
        let Some(name) = kernel.name else { continue };
        let resources = all.entry(name).or_default();
        resources.descriptor = resources.descriptor.or(kernel.descriptor);
        let mut required = None;
        for &(field, ref value, origin) in &kernel.fields {
            let Some(Ok(value)) = scope.resolve(value).map(u32::try_from) else { continue };
            let (declared, flag) = (Some(Declared { value, origin }), Some(value != 0));
            match field {
                Field::NextFreeVgpr => resources.next_free_vgpr = declared,
                Field::NextFreeSgpr => resources.next_free_sgpr = declared,
                Field::AccumOffset => resources.accum_offset = declared,
                Field::LdsBytes => resources.lds_bytes = declared,
                Field::ScratchBytes => resources.scratch_bytes = declared,
                Field::ReserveVcc => resources.reserve_vcc = flag,
                Field::ReserveFlatScratch => resources.reserve_flat_scratch = flag,
                Field::ReserveXnackMask => resources.reserve_xnack_mask = flag,
                Field::WorkgroupProcessorMode => resources.workgroup_processor_mode = flag,
                Field::MaxWorkgroupSize => resources.workgroup_size = Some(1..=value.max(1)),
                Field::RequiredWorkgroupSize => {
                    required = Some(value.saturating_mul(required.unwrap_or(1)));
                }
            }
        }
        if let Some(size @ 1..) = required {
            resources.workgroup_size = Some(size..=size);
        }
    }
    all
}
