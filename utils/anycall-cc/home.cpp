#include "utils/anycall-cc/home.h"

#include <dlfcn.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>

namespace ac::cc {

std::string home_path(llvm::StringRef name) {
    Dl_info plugin{};
    dladdr(reinterpret_cast<void*>(&home_path), &plugin);
    return (llvm::sys::path::parent_path(plugin.dli_fname) + "/" + name).str();
}

std::unique_ptr<llvm::Module> compile_source(llvm::LLVMContext& context,
                                             const std::vector<std::string>& arguments) {
    llvm::SmallString<128> output;
    if (const auto error = llvm::sys::fs::createTemporaryFile("anycall-cc", "bc", output)) {
        throw Refusal{{}, "cannot create a temporary file: " + error.message()};
    }
    const llvm::FileRemover remover(output);

    const std::string clang = llvm::sys::fs::getMainExecutable("", nullptr);
    const std::string kit = home_path("kit");
    std::vector<llvm::StringRef> words = {
        clang, "-std=gnu17", "-fno-stack-protector", "-I", kit, "-c", "-emit-llvm", "-o", output};
    words.insert(words.end(), arguments.begin(), arguments.end());
    llvm::SMDiagnostic error;
    auto module = llvm::sys::ExecuteAndWait(clang, words) == 0
                      ? llvm::parseIRFile(output, error, context)
                      : nullptr;
    if (!module) throw Refusal{{}, "anycall-cc cannot compile its own " + arguments.back()};
    return module;
}

}  // namespace ac::cc
