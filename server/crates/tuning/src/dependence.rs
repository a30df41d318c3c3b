//! Which statements of a block must stay in order.
//!
//! Any order that respects the edges computes the same values, and makes the same stores and side effects in the same
//! order. Wait states and ALU waits depend on distance rather than order, so they are left to the hazard rules. MIR's
//! `undef`, `killed` and `dead` flags make no edges: whoever reorders must repair them.

use std::ops::Range;
use std::sync::OnceLock;

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Bank, Class, Kind, Register};
use amdgpu_program::{
    Access, AddressSpaces, Edges, Function, Instruction, Marks, Statement, Value,
};
use foldhash::HashMap;

use crate::effects::{self, Ordering};

/// Something that statements read and write.
#[derive(Clone, Copy)]
enum Resource {
    /// A 32-bit physical register.
    Slot(u16),
    /// A 16-bit lane of a virtual register.
    Lane(u32, u8),
    /// One bit of [`AddressSpaces`].
    Memory(u8),
    /// Written by all that keeps its order: stores, side effects and, once counters matter, loads.
    Sequence,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    writer: Option<u32>,
    /// The last reader since, as an index into [`Builder::reads`].
    last_read: Option<u32>,
    /// The last counter wait before the first use of the current value, once there is such a use.
    arrival: Option<Option<u32>>,
}

/// Instructions whose results may arrive after they have issued.
const LATE: Class = effects::MEMORY.union(Class::SIDE_EFFECTS);

/// Nearly every instruction reads these, and few write them.
fn is_mode(register: Register) -> bool {
    !register.is_vector()
        && (register.overlaps(Register::EXEC) || register.overlaps(Register::MODE))
}

/// The physical registers that a memory instruction may write, anywhere in a function.
pub struct Loaded([bool; Register::SLOTS]);

impl Loaded {
    const ANY: Self = Self([true; Register::SLOTS]);

    pub fn of(function: &Function) -> Self {
        let mut loaded = Self([effects::is_callable(function); Register::SLOTS]);
        for Statement { instruction, marks, .. } in &function.statements {
            if marks.contains(Marks::AFTER_GAP) || effects::runs_unseen_code(instruction) {
                return Self::ANY;
            }
            if instruction.is(LATE) {
                instruction.writes().for_each(|result| loaded.0[result.slots()].fill(true));
            }
        }
        loaded
    }
}

/// Edges between the statements of one range. Nodes count from the start of the range, and edges lead forward.
#[derive(Clone, Debug)]
pub struct Graph {
    predecessors: Edges,
    successors: OnceLock<Edges>,
}

impl Graph {
    /// `range` lies within one block. Time and edges grow linearly with it.
    pub fn new(function: &Function, range: Range<usize>) -> Self {
        Self::knowing(function, range, &Loaded::ANY)
    }

    /// The same, but what touches no register in `loaded` may pass waits for results.
    pub fn knowing(function: &Function, range: Range<usize>, loaded: &Loaded) -> Self {
        let statements = &function.statements[range.clone()];
        let sets_mode = statements.iter().any(|one| one.instruction.writes().any(is_mode));
        let mut builder = Builder::new(function, loaded, sets_mode);
        let mut predecessors = Edges::with_capacity(range.len(), 4 * range.len());
        let mut last_successors = Vec::with_capacity(range.len());
        for (node, statement) in statements.iter().enumerate() {
            builder.add(node as u32, &statement.instruction, statement.marks);
            last_successors.push(node);
            for from in builder.found.drain(..) {
                if std::mem::replace(&mut last_successors[from as usize], node) != node {
                    predecessors.push(from);
                }
            }
            predecessors.finish_node();
        }
        Self { successors: OnceLock::new(), predecessors }
    }

    /// The nodes that must come before this one. Those implied by others may be left out.
    pub fn predecessors(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.neighbours(node, true)
    }

    pub fn successors(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.neighbours(node, false)
    }

    /// Its predecessors or its successors.
    pub fn neighbours(
        &self,
        node: usize,
        are_earlier: bool,
    ) -> impl ExactSizeIterator<Item = usize> + Clone {
        let edges = match are_earlier {
            true => &self.predecessors,
            false => self.successors.get_or_init(|| self.predecessors.reversed()),
        };
        edges[node].iter().map(|&other| other as usize)
    }
}

struct Builder<'a> {
    function: &'a Function,
    loaded: &'a Loaded,
    /// Whether any statement writes EXEC or MODE. If not, reading them makes no edge.
    sets_mode: bool,
    uses: Vec<Uses>,
    /// For each resource but lanes, its index in `uses`. Zero stands for none yet.
    physical: [u32; Register::SLOTS + 5],
    lanes: HashMap<(u32, u8), u32>,
    /// Each read's node, and the read of the same value before it.
    reads: Vec<(u32, Option<u32>)>,
    /// The last statement that nothing may cross.
    last_fixed: Option<u32>,
    /// The last wait for results of memory instructions.
    result_wait: Option<u32>,
    /// The last wait for memory instructions and exports to let go of their sources.
    source_wait: Option<u32>,
    /// The predecessors of the current node.
    found: Vec<u32>,
}

impl<'a> Builder<'a> {
    fn new(function: &'a Function, loaded: &'a Loaded, sets_mode: bool) -> Self {
        let mut uses = Vec::with_capacity(128);
        uses.push(Uses::default());
        Self {
            function,
            loaded,
            sets_mode,
            uses,
            physical: [0; _],
            lanes: HashMap::default(),
            reads: Vec::with_capacity(512),
            last_fixed: None,
            result_wait: None,
            source_wait: None,
            found: Vec::new(),
        }
    }

    fn add(&mut self, node: u32, instruction: &Instruction, marks: Marks) {
        let ordering = effects::ordering(instruction);
        let follows_gap = node > 0 && marks.intersects(Marks::GAPS);
        let fixed = ordering == Ordering::Fixed || follows_gap || marks.contains(Marks::BUNDLED);
        // Spills and copies go after the EXEC writes that open a block, so those must stay first.
        let is_boundary = !self.function.virtual_registers.is_empty()
            && instruction.writes().any(|register| register.overlaps(Register::EXEC));
        match fixed || is_boundary {
            true => self.found.extend(self.last_fixed.replace(node).unwrap_or(0)..node),
            false => self.found.extend(self.last_fixed),
        }
        self.add_registers(node, instruction);
        match ordering {
            Ordering::Free | Ordering::Fixed => {}
            Ordering::Memory => self.add_memory(node, instruction),
            Ordering::Sequenced => self.add_fence(node),
        }
        if !matches!(instruction.kind(), Kind::Wait(_) | Kind::WaitIdle) {
            return;
        }
        for (counter, _) in instruction.waits(self.function.target).iter() {
            match counter {
                Counter::Export | Counter::X | Counter::VmVsrc => self.source_wait = Some(node),
                _ => {}
            }
            if effects::counts_memory(counter) && counter != Counter::X {
                self.result_wait = Some(node);
            }
        }
    }

    fn add_registers(&mut self, node: u32, instruction: &Instruction) {
        let is_late = instruction.is(LATE);
        let mut uses_lanes = false;
        let operands = instruction.operands();
        // Results come first among the operands, but are written last.
        let mut results = 0..0;
        for (index, operand) in operands.iter().enumerate() {
            if operand.access.contains(Access::READ) {
                uses_lanes |= self.add_operand(node, operand.value, false, is_late);
            }
            if operand.access.contains(Access::WRITE) {
                results.end = index + 1;
            }
        }
        for operand in operands[results].iter().filter(|one| one.access.contains(Access::WRITE)) {
            uses_lanes |= self.add_operand(node, operand.value, true, is_late);
        }
        // A COPY of vector registers does not list EXEC, but obeys it.
        if uses_lanes && self.sets_mode && !instruction.reads().any(|read| read == Register::EXEC) {
            for slot in Register::EXEC.slots() {
                self.touch(node, Resource::Slot(slot as u16), false);
            }
        }
    }

    /// Tells whether it is a vector register.
    #[inline(always)]
    fn add_operand(&mut self, node: u32, value: Value, writes: bool, is_late: bool) -> bool {
        match value {
            Value::Register(register) if self.sets_mode || !is_mode(register) => {
                for slot in effects::storage(register) {
                    self.touch_slot(node, slot, writes, is_late);
                }
                register.is_vector()
            }
            Value::Virtual { index, lanes } => {
                let register = &self.function.virtual_registers[index as usize];
                let count = register.bits.div_ceil(16).clamp(1, 64) as u8;
                let known = if register.bits == 0 { 64 } else { count };
                for lane in (0..known).filter(|lane| lanes >> lane & 1 == 1) {
                    self.touch(node, Resource::Lane(index, lane), writes);
                }
                matches!(register.bank, Bank::Vgpr | Bank::Agpr)
            }
            _ => false,
        }
    }

    /// A value that a load may still be writing is usable only after the wait that preceded its first use.
    #[inline(always)]
    fn touch_slot(&mut self, node: u32, slot: usize, writes: bool, is_late: bool) {
        let result_wait = self.result_wait;
        let loaded = self.loaded;
        let can_be_loaded = || {
            loaded.0[slot]
                && !Register::EXEC.slots().contains(&slot)
                && !Register::MODE.slots().contains(&slot)
        };
        let uses = self.touch(node, Resource::Slot(slot as u16), writes);
        let arrival = *uses.arrival.get_or_insert_with(|| result_wait.filter(|_| can_be_loaded()));
        if writes && is_late {
            uses.arrival = None;
        }
        if let Some(wait) = arrival {
            self.found.push(wait);
        }
        if writes && let Some(wait) = self.source_wait {
            self.found.push(wait);
        }
    }

    fn add_memory(&mut self, node: u32, instruction: &Instruction) {
        let accesses = instruction.memory();
        if accesses.iter().any(|access| access.ordered) {
            return self.add_fence(node);
        }
        let stores = instruction.is(Class::STORE);
        // After allocation, waits count memory instructions in order.
        if stores || self.function.virtual_registers.is_empty() {
            self.touch(node, Resource::Sequence, true);
        }
        if stores || accesses.is_empty() || accesses.iter().any(|access| !access.invariant) {
            for space in effects::spaces(instruction) {
                self.touch(node, Resource::Memory(space.bits()), stores);
            }
        }
    }

    fn add_fence(&mut self, node: u32) {
        self.touch(node, Resource::Sequence, true);
        for space in AddressSpaces::all() {
            self.touch(node, Resource::Memory(space.bits()), true);
        }
    }

    #[inline(always)]
    fn touch(&mut self, node: u32, resource: Resource, writes: bool) -> &mut Uses {
        let index = match resource {
            Resource::Slot(slot) => &mut self.physical[usize::from(slot)],
            Resource::Sequence => &mut self.physical[Register::SLOTS],
            Resource::Memory(bit) => &mut self.physical[Register::SLOTS + 1 + bit.ilog2() as usize],
            Resource::Lane(register, lane) => self.lanes.entry((register, lane)).or_default(),
        };
        if *index == 0 {
            *index = self.uses.len() as u32;
            self.uses.push(Uses::default());
        }
        let uses = &mut self.uses[*index as usize];
        if let Some(writer) = uses.writer {
            self.found.push(writer);
        }
        if writes {
            while let Some(read) = uses.last_read {
                let reader;
                (reader, uses.last_read) = self.reads[read as usize];
                self.found.push(reader);
            }
            uses.writer = Some(node);
        } else {
            let earlier = uses.last_read.replace(self.reads.len() as u32);
            self.reads.push((node, earlier));
        }
        uses
    }
}
