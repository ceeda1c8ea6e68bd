#include "utils/anycall-cc/check.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

#include "bpf/region.h"

namespace ac::cc {
namespace {

// Counted before any optimisation. Inlining can double the size with each level of helpers.
constexpr uint64_t max_inlined_instructions = 100'000;

[[noreturn]] void refuse(const llvm::Instruction& instruction, const llvm::Twine& what) {
    // A local variable has no line of its own, but its uses have.
    llvm::DebugLoc place = instruction.getDebugLoc();
    for (const llvm::User* user : instruction.users()) {
        if (!place) place = llvm::cast<llvm::Instruction>(user)->getDebugLoc();
    }
    throw Refusal{place, ("a region cannot " + what).str()};
}

bool is_wide(const llvm::Type* type) {
    return type->isIntegerTy() && type->getIntegerBitWidth() > 64;
}

// A float may be copied, as a field of a structure is.
bool only_copies(const llvm::Instruction& instruction) {
    using namespace llvm;
    return isa<LoadInst, StoreInst, PHINode, SelectInst, BitCastInst, FreezeInst, ReturnInst,
               ExtractValueInst, InsertValueInst>(instruction) ||
           (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction));
}

// eBPF has no library for the rest.
bool takes_wide_integers(const llvm::Instruction& instruction) {
    if (instruction.isShift()) return llvm::isa<llvm::Constant>(instruction.getOperand(1));
    if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&instruction)) {
        return checked->getBinaryOp() != llvm::Instruction::Mul;
    }
    return !instruction.isIntDivRem() && instruction.getOpcode() != llvm::Instruction::Mul &&
           !llvm::isa<llvm::IntrinsicInst>(instruction);
}

void check_type(const llvm::Instruction& instruction, const llvm::Type* type) {
    if (type->isFPOrFPVectorTy() &&
        (!only_copies(instruction) || !(type->isFloatTy() || type->isDoubleTy()))) {
        refuse(instruction, "use floating point");
    }
    if (type->isVectorTy()) refuse(instruction, "use vectors");
    if (is_wide(type) &&
        (type->getIntegerBitWidth() > 8 * AC_MAX_ACCESS || !takes_wide_integers(instruction))) {
        refuse(instruction, "compute this with numbers of more than 64 bits");
    }
    if (type->isPointerTy() && type->getPointerAddressSpace() != 0) {
        refuse(instruction, "use another address space");
    }
}

class SourceChecker {
  public:
    explicit SourceChecker(const Libc& libc) : libc_(libc) {}

    // Returns the function's size, with all that it calls.
    uint64_t check(llvm::Function& function) {
        sizes_[&function] = std::nullopt;
        uint64_t size = 0;
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            check_operation(instruction);
            const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            size += call != nullptr ? check_call(*call) : 1;
            if (size > max_inlined_instructions) {
                refuse(instruction, "be this large, with each call of a helper counted; split it");
            }
        }
        sizes_[&function] = size;
        return size;
    }

  private:
    uint64_t check_call(const llvm::CallInst& call) {
        if (call.isInlineAsm()) refuse(call, "contain assembly");
        auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
        if (callee == nullptr) refuse(call, "call through a function pointer");
        if (callee->isIntrinsic() || Libc::gives_table(callee->getName())) return 1;
        if (const llvm::Function* version = libc_.version_of(*callee)) {
            return version->getInstructionCount();
        }

        const std::string name = "call '" + callee->getName().str() + "'";
        if (callee->isDeclaration()) {
            refuse(call, name + ": it is not defined in this file, and is not among the " +
                             "functions of libc that run in the kernel");
        }
        if (callee->isInterposable()) refuse(call, name + ", because it is weak");
        if (callee->isVarArg()) refuse(call, name + ", because its arguments vary in number");
        if (call.getCalledFunction() == nullptr) refuse(call, name + " without its prototype");
        const auto known = sizes_.find(callee);
        if (known == sizes_.end()) return check(*callee);
        if (!known->second) refuse(call, name + " here, because that is recursion; use a loop");
        return *known->second;
    }

    const Libc& libc_;
    // Empty while the function is being checked.
    std::map<const llvm::Function*, std::optional<uint64_t>> sizes_;
};

bool takes_stream(llvm::StringRef name) {
    return llvm::is_contained({"readdir", "readdir64", "rewinddir", "dirfd", "closedir"}, name);
}

}  // namespace

void check_operation(const llvm::Instruction& instruction) {
    using namespace llvm;
    if (instruction.isAtomic()) refuse(instruction, "use atomic operations");
    if (isa<IndirectBrInst, CallBrInst>(instruction)) refuse(instruction, "use a computed goto");
    if (isa<InvokeInst>(instruction)) refuse(instruction, "handle exceptions");
    if (isa<VAArgInst, VAStartInst>(instruction)) refuse(instruction, "use variable arguments");
    const auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && !local->isStaticAlloca()) {
        refuse(instruction, "use alloca or an array of variable length");
    }
    check_type(instruction, instruction.getType());
    for (const Value* operand : instruction.operand_values()) {
        check_type(instruction, operand->getType());
    }
}

void check_source(llvm::Function& marked, const Libc& libc) {
    if (marked.isVarArg()) throw Refusal{{}, "a region cannot take variable arguments"};
    SourceChecker(libc).check(marked);
}

void check_streams(llvm::Function& body) {
    const llvm::DominatorTree tree(body);
    for (const llvm::CallInst* call : all<llvm::CallInst>(body)) {
        const bool opens = Libc::opens_stream(callee_name(*call));
        if (!opens && !takes_stream(callee_name(*call))) continue;

        // From an open, forwards to its uses. From a use, backwards to its opens.
        llvm::SmallSetVector<const llvm::Value*, 8> values;
        values.insert(opens ? call : call->getArgOperand(0));
        bool is_local = true;
        for (size_t index = 0; index < values.size(); index++) {
            const llvm::Value* value = values[index];
            if (opens) {
                for (const llvm::User* user : value->users()) {
                    const auto& use = *llvm::cast<llvm::Instruction>(user);
                    // A value that is there before the open would be the stream of an earlier turn.
                    if (llvm::isa<llvm::PHINode>(use) && !tree.dominates(&use, call)) {
                        values.insert(&use);
                    } else if (!llvm::isa<llvm::ICmpInst>(use) && !takes_stream(callee_name(use))) {
                        is_local = false;
                    }
                }
            } else if (const auto* merge = llvm::dyn_cast<llvm::PHINode>(value)) {
                for (const llvm::Value* one : merge->incoming_values()) values.insert(one);
            } else if (!llvm::isa<llvm::ConstantData>(value)) {
                const auto* source = llvm::dyn_cast<llvm::Instruction>(value);
                is_local =
                    is_local && source != nullptr && Libc::opens_stream(callee_name(*source));
            }
        }
        if (!is_local) {
            refuse(*call,
                   "share or store a DIR; open it, read it and close it in the region, in a "
                   "plain local variable");
        }
    }
}

}  // namespace ac::cc
