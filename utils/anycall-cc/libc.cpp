#include "utils/anycall-cc/libc.h"

#include <llvm/Linker/Linker.h>

#include "utils/anycall-cc/home.h"

namespace ac::cc {

namespace {

// What glibc's headers call under _FILE_OFFSET_BITS=64.
constexpr llvm::StringLiteral large_file_names[] = {
    "__open64_2", "__openat64_2", "__pread64_chk", "creat64",    "fcntl64", "fstat64",
    "fstatat64",  "ftruncate64",  "lseek64",       "lstat64",    "open64",  "openat64",
    "pread64",    "pwrite64",     "readdir64",     "sendfile64", "stat64"};

// A program may have a `link` or a `send` of its own, in another file.
bool have_one_shape(const llvm::Function& declared, const llvm::Function& version) {
    const auto parameters = version.getFunctionType()->params().drop_front(
        Libc::opens_stream(declared.getName()) ? 1 : 0);
    return declared.getReturnType() == version.getReturnType() &&
           declared.getFunctionType()->params() ==
               parameters.drop_back(declared.isVarArg() && !parameters.empty() ? 1 : 0);
}

}  // namespace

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
    if (llvm::is_contained(large_file_names, name)) name.erase(name.rfind("64"), 2);
    llvm::Function* version = named(name);
    return version != nullptr && have_one_shape(callee, *version) ? version : nullptr;
}

llvm::Type* Libc::stream_type() const {
    return module_.getNamedGlobal("ac_libc_stream")->getValueType();
}

}  // namespace ac::cc
