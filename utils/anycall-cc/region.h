// anycall-cc's plugin for clang turns each marked function into an AnyCall, in these stages:
//
//     check.cpp     refuses what the later stages cannot take, at its source line
//     flatten.cpp   inlines the function, its helpers and libc into one body, and optimises that
//     lower.cpp     moves its variables into the window, and leaves only what eBPF can compute
//     steps.cpp     cuts it into steps that have no loop, no call and few paths
//     bytecode.cpp  masks every access to memory, and compiles the steps with bpf/region.bpf.c
//     stub.cpp      makes the function offer each call to libanycall/region.c first
//
// The verifier cannot refuse the result. The only pointer that a step has is the window's, all else
// is a number, and verifier_cost.cpp counts the work of a verifier that prunes no path at all.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace ac::cc {

// Becomes a compile error.
struct Refusal {
    llvm::DebugLoc place;  // if empty, the marked function's own
    std::string reason;
};

// Known to libc/request.h.
inline constexpr char window_name[] = "ac_region_window";
inline constexpr char request_name[] = "ac_region_request";
inline constexpr char may_write_name[] = "ac_region_may_write";

// On a load or a store that is known to stay in the window.
inline constexpr char in_window_tag[] = "anycall.in_window";

// Hands out the window's bytes.
class Frame {
  public:
    uint64_t add(uint64_t size, llvm::Align alignment);
    uint64_t size() const { return size_; }

  private:
    uint64_t size_ = 0;
};

struct Region {
    llvm::Function* marked;
    // The result, and then the parameters. The frame starts with them.
    llvm::StructType* arguments;
    // Has no parameters and no result. It lies in the marked function's module until it is lowered.
    llvm::Function* body = nullptr;
    // Addresses that only the running program knows. They follow the arguments. Each is a global,
    // or a function of libc that gives the address of a table.
    struct Capture {
        llvm::GlobalValue* global;
        bool is_called;
    };
    std::vector<Capture> captures;
    uint64_t captures_offset = 0;  // from the arguments
    bool may_write = false;
    Frame frame;
};

inline llvm::Constant* window_at(llvm::Module& module, uint64_t offset) {
    llvm::IRBuilder<> builder(module.getContext());
    return llvm::ConstantExpr::getGetElementPtr(
        builder.getInt8Ty(), module.getOrInsertGlobal(window_name, builder.getInt8Ty()),
        builder.getInt64(offset));
}

// Empty unless INSTRUCTION calls a function by name.
inline llvm::StringRef callee_name(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && llvm::isa<llvm::GlobalValue>(call->getCalledOperand())
               ? call->getCalledOperand()->getName()
               : "";
}

// A list that stays as it is while the function changes.
template <typename Kind = llvm::Instruction>
std::vector<Kind*> all(llvm::Function& function) {
    std::vector<Kind*> found;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* one = llvm::dyn_cast<Kind>(&instruction)) found.push_back(one);
    }
    return found;
}

inline void replace(llvm::Instruction* old, llvm::Value* value) {
    old->replaceAllUsesWith(value);
    old->eraseFromParent();
}

}  // namespace ac::cc
