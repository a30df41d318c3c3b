//! One operation with its operands, whether it stands alone or in a pair.

use amdgpu_isa::source_modifiers::{NEG, OP_SEL_HI};
use amdgpu_isa::{Bank, Class, Opcode, Register, Role, Target};

use super::{OPERATIONS, Operation, Shape};
use crate::{Access, Instruction, Operand, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    pub operand: Operand,
    pub negated: bool,
    /// Whether it takes the instruction's one literal dword.
    pub is_literal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Half {
    pub operation: &'static Operation,
    destination: Operand,
    /// By the port that reads them.
    pub sources: [Option<Source>; 3],
    /// The K of `v_fmaak_f32` and `v_fmamk_f32`.
    pub constant: Option<Operand>,
    table: u8,
    /// A modifier that no pair can have.
    pub modifier: Option<&'static str>,
}

/// Where an instruction keeps a half's operands. Of several roles, the first that the opcode has counts.
pub(super) struct Roles {
    destination: Role,
    sources: [&'static [Role]; 3],
    modifiers: [Role; 3],
    constant: &'static [Role],
}

impl Roles {
    const SINGLE: Self = Self {
        destination: Role::Vdst,
        sources: [&[Role::Src0], &[Role::Src1], &[Role::Src2]],
        modifiers: [Role::Src0Modifiers, Role::Src1Modifiers, Role::Src2Modifiers],
        constant: &[Role::Imm],
    };
    pub(super) const X: Self = Self {
        destination: Role::VdstX,
        sources: [&[Role::Src0X], &[Role::Vsrc1X], &[Role::Vsrc2X, Role::Src2X]],
        modifiers: [Role::Src0XModifiers, Role::Vsrc1XModifiers, Role::Vsrc2XModifiers],
        constant: &[Role::ImmX, Role::Imm],
    };
    pub(super) const Y: Self = Self {
        destination: Role::VdstY,
        sources: [&[Role::Src0Y], &[Role::Vsrc1Y], &[Role::Vsrc2Y, Role::Src2Y]],
        modifiers: [Role::Src0YModifiers, Role::Vsrc1YModifiers, Role::Vsrc2YModifiers],
        constant: &[Role::Imm],
    };
}

impl Shape {
    /// The port of each source, in the order in which they are written.
    fn ports(self) -> &'static [usize] {
        match self {
            Self::Unary => &[0],
            Self::Binary | Self::AddConstant => &[0, 1],
            Self::MultiplyConstant => &[0, 2],
            Self::Ternary | Self::Accumulate | Self::Select => &[0, 1, 2],
        }
    }
}

impl Source {
    fn plain(register: Register) -> Self {
        let operand = Operand::new(Role::Unnamed, Access::READ, Value::Register(register));
        Self { operand, negated: false, is_literal: false }
    }

    pub fn vgpr(&self) -> Option<Register> {
        self.operand.register().filter(|register| register.bank() == Bank::Vgpr)
    }
}

impl Half {
    /// An instruction on its own, if its operation can be part of a pair on some target.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        if !instruction.is(Class::VOP1 | Class::VOP2 | Class::VOP3 | Class::DPP) {
            return None;
        }
        let operation = Operation::of(instruction.opcode().name().strip_prefix("V_")?)?;
        if operation.is_bitop() && instruction.immediate(Role::Src2) != Some(0) {
            return None;
        }
        let mut half = Self::read(instruction, operation, &Roles::SINGLE)?;
        let modifiers = [(Role::Clamp, "clamp"), (Role::Omod, "omod"), (Role::OpSel, "op_sel")];
        let is_set = |role: Role| instruction.immediate(role).is_some_and(|value| value != 0);
        let set = modifiers.into_iter().find(|&(role, _)| is_set(role)).map(|(_, name)| name);
        half.modifier = half.modifier.or(set).or(instruction.is(Class::DPP).then_some("DPP"));
        Some(half)
    }

    pub(super) fn read(
        instruction: &Instruction,
        operation: &'static Operation,
        roles: &Roles,
    ) -> Option<Self> {
        let find =
            |roles: &[Role]| roles.iter().find_map(|&role| instruction.operand(role)).copied();
        let destination = find(&[roles.destination])?;
        let result = destination.register()?;
        let mut half = Self {
            operation,
            destination,
            sources: [None; 3],
            constant: None,
            table: operation.table.unwrap_or(0),
            modifier: None,
        };
        for (written, &port) in operation.shape.ports().iter().enumerate() {
            let modifiers = instruction.immediate(roles.modifiers[written]).unwrap_or(0);
            if modifiers & !NEG != 0 {
                half.modifier = Some("abs");
            }
            half.sources[port] = Some(match (find(roles.sources[written]), operation.shape) {
                (Some(operand), _) => Source {
                    operand,
                    negated: modifiers & NEG != 0,
                    is_literal: is_literal(instruction.opcode(), &operand),
                },
                (None, Shape::Select) => Source::plain(Register::VCC_LO),
                (None, Shape::Accumulate) => Source::plain(result),
                (None, _) => return None,
            });
        }
        if matches!(operation.shape, Shape::AddConstant | Shape::MultiplyConstant) {
            half.constant = Some(find(roles.constant)?);
        }
        if operation.is_bitop() {
            half.table = instruction.immediate(Role::Bitop3).unwrap_or(0) as u8;
            let plain = OPERATIONS.iter().find(|plain| plain.table == Some(half.table));
            half.operation = plain.unwrap_or(operation);
        }
        Some(half)
    }

    pub fn result(&self) -> Register {
        self.destination.register().unwrap_or(Register::NULL)
    }

    pub fn reads(&self, register: Register) -> bool {
        let mut sources = self.sources.iter().flatten().filter_map(|one| one.operand.register());
        sources.any(|source| source.overlaps(register))
    }

    pub fn vgpr(&self, port: usize) -> Option<Register> {
        self.sources[port]?.vgpr()
    }

    pub fn is_negated(&self) -> bool {
        self.sources.iter().flatten().any(|source| source.negated)
    }

    /// The same operation with its first two sources exchanged.
    pub fn commuted(&self) -> Option<Self> {
        let [first, second, third] = self.sources;
        Some(Self {
            operation: self.operation.commuted()?,
            sources: [second, first, third],
            ..*self
        })
    }

    /// A `v_fma_f32` as the `v_fmac_f32`, `v_fmaak_f32` or `v_fmamk_f32` that computes the same.
    pub fn narrowed(&self) -> Option<Self> {
        if self.operation.name != "FMA_F32" || self.is_negated() {
            return None;
        }
        let [a, b, c] = self.sources;
        let constant = |source: Option<Source>| {
            source.map(|one| one.operand).filter(|operand| operand.immediate().is_some())
        };
        let (name, sources, constant) = match (constant(a), constant(b), constant(c)) {
            _ if self.vgpr(2) == Some(self.result()) => ("FMAC_F32", self.sources, None),
            (_, _, k @ Some(_)) => ("FMAAK_F32", [a, b, None], k),
            (_, k @ Some(_), _) => ("FMAMK_F32", [a, None, c], k),
            (k @ Some(_), _, _) => ("FMAMK_F32", [b, None, c], k),
            _ => return None,
        };
        Some(Self { operation: Operation::named(name)?, sources, constant, ..*self })
    }

    /// The operation as an instruction of its own, in the shortest encoding.
    pub fn instruction(&self, target: Target) -> Option<Instruction> {
        let mask = self.sources[2].filter(|_| self.operation.shape == Shape::Select);
        let is_long = self.is_negated()
            || mask.is_some_and(|mask| mask.operand.register() != Some(Register::VCC_LO))
            || self.sources[1].is_some_and(|source| source.vgpr().is_none());
        let encoding = if is_long { "_e64" } else { self.operation.encoding() };
        let name = format!("V_{}{encoding}", self.operation.name);
        let opcode = Opcode::from_mir_name(&name, target.processor)?;
        let single = opcode.is_available().then(|| build(opcode, &[(self, &Roles::SINGLE)]));
        single.or_else(|| self.packed_dot(target))
    }

    /// A `dot2acc` as VOP3P, for targets where it exists only in pairs. VOP3P reads constants differently.
    fn packed_dot(&self, target: Target) -> Option<Instruction> {
        let name = format!("V_DOT2_{}", self.operation.name.strip_prefix("DOT2C_")?);
        let opcode =
            Opcode::from_mir_name(&name, target.processor).filter(|one| one.is_available())?;
        self.sources[0]?.operand.register()?;
        let three_sources = Self { operation: Operation::named("FMA_F32")?, ..*self };
        let dot = build(opcode, &[(&three_sources, &Roles::SINGLE)]);
        let high_halves = Value::Immediate(OP_SEL_HI);
        Some(
            Roles::SINGLE
                .modifiers
                .iter()
                .fold(dot, |dot, &role| dot.with_value(role, high_halves)),
        )
    }

    /// The operand that this half gives to a role.
    fn operand(
        &self,
        role: Role,
        roles: &Roles,
        opcode_has: impl Fn(Role) -> bool,
    ) -> Option<Operand> {
        let immediate = |value| Operand::constant(role, value);
        if role == roles.destination {
            return Some(self.destination);
        }
        if roles.constant.contains(&role)
            && roles.constant.iter().copied().find(|&one| opcode_has(one)) == Some(role)
        {
            return self.constant;
        }
        if role == Role::Bitop3 && self.table != 0 {
            return Some(immediate(self.table.into()));
        }
        let is_its = |&written: &usize| {
            roles.modifiers[written] == role || roles.sources[written].contains(&role)
        };
        let written = (0..3).find(is_its)?;
        let port = *self.operation.shape.ports().get(written)?;
        let Source { mut operand, negated, .. } = self.sources[port]?;
        operand.access.set(Access::TIED, self.operation.shape == Shape::Accumulate && port == 2);
        Some(if roles.modifiers[written] == role { immediate(negated.into()) } else { operand })
    }
}

fn is_literal(opcode: Opcode, operand: &Operand) -> bool {
    match operand.value {
        Value::Immediate(value) => opcode.position(operand.role).is_some_and(|position| {
            !opcode.operands()[position].value_type.is_inline(value, opcode.processor())
        }),
        Value::Opaque => true,
        Value::Register(_) | Value::Virtual { .. } => false,
    }
}

/// Fills an opcode's operands from halves. What they leave open is a modifier, and zero.
pub(super) fn build(opcode: Opcode, halves: &[(&Half, &Roles)]) -> Instruction {
    let all = || opcode.operands().iter().map(|operand| operand.role);
    let has = |role: Role| all().any(|other| other == role);
    let operands = all().map(|role| {
        match halves.iter().find_map(|(half, roles)| half.operand(role, roles, has)) {
            Some(operand) => Operand { role, ..operand },
            None => Operand::constant(role, 0),
        }
    });
    let built = Instruction::build(opcode, operands);
    let has_literal = |half: &Half| half.sources.iter().flatten().any(|source| source.is_literal);
    let adds_literal = !has(Role::Imm) && halves.iter().any(|(half, _)| has_literal(half));
    if !adds_literal {
        return built;
    }
    Instruction::new(opcode, built.operands().into(), Box::default(), opcode.size() + 4)
}
