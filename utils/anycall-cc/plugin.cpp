// The pass that clang runs before its own. region.h lists the stages.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include "utils/anycall-cc/check.h"
#include "utils/anycall-cc/flatten.h"
#include "utils/anycall-cc/lower.h"
#include "utils/anycall-cc/stub.h"

namespace ac::cc {
namespace {

llvm::SetVector<llvm::Function*> marked_functions(const llvm::Module& module) {
    llvm::SetVector<llvm::Function*> marked;
    const llvm::GlobalVariable* marks = module.getNamedGlobal("llvm.global.annotations");
    if (marks == nullptr) return marked;
    for (const llvm::Value* value : marks->getInitializer()->operand_values()) {
        const auto& mark = *llvm::cast<llvm::Constant>(value);
        auto* function = llvm::dyn_cast<llvm::Function>(mark.getOperand(0));
        llvm::StringRef text;
        if (function != nullptr && !function->isDeclarationForLinker() &&
            llvm::getConstantStringInfo(mark.getOperand(1), text) && text == "anycall_region") {
            marked.insert(function);
        }
    }
    return marked;
}

Region region_for(llvm::Function* marked) {
    llvm::Type* result = marked->getReturnType();
    std::vector<llvm::Type*> fields = {
        result->isVoidTy() ? llvm::Type::getInt8Ty(marked->getContext()) : result};
    llvm::append_range(fields, marked->getFunctionType()->params());
    return {.marked = marked, .arguments = llvm::StructType::get(marked->getContext(), fields)};
}

void report(const llvm::Function& marked, const Refusal& refusal) {
    const llvm::DiagnosticLocation place = refusal.place
                                               ? llvm::DiagnosticLocation(refusal.place)
                                               : llvm::DiagnosticLocation(marked.getSubprogram());
    marked.getContext().diagnose(llvm::DiagnosticInfoUnsupported(marked, refusal.reason, place));
}

// The stubs come last, because one region may call another.
void compile_regions(llvm::Module& module, llvm::ArrayRef<llvm::Function*> marked) {
    std::vector<std::pair<Region, Program>> compiled;
    const Libc libc(module);
    for (llvm::Function* function : marked) {
        Region region = region_for(function);
        std::unique_ptr<llvm::Module> lowered;
        try {
            check_source(*function, libc);
            flatten(region, libc);
            lowered = lower(region);
            compiled.emplace_back(region, compile_program(region, *lowered));
        } catch (const Refusal& refusal) {
            report(*function, refusal);
            if (region.body != nullptr) region.body->eraseFromParent();
        }
    }
    for (auto& [region, program] : compiled) add_stub(region, std::move(program));
}

struct RegionPass : llvm::PassInfoMixin<RegionPass> {
    static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
        const llvm::SetVector<llvm::Function*> marked = marked_functions(module);
        if (marked.empty()) return llvm::PreservedAnalyses::all();
        try {
            compile_regions(module, marked.getArrayRef());
        } catch (const Refusal& refusal) {
            report(*marked.front(), refusal);
        }
        return llvm::PreservedAnalyses::none();
    }

    // Also at -O0.
    static bool isRequired() { return true; }
};

}  // namespace
}  // namespace ac::cc

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "anycall", "", [](llvm::PassBuilder& builder) {
                builder.registerPipelineStartEPCallback(
                    [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
                        passes.addPass(ac::cc::RegionPass());
                    });
            }};
}
