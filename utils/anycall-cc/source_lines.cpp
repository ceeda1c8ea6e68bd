#include "utils/anycall-cc/source_lines.h"

#include <llvm/IR/DIBuilder.h>

namespace ac::cc {

void describe_steps(llvm::Module& steps, const llvm::Function& marked, uint64_t window_size) {
    llvm::DIBuilder builder(steps);
    const llvm::DISubprogram* source = marked.getSubprogram();
    llvm::DIFile* file = source != nullptr
                             ? source->getFile()
                             : builder.createFile(marked.getParent()->getSourceFileName(), "");
    const unsigned line = source != nullptr ? source->getLine() : 1;
    builder.createCompileUnit(llvm::dwarf::DW_LANG_C11, file, "anycall-cc", true, "", 0);

    llvm::DIType* window =
        builder.createStructType(file, "ac_window", file, line, 8 * window_size, 0,
                                 llvm::DINode::FlagZero, nullptr, builder.getOrCreateArray({}));
    llvm::DIType* parameter = builder.createPointerType(window, 64);
    llvm::DISubroutineType* type = builder.createSubroutineType(builder.getOrCreateTypeArray(
        {builder.createBasicType("long", 64, llvm::dwarf::DW_ATE_signed), parameter}));

    for (llvm::Function& function : steps) {
        if (function.isDeclaration()) continue;
        llvm::DISubprogram* scope = builder.createFunction(
            file, function.getName(), "", file, line, type, line, llvm::DINode::FlagPrototyped,
            llvm::DISubprogram::toSPFlags(function.hasLocalLinkage(), true, true));
        builder.createParameterVariable(scope, "window", 1, file, line, parameter, true);
        function.setSubprogram(scope);
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            const llvm::DILocation* place = instruction.getDebugLoc();
            instruction.setDebugLoc(
                place == nullptr || place->getLine() == 0
                    ? llvm::DILocation::get(steps.getContext(), line, 0, scope)
                    : llvm::DILocation::get(
                          steps.getContext(), place->getLine(), place->getColumn(),
                          builder.createLexicalBlockFile(scope, place->getFile())));
        }
    }
    builder.finalize();
    steps.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

}  // namespace ac::cc
