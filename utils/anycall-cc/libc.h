// The regions' libc, whose source is in libc/. It is part of the user's module while this lives.
#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

class Libc {
  public:
    explicit Libc(llvm::Module& module);
    ~Libc();
    Libc(const Libc&) = delete;
    Libc& operator=(const Libc&) = delete;

    llvm::Function* named(llvm::StringRef name) const;
    // What stands in for CALLEE, or null. A function that the user defines stands for itself.
    llvm::Function* version_of(const llvm::Function& callee) const;
    // The type of what opendir returns.
    llvm::Type* stream_type() const;

    // Whether it is one of the functions behind <ctype.h>, which give the address of a table.
    static bool gives_table(llvm::StringRef name) {
        return name.starts_with("__ctype_") && name.ends_with("_loc");
    }

    // These take the stream as a first argument of their own.
    static bool opens_stream(llvm::StringRef name) {
        return name == "opendir" || name == "fdopendir";
    }

  private:
    llvm::Module& module_;
    std::vector<llvm::GlobalObject*> added_;
};

}  // namespace ac::cc
