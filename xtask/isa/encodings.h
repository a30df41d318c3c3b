// Finds the machine code of each opcode by probing LLVM's encoder and disassembler.

#pragma once

#include "support.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"

#include <map>

namespace {

// `OPERAND_INLINE_SPLIT_BARRIER_INT32`, which has no register class but is coded as a source.
constexpr unsigned BarrierOperand = 37;
// What DPP8 has in place of `src0`, as its last operand.
constexpr unsigned Dpp8Marker = 0xe9;

MCRegister registerNamed(StringRef Name) {
  static auto Known = [] {
    StringMap<MCRegister> All;
    for (unsigned Register = 1; Register < Registers->getNumRegs(); ++Register)
      All[Registers->getName(Register)] = Register;
    return All;
  }();
  return Known.at(Name);
}

// The first register of a bank that the class holds. The encoder never looks at a tuple's width.
MCRegister firstOfBank(unsigned Class) {
  for (StringRef Bank : {"VGPR", "AGPR"})
    for (MCPhysReg Member : Registers->getRegClass(Class))
      if (StringRef(Registers->getName(Member)).starts_with(Bank))
        return registerNamed(Bank.str() + "0");
  return registerNamed("SGPR0");
}

// Learns an opcode's fields by changing one operand at a time, and its unused bits by flipping
// each before the disassembler.
struct Prober {
  const MCSubtargetInfo &Subtarget;
  std::unique_ptr<MCCodeEmitter> Emitter;
  std::unique_ptr<MCDisassembler> Disassembler;

  explicit Prober(Assembler &Tool)
      : Subtarget(*Tool.Subtarget),
        Emitter(Backend->createMCCodeEmitter(*Instructions, Tool.Context)) {
    // LLVM cannot disassemble gfx6 or gfx7, so there every bit counts.
    if (AMDGPU::getIsaVersion(Subtarget.getCPU()).Major >= 8)
      Disassembler.reset(Backend->createMCDisassembler(Subtarget, Tool.Context));
  }

  std::string encoded(const MCInst &Instruction) {
    SmallString<32> Bytes;
    SmallVector<MCFixup> Fixups;
    Emitter->encodeInstruction(Instruction, Bytes, Fixups, Subtarget);
    return Bytes.str().str();
  }

  // The opcode, or zero.
  unsigned decoded(const std::string &Bytes) {
    if (!Disassembler)
      return 0;
    MCInst Instruction;
    uint64_t Size;
    auto Status =
        Disassembler->getInstruction(Instruction, Size, arrayRefFromStringRef(Bytes), 0, nulls());
    return Status != MCDisassembler::Fail && Size == Bytes.size() ? Instruction.getOpcode() : 0;
  }

  // Returns a valid instance of the opcode.
  std::string dump(unsigned Opcode) {
    static const auto RegisterProbes =
        map_to_vector(ArrayRef<StringRef>({"SGPR1", "SGPR2", "SGPR4", "SGPR8", "SGPR16", "SGPR32",
                                           "SGPR64", "VGPR128", "VGPR0", "AGPR0", "VCC"}),
                      [](StringRef Name) { return MCOperand::createReg(registerNamed(Name)); });
    static const auto NumberProbes =
        map_to_vector(seq(64), [](int Bit) { return MCOperand::createImm(1ull << Bit); });
    unsigned Mode = Subtarget.getHwMode(MCSubtargetInfo::HwMode_RegInfo);
    MCInst Blank, Sample;
    Blank.setOpcode(Opcode);
    Sample.setOpcode(Opcode);
    for (const MCOperandInfo &Operand : Instructions->get(Opcode).operands()) {
      int Class = Instructions->getOpRegClassID(Operand, Mode);
      Blank.addOperand(Class >= 0 || Operand.OperandType == BarrierOperand
                           ? MCOperand::createReg(registerNamed("SGPR0"))
                           : MCOperand::createImm(0));
      Sample.addOperand(Class >= 0 ? MCOperand::createReg(firstOfBank(Class))
                                   : MCOperand::createImm(0));
    }
    if (Instructions->getName(Opcode).contains("_dpp8"))
      for (MCInst *Each : {&Blank, &Sample})
        Each->getOperand(Each->size() - 1).setImm(Dpp8Marker);

    std::string Valid = encoded(Sample), Unused(Valid.size(), 0);
    unsigned Meant = decoded(Valid);
    // The disassembler picks an image opcode by its modifiers. Any other that it replaces is an
    // alias.
    bool IsOwn = Meant == Opcode || (Meant && AMDGPU::getMIMGInfo(Opcode));
    for (unsigned Bit = 0; IsOwn && Bit < 8 * Valid.size(); ++Bit) {
      std::string Flipped = Valid;
      Flipped[Bit / 8] ^= 1 << Bit % 8;
      Unused[Bit / 8] |= (decoded(Flipped) == Meant) << Bit % 8;
    }
    std::string Base = encoded(Blank);
    record("encoding", Opcode, toHex(Base), toHex(Unused));
    for (MCOperand &Operand : Blank) {
      MCOperand Old = Operand;
      const auto changedBits = [&](const MCOperand &Probe) {
        Operand = Old.isImm() ? MCOperand::createImm(Old.getImm() ^ Probe.getImm()) : Probe;
        std::string Bytes = encoded(Blank), Bits;
        for (unsigned Bit = 0; Bytes != Base && Bit < 8 * Base.size(); ++Bit)
          if ((Bytes[Bit / 8] ^ Base[Bit / 8]) >> Bit % 8 & 1)
            Bits += std::to_string(Bit) + ",";
        return Bits;
      };
      auto Probes = Old.isReg() ? ArrayRef(RegisterProbes) : ArrayRef(NumberProbes);
      record("field", Opcode, int(Old.isReg()), StringRef(spaced(Probes, changedBits)).rtrim());
      Operand = Old;
    }
    return Valid;
  }
};

// Each opcode is probed until a target with a disassembler has it, and disassembled on every such.
void dumpEncodings(Assembler &Tool, ArrayRef<FeatureBitset> Requirements) {
  static std::map<unsigned, std::string> Samples;
  static std::set<unsigned> Disassembled;
  static const auto Tables = map_to_vector(seq(Variants), [](unsigned Variant) {
    return table<MatchRow>("MatchTable" + Twine(Variant));
  });
  const FeatureBitset &Present = Tool.Parser->getAvailableFeatures();
  std::set<unsigned> Available;
  for (ArrayRef<MatchRow> Table : Tables)
    for (const MatchRow &Row : Table)
      if ((Requirements[Row.Features] & Present) == Requirements[Row.Features])
        Available.insert(Row.Opcode);
  Prober Probe(Tool);
  for (unsigned Opcode : Available) {
    std::string &Sample = Samples[Opcode];
    if (Probe.Disassembler ? Disassembled.insert(Opcode).second : Sample.empty())
      Sample = Probe.dump(Opcode);
    if (Probe.Disassembler)
      record("disassembled", Opcode, Probe.decoded(Sample));
  }
}

} // namespace
