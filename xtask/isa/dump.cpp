// Prints what LLVM knows about AMDGPU instructions as tab-separated records, and
// interprets none of it. `cargo xtask isa` builds and runs this, and reads the records.
//
// Usage: dump PROBES ALIASES, each a file with one text a line.

#include "encodings.h"
#include "support.h"

namespace {

void dumpRegisters() {
  const TargetRegisterInfo &Info = *generator("gfx900").getRegisterInfo();
  for (const TargetRegisterClass *Class : Info.regclasses())
    record(
        "register-class", Class->getID(), Info.getRegClassName(Class),
        Info.getRegSizeInBits(*Class).getFixedValue(),
        spaced(Class->getRegisters(), [](MCPhysReg Member) { return Registers->getName(Member); }));
  for (unsigned Index = 1; Index < Info.getNumSubRegIndices(); ++Index)
    record("sub-register", Info.getSubRegIndexName(Index), Info.getSubRegIdxOffset(Index),
           Info.getSubRegIdxSize(Index));
}

// The text of an opcode, or only its start. A pair's second mnemonic is in no table but the
// printer's.
std::string printed(const MCInstrDesc &Desc) {
  static const TargetSubtargetInfo &Subtarget = generator("gfx1250");
  static MCInstPrinter *Printer =
      Backend->createMCInstPrinter(Amdgcn, 0, *AsmInfo, *Instructions, *Registers);
  MCInst Instruction;
  Instruction.setOpcode(Desc.getOpcode());
  if (!AMDGPU::isVOPD(Desc.getOpcode()))
    return getToken(StringRef(Printer->getMnemonic(Instruction).first)).first.str();
  for (const MCOperandInfo &Operand : Desc.operands())
    Instruction.addOperand(Operand.RegClass < 0 ? MCOperand::createImm(0)
                                                : MCOperand::createReg(1));
  std::string Text;
  raw_string_ostream Out(Text);
  Printer->printInst(&Instruction, 0, "", Subtarget, Out);
  return StringRef(Text).trim().str();
}

void dumpOpcodes() {
  using namespace AMDGPU;
  unsigned Wave64 = generator("gfx900").getHwMode(MCSubtargetInfo::HwMode_RegInfo);
  unsigned Wave32 = generator("gfx1100").getHwMode(MCSubtargetInfo::HwMode_RegInfo);
  const auto name = [](MCPhysReg Register) { return Registers->getName(Register); };
  for (unsigned Opcode = 0; Opcode < Instructions->getNumOpcodes(); ++Opcode) {
    const MCInstrDesc &Desc = Instructions->get(Opcode);
    std::pair<const char *, bool> Traits[] = {{"PSEUDO", Desc.isPseudo()},
                                              {"META", Desc.isMetaInstruction()},
                                              {"VARIADIC", Desc.isVariadic()},
                                              {"LOAD", Desc.mayLoad()},
                                              {"STORE", Desc.mayStore()},
                                              {"BRANCH", Desc.isBranch()},
                                              {"INDIRECT_BRANCH", Desc.isIndirectBranch()},
                                              {"CALL", Desc.isCall()},
                                              {"RETURN", Desc.isReturn()},
                                              {"BARRIER", Desc.isBarrier()},
                                              {"TERMINATOR", Desc.isTerminator()},
                                              {"COMPARE", Desc.isCompare()},
                                              {"COMMUTABLE", Desc.isCommutable()},
                                              {"SIDE_EFFECTS", Desc.hasUnmodeledSideEffects()},
                                              {"DGEMM", getMAIIsDGEMM(Opcode)},
                                              {"XDL", getMAIIsGFX940XDL(Opcode)},
                                              {"XDL", getWMMAIsXDL(Opcode)},
                                              {"VOPD", isVOPD(Opcode)},
                                              {"TRUE16", isTrue16Inst(Opcode)},
                                              {"DPMACC", isDPMACCInstruction(Opcode)},
                                              {"BUFFER_SMEM", getSMEMIsBuffer(Opcode)},
                                              {"BUFFER_INV", getMUBUFIsBufferInv(Opcode)},
                                              {"DOUBLE_UNIT_32", isDPALU_DPP32BitOpc(Opcode)},
                                              {"FP4_DST_SEL", int(getFPDstSelType(Opcode)) == 1},
                                              {"FP8_DST_SEL", int(getFPDstSelType(Opcode)) == 2}};
    record("opcode", Instructions->getName(Opcode), printed(Desc), Desc.getSize(),
           Desc.getNumDefs(), Desc.TSFlags, Desc.getSchedClass(),
           spaced(Traits, [](auto Trait) { return Trait.second ? Trait.first : ""; }),
           spaced(Desc.implicit_defs(), name), spaced(Desc.implicit_uses(), name));
    for (unsigned Index = 0; Index < Desc.getNumOperands(); ++Index) {
      const MCOperandInfo &Operand = Desc.operands()[Index];
      record("operand", unsigned(getOperandIdxName(Opcode, Index)), unsigned(Operand.OperandType),
             Desc.getOperandConstraint(Index, MCOI::TIED_TO),
             Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) >= 0,
             Instructions->getOpRegClassID(Operand, Wave64),
             Instructions->getOpRegClassID(Operand, Wave32));
    }
    if (const MIMGInfo *Image = getMIMGInfo(Opcode))
      record("image", unsigned(Image->DataDwords), unsigned(Image->AddressDwords),
             spaced(getMIMGBaseOpcode(Opcode)->Facts, [](uint8_t Fact) { return unsigned(Fact); }));
    if (isVOPD(Opcode))
      record("dual", getVOPDComponents(Opcode).first, getVOPDComponents(Opcode).second);
  }
}

std::set<std::string> dumpForms() {
  std::set<std::string> Mnemonics;
  unsigned Conversions = 0;
  for (unsigned Variant = 0; Variant < Variants; ++Variant)
    for (const MatchRow &Row : table<MatchRow>("MatchTable" + Twine(Variant))) {
      Mnemonics.insert(mnemonic(Row.Mnemonic).str());
      Conversions = std::max(Conversions, Row.Conversion + 1u);
      record("form", mnemonic(Row.Mnemonic), Variant, Row.Opcode, Row.Conversion, Row.Features,
             spaced(Row.Classes, [](uint16_t Class) { return Class; }));
    }
  auto Steps = table<uint8_t>("ConversionTable");
  for (unsigned Width = Steps.size() / Conversions, Row = 0; Row < Conversions; ++Row)
    record("conversion",
           spaced(Steps.slice(Row * Width, Width), [](uint8_t Step) { return unsigned(Step); }));
  return Mnemonics;
}

void dumpProcessor(StringRef Name) {
  const TargetSubtargetInfo &Generator = generator(Name);
  std::unique_ptr<MCSubtargetInfo> Plain(Backend->createMCSubtargetInfo(Amdgcn, Name, ""));
  AMDGPU::IsaVersion Version = AMDGPU::getIsaVersion(Name);
  record("processor", Name, Version.Major, Version.Minor,
         spaced(Plain->getEnabledProcessorFeatures(), [](auto Feature) { return Feature.Key; }));
  auto *Lowering = reinterpret_cast<const SIInstrInfo *>(Generator.getInstrInfo());
  for (int Opcode = 0; Opcode < int(Instructions->getNumOpcodes()); ++Opcode)
    if (int Real = Lowering->pseudoToMCOpcode(Opcode); Real >= 0 && Real != Opcode)
      record("real", Opcode, Real);
  const MCSchedModel &Model = Generator.getSchedModel();
  for (unsigned Class = 0; Class < Model.NumSchedClasses; ++Class) {
    const MCSchedClassDesc &Desc = *Model.getSchedClassDesc(Class);
    if (Desc.isValid() && !Desc.isVariant())
      record("schedule", Class, MCSchedModel::computeInstrLatency(Generator, Desc));
  }
}

void dumpAvailability(StringRef Processor, unsigned Wave, const std::set<std::string> &Aliases) {
  using Rename = void(StringRef &, const FeatureBitset &, unsigned);
  static auto *rename = reinterpret_cast<Rename *>(table<char>("applyMnemonicAliases").data());
  static auto Requirements = table<FeatureBitset>("FeatureBitsets");
  for (std::string True16 : {"+real-true16", "-real-true16"}) {
    Assembler Tool(Processor, "+wavefrontsize" + std::to_string(Wave) + "," + True16);
    const FeatureBitset &Present = Tool.Parser->getAvailableFeatures();
    record("available", Wave, Tool.Subtarget->getHwMode(MCSubtargetInfo::HwMode_RegInfo),
           spaced(Requirements,
                  [&](const FeatureBitset &Needed) { return int((Needed & Present) == Needed); }));
    dumpEncodings(Tool, Requirements);
    for (const std::string &Alias : Aliases) {
      // The assembler renames once when it parses and again when it matches.
      StringRef Name = Alias;
      rename(Name, Present, 0);
      for (unsigned Variant = 0; Variant < Variants; ++Variant)
        rename(Name, Present, Variant);
      if (Name != Alias)
        record("alias", Alias, Name);
    }
  }
}

void dumpSymbols(ArrayRef<StringRef> Processors, ArrayRef<std::string> Aliases) {
  using namespace AMDGPU;
  std::set<StringRef> Names(Aliases.begin(), Aliases.end());
  for (StringRef Processor : Processors)
    for (unsigned Value = 0; Value < 256; ++Value)
      Names.insert({Hwreg::getHwreg(Value, generator(Processor)),
                    SendMsg::getMsgName(Value, generator(Processor))});
  Names.erase("");
  for (StringRef Processor : Processors) {
    const MCSubtargetInfo &Subtarget = generator(Processor);
    for (StringRef Name : Names) {
      if (int64_t Value = Hwreg::getHwregId(Name, Subtarget); Value >= 0)
        record("symbol", Processor, Name, Value, Hwreg::getHwreg(Value, Subtarget) == Name);
      if (int64_t Value = SendMsg::getMsgId(Name, Subtarget); Value >= 0)
        record("symbol", Processor, Name, Value, SendMsg::getMsgName(Value, Subtarget) == Name);
    }
    for (unsigned Value = 0; Value < 128 && getIsaVersion(Processor).Major >= 10; ++Value)
      if (StringRef Name = MTBUFFormat::getUnifiedFormatName(Value, Subtarget); !Name.empty())
        record("symbol", Processor, Name, Value, 1);
  }
}

template <typename Row>
std::vector<Row *> writableRows(MutableArrayRef<Row> Table, StringRef Mnemonic) {
  uintptr_t Page = uintptr_t(Table.begin()) & -uintptr_t(getpagesize());
  if (mprotect(reinterpret_cast<void *>(Page), uintptr_t(Table.end()) - Page,
               PROT_READ | PROT_WRITE | PROT_EXEC))
    report_fatal_error("cannot make the assembler's tables writable");
  std::vector<Row *> Rows;
  for (Row &Each : Table)
    if (mnemonic(Each.Mnemonic) == Mnemonic)
      Rows.push_back(&Each);
  return Rows;
}

// Operand classes are nameless numbers and their test is inlined into the matcher. To learn what
// one takes, this process's copy of `s_endpgm` becomes an instruction with one operand of that
// class.
void dumpClasses(StringRef Processor, unsigned Wave, ArrayRef<std::string> Probes) {
  static auto Matches = writableRows(table<MatchRow>("MatchTable0"), "s_endpgm");
  static auto Parsers = writableRows(table<ParserRow>("OperandMatchTable"), "s_endpgm");
  static MatchRow Bare = *writableRows(table<MatchRow>("MatchTable0"), "s_icache_inv").front();
  static auto Classes = [] {
    std::set<uint16_t> Used;
    for (unsigned Variant = 0; Variant < Variants; ++Variant)
      for (const MatchRow &Row : table<MatchRow>("MatchTable" + Twine(Variant)))
        Used.insert(std::begin(Row.Classes), std::end(Row.Classes));
    Used.erase(0);
    return Used;
  }();
  Assembler Tool(Processor, "+wavefrontsize" + std::to_string(Wave));
  for (uint16_t Class : Classes) {
    for (MatchRow *Row : Matches)
      *Row = {Row->Mnemonic, Bare.Opcode, Bare.Conversion, Row->Features, {Class}};
    for (ParserRow *Row : Parsers)
      Row->Class = Class;
    record("class", Processor, Wave, Class, spaced(Probes, [&](const std::string &Probe) {
             return int(Tool.accepts("s_endpgm", Probe + "\n"));
           }));
  }
}

} // namespace

int main(int, char **Arguments) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUDisassembler();
  std::string Error;
  Backend = TargetRegistry::lookupTarget(Amdgcn, Error);
  Instructions.reset(Backend->createMCInstrInfo());
  Registers.reset(Backend->createMCRegInfo(Amdgcn));
  AsmInfo.reset(Backend->createMCAsmInfo(*Registers, Amdgcn, {}));

  record("version", LLVM_VERSION_STRING);
  for (const SubtargetFeatureKV &Feature : generator("gfx900").getAllProcessorFeatures())
    record("feature", Feature.Key);
  dumpRegisters();
  dumpOpcodes();
  std::set<std::string> Aliases = dumpForms();
  for (const std::string &Alias : lines(Arguments[2]))
    Aliases.insert(Alias);
  // An alias is most often the name that the opcode had before it was renamed.
  for (unsigned Opcode = 0; Opcode < Instructions->getNumOpcodes(); ++Opcode)
    for (StringRef Name = Instructions->getName(Opcode); Name.contains('_');
         Name = Name.rsplit('_').first)
      Aliases.insert(Name.lower());

  SmallVector<StringRef> Names, Processors;
  AMDGPU::fillValidArchListAMDGCN(Names);
  for (StringRef Name : Names)
    if (StringRef Canonical = AMDGPU::getArchNameAMDGCN(AMDGPU::parseArchAMDGCN(Name));
        Canonical == Name)
      Processors.push_back(Name);
    else
      record("processor-alias", Name, Canonical);
  for (StringRef Processor : Processors) {
    dumpProcessor(Processor);
    for (unsigned Wave : {32, 64})
      if (Wave == 64 || AMDGPU::getIsaVersion(Processor).Major >= 10)
        dumpAvailability(Processor, Wave, Aliases);
  }
  dumpSymbols(Processors, lines(Arguments[2]));
  for (StringRef Processor : {"gfx600", "gfx700", "gfx801", "gfx908", "gfx950"})
    dumpClasses(Processor, 64, lines(Arguments[1]));
  for (StringRef Processor : {"gfx1010", "gfx1100", "gfx1200", "gfx1250"})
    for (unsigned Wave : {32, 64})
      dumpClasses(Processor, Wave, lines(Arguments[1]));
}
