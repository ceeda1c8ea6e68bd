#include "utils/anycall-cc/libc.h"

#include <llvm/Linker/Linker.h>

#include "utils/anycall-cc/home.h"

namespace ac::cc {

Libc::Libc(llvm::Module& module) : module_(module) {
    auto libc = compile_source(module.getContext(),
                               {"--target=" + module.getTargetTriple(), "-D_GNU_SOURCE", "-fPIC",
                                "-U_FORTIFY_SOURCE", "-O1", "-Xclang", "-disable-llvm-passes",
                                "-fno-builtin", "-fno-strict-aliasing", home_path("libc/libc.c")});
    while (!libc->named_metadata_empty()) libc->eraseNamedMetadata(&*libc->named_metadata_begin());

    llvm::SmallPtrSet<llvm::GlobalObject*, 32> users;
    for (llvm::GlobalObject& object : module.global_objects()) {
        if (!object.isDeclaration()) users.insert(&object);
    }
    llvm::Linker::linkModules(module, std::move(libc));
    for (llvm::GlobalObject& object : module.global_objects()) {
        if (!object.isDeclaration() && !users.contains(&object)) added_.push_back(&object);
    }
}

Libc::~Libc() {
    for (llvm::GlobalObject* object : added_) {
        if (auto* function = llvm::dyn_cast<llvm::Function>(object)) function->deleteBody();
    }
    for (llvm::GlobalObject* object : added_) {
        object->removeDeadConstantUsers();
        if (object->use_empty()) object->eraseFromParent();
    }
}

llvm::Function* Libc::named(llvm::StringRef name) const {
    return module_.getFunction(("ac_libc_" + name).str());
}

llvm::Function* Libc::version_of(const llvm::Function& callee) const {
    if (!callee.isDeclarationForLinker()) return nullptr;
    std::string name = callee.getName().str();
    if (llvm::Function* exact = named(name)) return exact;
    const size_t large = name.rfind("64");
    return large == std::string::npos ? nullptr : named(name.erase(large, 2));
}

llvm::Type* Libc::stream_type() const {
    return module_.getNamedGlobal("ac_libc_stream")->getValueType();
}

}  // namespace ac::cc
