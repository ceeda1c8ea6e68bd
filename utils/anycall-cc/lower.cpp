#include "utils/anycall-cc/lower.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "bpf/region.h"
#include "utils/anycall-cc/arithmetic.h"
#include "utils/anycall-cc/check.h"

namespace ac::cc {
namespace {

constexpr uint64_t max_frame_size = 16 << 20;
constexpr uint64_t min_page_size = 4096;

// Leaves only requests, captured addresses, and operations on numbers.
void settle_calls(Region& region) {
    namespace id = llvm::Intrinsic;
    for (llvm::CallInst* call : all<llvm::CallInst>(*region.body)) {
        const llvm::StringRef name = callee_name(*call);
        if (name == request_name || Libc::gives_table(name)) continue;
        region.may_write = region.may_write || name == may_write_name;
        const id::ID kind = call->getIntrinsicID();
        if (name == may_write_name || llvm::isAssumeLikeIntrinsic(call) || kind == id::prefetch) {
            const bool has_value = !call->use_empty();
            replace(call,
                    has_value ? call->getArgOperand(0) : llvm::PoisonValue::get(call->getType()));
        } else if (kind == id::trap || kind == id::ubsantrap) {
            call->eraseFromParent();  // `unreachable` follows, which aborts
        } else if (kind == id::threadlocal_address) {
            replace(call, call->getArgOperand(0));
        } else if (kind == id::not_intrinsic || !llvm::isSafeToSpeculativelyExecute(call) ||
                   !call->doesNotAccessMemory()) {
            throw Refusal{call->getDebugLoc(), "a region cannot use '" + name.str() + "'"};
        }
    }
}

void collect_globals(llvm::Value* value, llvm::SetVector<llvm::GlobalValue*>& globals) {
    if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(value)) {
        if (global->getName() != window_name) globals.insert(global);
    } else if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
        for (llvm::Value* part : constant->operand_values()) collect_globals(part, globals);
    }
}

// Globals stay where they are, so that the rest of the program sees every change.
void capture_addresses(Region& region) {
    llvm::Function& body = *region.body;
    llvm::IRBuilder<> builder(body.getContext());
    const auto capture = [&](llvm::GlobalValue* global, bool is_called) {
        region.captures.push_back({global, is_called});
        builder.SetInsertPoint(body.front().begin());
        const uint64_t offset = region.frame.add(sizeof(__u64), llvm::Align(8));
        return builder.CreateLoad(builder.getPtrTy(), window_at(*body.getParent(), offset));
    };

    llvm::SetVector<llvm::GlobalValue*> globals;
    for (llvm::Instruction* instruction : all(body)) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
        if (Libc::gives_table(callee_name(*instruction))) {
            replace(call, capture(llvm::cast<llvm::GlobalValue>(call->getCalledOperand()), true));
            continue;
        }
        for (llvm::Value* operand : call != nullptr ? call->args() : instruction->operands()) {
            if (llvm::isa<llvm::BlockAddress>(operand)) {
                throw Refusal{instruction->getDebugLoc(), "a region cannot take a label's address"};
            }
            collect_globals(operand, globals);
        }
    }
    for (llvm::GlobalValue* global : globals) {
        const std::vector<llvm::Use*> uses = expose_uses(*global, body);
        llvm::Value* address = capture(global, false);
        for (llvm::Use* use : uses) use->set(address);
    }
}

void place_locals(Region& region) {
    for (llvm::AllocaInst* local : all<llvm::AllocaInst>(*region.body)) {
        if (local->getAlign() > min_page_size) {
            throw Refusal{{}, "a region cannot align a variable to more than 4096 bytes"};
        }
        const uint64_t size = *local->getAllocationSize(local->getDataLayout());
        replace(local, window_at(*local->getModule(), region.frame.add(size, local->getAlign())));
    }
}

void tag_window_accesses(llvm::Function& body) {
    for (llvm::Instruction* instruction : all(body)) {
        // The rest speaks of loops and scopes that will be gone.
        instruction->dropUnknownNonDebugMetadata();
        const llvm::Value* address = llvm::getLoadStorePointerOperand(instruction);
        if (address == nullptr) continue;
        llvm::SmallVector<const llvm::Value*> objects;
        llvm::getUnderlyingObjects(address, objects, nullptr, 0);
        if (llvm::all_of(objects, [](auto* object) { return object->getName() == window_name; })) {
            instruction->setMetadata(in_window_tag, llvm::MDNode::get(body.getContext(), {}));
        }
    }
}

// eBPF may lay a structure out differently. In this order, constant offsets fold into one.
void count_offsets_in_bytes(llvm::Function& body) {
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body)) {
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
            auto* field = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
            if (field == nullptr) continue;
            llvm::IRBuilder<> builder(field);
            llvm::Value* offset = llvm::emitGEPOffset(&builder, body.getDataLayout(), field, true);
            replace(field, builder.CreatePtrAdd(field->getPointerOperand(), offset));
        }
    }
}

// The verifier refuses a register that has not been written.
llvm::Constant* defined(llvm::Constant* constant) {
    if (llvm::isa<llvm::UndefValue>(constant))
        return llvm::Constant::getNullValue(constant->getType());
    if (!llvm::isa<llvm::ConstantAggregate>(constant)) return constant;
    std::vector<llvm::Constant*> parts;
    for (llvm::Value* part : constant->operand_values()) {
        parts.push_back(defined(llvm::cast<llvm::Constant>(part)));
    }
    if (auto* array = llvm::dyn_cast<llvm::ArrayType>(constant->getType())) {
        return llvm::ConstantArray::get(array, parts);
    }
    return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(constant->getType()), parts);
}

void define_all_values(llvm::Function& body) {
    for (llvm::Instruction* instruction : all(body)) {
        for (llvm::Use& operand : instruction->operands()) {
            if (auto* constant = llvm::dyn_cast<llvm::Constant>(operand))
                operand = defined(constant);
        }
    }
}

std::unique_ptr<llvm::Module> move_out(Region& region) {
    llvm::Function* body = region.body;
    auto module = std::make_unique<llvm::Module>("region", body->getContext());
    module->setDataLayout(body->getDataLayout());
    module->setTargetTriple(body->getParent()->getTargetTriple());
    body->removeFromParent();
    module->getFunctionList().push_back(body);

    llvm::ValueToValueMapTy map;
    const llvm::Module& host = *region.marked->getParent();
    map[host.getNamedValue(window_name)] = window_at(*module, 0);
    for (const llvm::CallInst* call : all<llvm::CallInst>(*body)) {
        map[call->getCalledOperand()] =
            module->getOrInsertFunction(callee_name(*call), call->getFunctionType()).getCallee();
    }
    llvm::RemapFunction(*body, map, llvm::RF_IgnoreMissingLocals | llvm::RF_NoModuleLevelChanges);
    return module;
}

}  // namespace

uint64_t Frame::add(uint64_t size, llvm::Align alignment) {
    const uint64_t offset = llvm::alignTo(size_, alignment);
    if (size > max_frame_size || offset + size > max_frame_size) {
        throw Refusal{{}, "a region cannot have more than 16 MiB of local variables"};
    }
    size_ = offset + size;
    return offset;
}

std::vector<llvm::Use*> expose_uses(llvm::GlobalValue& global, llvm::Function& function) {
    llvm::convertUsersOfConstantsToInstructions({&global}, &function);
    std::vector<llvm::Use*> uses;
    for (llvm::Use& use : global.uses()) {
        const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
        if (user != nullptr && user->getFunction() == &function) uses.push_back(&use);
    }
    return uses;
}

std::unique_ptr<llvm::Module> lower(Region& region) {
    llvm::Function& body = *region.body;
    for (const llvm::Instruction* instruction : all(body)) check_operation(*instruction);
    settle_calls(region);
    // So that whatever a phi needs can be computed on its own edge.
    llvm::SplitAllCriticalEdges(body);

    region.captures_offset =
        llvm::alignTo(body.getDataLayout().getTypeAllocSize(region.arguments), 8);
    region.frame.add(AC_REGION_FRAME + region.captures_offset, llvm::Align(1));
    capture_addresses(region);
    place_locals(region);
    tag_window_accesses(body);
    count_offsets_in_bytes(body);
    lower_arithmetic(body);
    define_all_values(body);
    return move_out(region);
}

}  // namespace ac::cc
