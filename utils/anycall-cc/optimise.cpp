#include "utils/anycall-cc/optimise.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace ac::cc {
namespace {

constexpr size_t max_unrolled_size = 128;
constexpr size_t max_unrolled_turns = 8;

struct Analyses {
    Analyses() {
        builder.registerModuleAnalyses(of_modules);
        builder.registerCGSCCAnalyses(of_cycles);
        builder.registerFunctionAnalyses(of_functions);
        builder.registerLoopAnalyses(of_loops);
        builder.crossRegisterProxies(of_loops, of_functions, of_cycles, of_modules);
    }

    llvm::PassBuilder builder;
    llvm::LoopAnalysisManager of_loops;
    llvm::FunctionAnalysisManager of_functions;
    llvm::CGSCCAnalysisManager of_cycles;
    llvm::ModuleAnalysisManager of_modules;
};

unsigned turns_to_unroll(const llvm::Loop& loop) {
    if (!loop.isInnermost()) return 1;
    size_t size = 0;
    for (const llvm::BasicBlock* block : loop.blocks()) {
        for (const llvm::Instruction& instruction : *block) {
            if (callee_name(instruction) == request_name) return 1;
            size++;
        }
    }
    return static_cast<unsigned>(std::min(max_unrolled_turns, max_unrolled_size / size));
}

}  // namespace

void run_passes(llvm::Function& function, llvm::StringRef pipeline) {
    Analyses analyses;
    llvm::FunctionPassManager passes;
    llvm::handleAllErrors(analyses.builder.parsePassPipeline(passes, pipeline));
    passes.run(function, analyses.of_functions);
}

void unroll_inner_loops(llvm::Function& function) {
    run_passes(function, "loop-simplify,lcssa");
    Analyses analyses;
    llvm::FunctionAnalysisManager& of = analyses.of_functions;
    llvm::LoopInfo& loops = of.getResult<llvm::LoopAnalysis>(function);
    std::vector<std::pair<llvm::Loop*, unsigned>> chosen;
    for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
        if (const unsigned turns = turns_to_unroll(*loop); turns > 1)
            chosen.emplace_back(loop, turns);
    }
    for (const auto& [loop, turns] : chosen) {
        llvm::UnrollLoop(loop, {.Count = turns, .Force = true}, &loops,
                         &of.getResult<llvm::ScalarEvolutionAnalysis>(function),
                         &of.getResult<llvm::DominatorTreeAnalysis>(function),
                         &of.getResult<llvm::AssumptionAnalysis>(function),
                         &of.getResult<llvm::TargetIRAnalysis>(function), nullptr, true);
    }
}

}  // namespace ac::cc
