// The parts of LLVM that the dumper reaches into, and the way it prints records.

#pragma once

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/TargetParser.h"

#include <fstream>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

// The target's own headers are not shipped, so these repeat their declarations.
namespace llvm {
class SIInstrInfo {
public:
  int pseudoToMCOpcode(int) const;
};
namespace AMDGPU {
enum class OpName : uint8_t;
enum class FPType;
struct MIMGBaseOpcodeInfo {
  unsigned BaseOpcode;
  uint8_t Facts[16];
};
struct MIMGInfo {
  uint16_t Opcode, BaseOpcode;
  uint8_t Encoding, DataDwords, AddressDwords, AddressOperands;
};
struct CanBeVOPD {
  bool X, Y;
};
OpName getOperandIdxName(uint16_t, int16_t);
bool getMAIIsDGEMM(unsigned), getMAIIsGFX940XDL(unsigned), getWMMAIsXDL(unsigned);
bool isVOPD(unsigned), isTrue16Inst(unsigned), isDPMACCInstruction(unsigned);
bool getSMEMIsBuffer(unsigned), getMUBUFIsBufferInv(unsigned), isDPALU_DPP32BitOpc(unsigned);
FPType getFPDstSelType(unsigned);
const MIMGInfo *getMIMGInfo(unsigned);
const MIMGBaseOpcodeInfo *getMIMGBaseOpcode(unsigned);
std::pair<unsigned, unsigned> getVOPDComponents(unsigned);
namespace Hwreg {
StringRef getHwreg(uint64_t, const MCSubtargetInfo &);
int64_t getHwregId(StringRef, const MCSubtargetInfo &);
} // namespace Hwreg
namespace SendMsg {
StringRef getMsgName(uint64_t, const MCSubtargetInfo &);
int64_t getMsgId(StringRef, const MCSubtargetInfo &);
} // namespace SendMsg
namespace MTBUFFormat {
StringRef getUnifiedFormatName(unsigned, const MCSubtargetInfo &);
} // namespace MTBUFFormat
} // namespace AMDGPU
} // namespace llvm

namespace {

// Rows of the assembler's generated tables.
struct MatchRow {
  uint16_t Mnemonic, Opcode, Conversion, Features, Classes[26];
};
struct ParserRow {
  uint16_t Mnemonic;
  uint32_t Positions;
  uint16_t Class, Features;
};

constexpr unsigned Variants = 6;
const Triple Amdgcn("amdgcn-amd-amdhsa");
const Target *Backend;
std::unique_ptr<MCInstrInfo> Instructions;
std::unique_ptr<MCRegisterInfo> Registers;
std::unique_ptr<MCAsmInfo> AsmInfo;

template <typename... Fields> void record(StringRef Kind, const Fields &...Values) {
  outs() << Kind;
  ((outs() << '\t' << Values), ...);
  outs() << '\n';
}

template <typename Range, typename Show> std::string spaced(const Range &Items, Show show) {
  std::string Text;
  raw_string_ostream Out(Text);
  interleave(Items, Out, [&](const auto &Item) { Out << show(Item); }, " ");
  return Text;
}

std::vector<std::string> lines(const char *Path) {
  std::vector<std::string> Lines;
  std::ifstream File(Path);
  for (std::string Line; std::getline(File, Line);)
    Lines.push_back(Line);
  return Lines;
}

// The assembler's tables have internal linkage, so they are found in our own symbol table.
template <typename Row> MutableArrayRef<Row> table(const Twine &Name) {
  static auto Self = cantFail(object::ObjectFile::createObjectFile("/proc/self/exe"));
  std::string Prefix = "_ZL" + std::to_string(Name.str().size()) + Name.str();
  for (object::ELFSymbolRef Symbol : cast<object::ELFObjectFileBase>(Self.getBinary())->symbols())
    if (cantFail(Symbol.getName()).starts_with(Prefix) && Symbol.getSize() % sizeof(Row) == 0)
      return {reinterpret_cast<Row *>(cantFail(Symbol.getAddress())),
              Symbol.getSize() / sizeof(Row)};
  report_fatal_error("this LLVM has no " + Name + " of the expected layout");
}

StringRef mnemonic(unsigned Offset) {
  static auto Names = table<char>("MnemonicTable");
  return {&Names[Offset + 1], size_t(Names[Offset])};
}

// An assembler for one processor and feature string.
struct Assembler {
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  SourceMgr Sources;
  MCContext Context;
  std::unique_ptr<MCObjectFileInfo> Sections;
  std::unique_ptr<MCStreamer> Streamer;
  std::unique_ptr<MCAsmParser> Generic;
  std::unique_ptr<MCTargetAsmParser> Parser;

  Assembler(StringRef Processor, StringRef Features)
      : Subtarget(Backend->createMCSubtargetInfo(Amdgcn, Processor, Features)),
        Context(Amdgcn, AsmInfo.get(), Registers.get(), Subtarget.get(), &Sources) {
    Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(""), SMLoc());
    Sections.reset(Backend->createMCObjectFileInfo(Context, false));
    Context.setObjectFileInfo(Sections.get());
    Streamer.reset(Backend->createNullStreamer(Context));
    Streamer->initSections(false, *Subtarget);
    Generic.reset(createMCAsmParser(Sources, Context, *Streamer, *AsmInfo));
    Parser.reset(Backend->createMCAsmParser(*Subtarget, *Generic, *Instructions, {}));
    Generic->setTargetParser(*Parser);
  }

  // Whether `Mnemonic` assembles with the first operand that `Text` parses to.
  bool accepts(StringRef Mnemonic, const std::string &Text) {
    Generic->getLexer().setBuffer(Text);
    Generic->getLexer().Lex();
    ParseInstructionInfo Info;
    SmallVector<std::unique_ptr<MCParsedAsmOperand>> Operands;
    SMLoc Start = SMLoc::getFromPointer(Text.data());
    unsigned Opcode;
    uint64_t Error;
    bool Failed = Parser->parseInstruction(Info, Mnemonic, Start, Operands);
    Operands.truncate(std::min<size_t>(Operands.size(), 2));
    Failed =
        Failed || Parser->matchAndEmitInstruction(Start, Opcode, Operands, *Streamer, Error, false);
    Failed |= Generic->hasPendingError();
    Generic->clearPendingErrors();
    return !Failed;
  }
};

// The code generator's view of a processor.
const TargetSubtargetInfo &generator(StringRef Processor) {
  static LLVMContext Context;
  static Module Empty("", Context);
  static TargetMachine *Machine = Backend->createTargetMachine(Amdgcn, "", "", {}, std::nullopt);
  Function *Dummy = Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                                     Function::ExternalLinkage, "", Empty);
  Dummy->addFnAttr("target-cpu", Processor);
  return *Machine->getSubtargetImpl(*Dummy);
}

} // namespace
