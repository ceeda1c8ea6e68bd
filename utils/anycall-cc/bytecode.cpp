#include "utils/anycall-cc/bytecode.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "bpf/region.h"
#include "kernel/uapi.h"
#include "utils/anycall-cc/accesses.h"
#include "utils/anycall-cc/arithmetic.h"
#include "utils/anycall-cc/home.h"
#include "utils/anycall-cc/source_lines.h"
#include "utils/anycall-cc/steps.h"
#include "utils/anycall-cc/verifier_cost.h"

namespace ac::cc {
namespace {

// Long steps run faster. Shorter ones are for a region that the verifier could not take otherwise.
constexpr StepLimits attempts[] = {{1500, 250}, {300, 60}, {40, 10}};

// The hash is that of the finished object, and replaces this in the name of its function.
constexpr llvm::StringLiteral no_hash = "0xffffffffffffffff";

constexpr anycall_signature call_signatures[] = {
#define ANYCALL_CALL ANYCALL_SIGNATURE
#include "kernel/calls.h"
};

// FILE_FUNCTION, so that two programs' functions of one name do not replace each other.
std::string program_name(const llvm::Function& marked) {
    const std::string whole =
        (llvm::sys::path::stem(marked.getParent()->getSourceFileName()) + "_" + marked.getName())
            .str();
    std::string name = llvm::isDigit(whole.front()) ? "_" : "";
    for (const char c : whole) name += llvm::isAlnum(c) ? llvm::toLower(c) : '_';
    if (name.size() < ANYCALL_NAME_SIZE) return name;
    return name.substr(0, ANYCALL_NAME_SIZE - 6) + "_" +
           llvm::utohexstr(llvm::xxh3_64bits(whole) & 0xffff, true, 4);
}

std::string declaration(uint64_t calls, bool writes) {
    std::vector<llvm::StringRef> names;
    for (size_t call = 0; call < std::size(call_signatures); call++) {
        if ((calls >> call & 1) == 0) continue;
        names.emplace_back(call_signatures[call].name);
        writes = writes || call_signatures[call].effect == ANYCALL_WRITES;
    }
    return (writes ? "writes: " : "reads: ") + llvm::join(names, ", ");
}

std::unique_ptr<llvm::Module> compile_frame(const Region& region, const std::string& name,
                                            uint64_t size, uint64_t calls) {
    const llvm::Triple host(region.marked->getParent()->getTargetTriple());
    const std::string system = (host.getArchName() + "-linux-gnu").str();
    return compile_source(
        region.marked->getContext(),
        {"--target=bpf", "-mcpu=v3", "-O2", "-g", "-fdebug-compilation-dir=.",
         "-ffile-prefix-map=" + home_path("kit/") + "=", "-idirafter/usr/include/" + system,
         "-idirafter/usr/" + system + "/include", "-DAC_HASH=" + no_hash.str(),
         "-DAC_REGION_NAME=" + name, "-DAC_REGION_SIZE=" + std::to_string(size),
         "-DAC_REGION_CALLS=" + std::to_string(calls) + "ULL",
         "-DAC_REGION_NEEDS=\"" + declaration(calls, region.may_write) + "\"",
         home_path("kit/bpf/region.bpf.c")});
}

// The back end reports, for example, a stack that is too large. Another attempt may do better.
struct ErrorCatcher : llvm::DiagnosticHandler {
    bool handleDiagnostics(const llvm::DiagnosticInfo&) override { return true; }
};

std::optional<std::string> emit_object(llvm::Module& module) {
    std::string error;
    const llvm::Target* target =
        llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), error);
    if (target == nullptr) throw Refusal{{}, error};
    const std::unique_ptr<llvm::TargetMachine> machine(
        target->createTargetMachine(module.getTargetTriple(), "v3", "", {}, std::nullopt));

    llvm::LLVMContext& context = module.getContext();
    auto clangs_handler = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<ErrorCatcher>());
    const auto restore =
        llvm::make_scope_exit([&] { context.setDiagnosticHandler(std::move(clangs_handler)); });

    llvm::SmallString<0> object;
    llvm::raw_svector_ostream stream(object);
    llvm::legacy::PassManager passes;
    machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile, false);
    passes.run(module);
    if (context.getDiagHandlerPtr()->HasErrors) return std::nullopt;
    return object.str().str();
}

std::unique_ptr<llvm::Module> make_twin(const llvm::Module& steps) {
    auto twin = llvm::CloneModule(steps);
    for (llvm::Function& function : *twin) {
        if (function.isDeclaration()) continue;
        llvm::stripDebugInfo(function);
        // It runs only after the kernel was lost in the middle of a call, so spend no time on it.
        function.addFnAttr(llvm::Attribute::OptimizeNone);
        replace_window(function, [&](llvm::IRBuilder<>&) { return function.getArg(0); });
    }
    return twin;
}

void stamp_hash(Program& program) {
    program.hash = llvm::xxh3_64bits(program.object);
    const std::string blank = program.name + "_" + no_hash.str();
    const std::string stamped = program.name + "_0x" + llvm::utohexstr(program.hash, true, 16);
    for (size_t at = 0; (at = program.object.find(blank, at)) != std::string::npos; at++) {
        program.object.replace(at, blank.size(), stamped);
    }
}

std::optional<Program> attempt(const Region& region, const llvm::Module& lowered,
                               StepLimits limits) {
    auto steps = llvm::CloneModule(lowered);
    Frame frame = region.frame;
    uint64_t calls =
        cut_into_steps(*steps, *steps->getFunction(region.body->getName()), frame, limits);
    const uint64_t size = llvm::PowerOf2Ceil(frame.size());
    Program program = {.name = program_name(*region.marked),
                       .window_size = size + AC_MAX_ACCESS,
                       .twin = make_twin(*steps)};

    for (llvm::Function& function : *steps) hide_undefined_operands(function);
    calls |= confine_accesses(*steps, size);
    describe_steps(*steps, *region.marked, program.window_size);
    const auto whole = compile_frame(region, program.name, size, calls);
    steps->setTargetTriple(whole->getTargetTriple());
    steps->setDataLayout(whole->getDataLayout());
    llvm::Linker::linkModules(*whole, std::move(steps));

    std::optional<std::string> object = emit_object(*whole);
    if (!object || !fits_verifier(*object)) return std::nullopt;
    program.calls = calls;
    program.object = std::move(*object);
    stamp_hash(program);
    return program;
}

}  // namespace

Program compile_program(const Region& region, const llvm::Module& lowered) {
    for (const StepLimits limits : attempts) {
        if (auto program = attempt(region, lowered, limits)) return std::move(*program);
    }
    throw Refusal{{}, "this region is too large for the kernel's verifier; split it"};
}

}  // namespace ac::cc
