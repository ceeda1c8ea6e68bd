#include "utils/anycall-cc/accesses.h"

#include <llvm/IR/InlineAsm.h>

#include "bpf/region.h"
#include "utils/anycall-cc/steps.h"

namespace ac::cc {
namespace {

class Confiner {
  public:
    Confiner(llvm::Function& function, uint64_t size)
        : function_(function),
          window_(function.getArg(0)),
          size_(size),
          builder_(function.getContext()) {}

    uint64_t confine() {
        for (llvm::Instruction* instruction : all(function_)) {
            if (auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction)) confine(load);
            if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) confine(store);
        }
        // What remains of the window is its address as a value, which is the caller's.
        replace_window(function_, [&](llvm::IRBuilder<>& builder) {
            return builder.CreateIntToPtr(callers_address(builder), builder.getPtrTy());
        });
        return calls_;
    }

  private:
    // Volatile, or the back end might merge accesses. The claimed alignment keeps it from splitting
    // them into bytes: x86-64 and arm64 need none.
    template <typename Access>
    void confine(Access* access) {
        builder_.SetInsertPoint(access);
        access->setOperand(Access::getPointerOperandIndex(), place_of(access));
        access->setVolatile(true);
        access->setAlignment(llvm::Align(8));
    }

    llvm::Value* place_of(llvm::Instruction* access) {
        const llvm::DataLayout& layout = function_.getDataLayout();
        const uint64_t size = layout.getTypeStoreSize(llvm::getLoadStoreType(access));
        if (size > AC_MAX_ACCESS) throw Refusal{access->getDebugLoc(), "this value is too large"};

        llvm::Value* pointer = llvm::getLoadStorePointerOperand(access);
        llvm::APInt constant(64, 0);
        if (pointer->stripAndAccumulateConstantOffsets(layout, constant, true)->getName() ==
                window_name &&
            constant.ult(size_)) {
            return builder_.CreatePtrAdd(window_, builder_.getInt(constant));
        }
        llvm::Value* address = builder_.CreatePtrToInt(pointer, builder_.getInt64Ty());
        if (access->hasMetadata(in_window_tag)) {
            return masked(builder_.CreateSub(address, callers_address(builder_)));
        }

        const std::vector<llvm::Value*> arguments = {window_, address, builder_.getInt64(size)};
        if (llvm::isa<llvm::LoadInst>(access)) {
            calls_ |= 1ULL << ANYCALL_NR_copy_from_caller;
            return masked(call(access->isVolatile() ? "ac_region_load_volatile" : "ac_region_load",
                               arguments));
        }
        calls_ |= 1ULL << ANYCALL_NR_copy_to_caller;
        if (access->isVolatile()) {
            call("ac_region_sync", {window_});
            const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
            builder_.SetInsertPoint(access->getNextNode());
            call("ac_region_sync", {window_});
        }
        return masked(call("ac_region_store", arguments));
    }

    llvm::Value* callers_address(llvm::IRBuilder<>& builder) const {
        static_assert(offsetof(ac_region_head, address) == 0);
        return builder.CreateLoad(builder.getInt64Ty(), window_, true);
    }

    llvm::Value* call(const char* name, const std::vector<llvm::Value*>& arguments) {
        std::vector<llvm::Type*> types;
        types.reserve(arguments.size());
        for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
        auto* type = llvm::FunctionType::get(builder_.getInt64Ty(), types, false);
        return builder_.CreateCall(function_.getParent()->getOrInsertFunction(name, type),
                                   arguments);
    }

    // In assembly, or the back end would drop a mask that it, unlike the verifier, knows to be
    // idle.
    llvm::Value* masked(llvm::Value* offset) {
        auto* type = llvm::FunctionType::get(builder_.getPtrTy(),
                                             {offset->getType(), builder_.getPtrTy()}, false);
        const std::string code = "$0 &= " + std::to_string(size_ - 1) + "\n$0 += $2";
        return builder_.CreateCall(llvm::InlineAsm::get(type, code, "=&r,0,r", true),
                                   {offset, window_});
    }

    llvm::Function& function_;
    llvm::Value* window_;
    const uint64_t size_;
    llvm::IRBuilder<> builder_;
    uint64_t calls_ = 0;
};

}  // namespace

uint64_t confine_accesses(llvm::Module& steps, uint64_t size) {
    uint64_t calls = 0;
    for (llvm::Function& function : steps) {
        if (!function.isDeclaration()) calls |= Confiner(function, size).confine();
    }
    return calls;
}

}  // namespace ac::cc
