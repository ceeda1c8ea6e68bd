#include "utils/anycall-cc/flatten.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "bpf/region.h"
#include "utils/anycall-cc/check.h"
#include "utils/anycall-cc/optimise.h"

namespace ac::cc {
namespace {

// Longer copies become loops.
constexpr uint64_t max_unrolled_copy = 64;

// The body starts as a call of the marked function, with the arguments in the window.
void start_body(Region& region) {
    llvm::Function& marked = *region.marked;
    llvm::Module& module = *marked.getParent();
    llvm::IRBuilder<> builder(module.getContext());
    region.body = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                         llvm::Function::ExternalLinkage, "ac_region_body", module);
    // Or the optimiser would bring calls of libc back.
    region.body->addFnAttr("no-builtins");
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", region.body));

    const llvm::StructLayout* layout = module.getDataLayout().getStructLayout(region.arguments);
    const auto field = [&](unsigned index) {
        return window_at(module, AC_REGION_FRAME + layout->getElementOffset(index));
    };
    std::vector<llvm::Value*> arguments;
    for (const llvm::Argument& parameter : marked.args()) {
        arguments.push_back(
            builder.CreateLoad(parameter.getType(), field(parameter.getArgNo() + 1)));
    }
    llvm::CallInst* call = builder.CreateCall(&marked, arguments);
    call->setAttributes(marked.getAttributes().removeFnAttributes(module.getContext()));
    if (!call->getType()->isVoidTy()) builder.CreateStore(call, field(0));
    builder.CreateRetVoid();
}

void inline_all(llvm::Function& body, llvm::function_ref<bool(const llvm::Function&)> wanted) {
    std::vector<llvm::CallBase*> calls = all<llvm::CallBase>(body);
    while (!calls.empty()) {
        llvm::CallBase* call = calls.back();
        calls.pop_back();
        const llvm::Function* callee = call->getCalledFunction();
        if (callee == nullptr || callee->isDeclaration() || !wanted(*callee)) continue;
        llvm::InlineFunctionInfo info;
        const llvm::InlineResult result = llvm::InlineFunction(*call, info, false, nullptr, false);
        if (!result.isSuccess()) throw Refusal{call->getDebugLoc(), result.getFailureReason()};
        calls.insert(calls.end(), info.InlinedCallSites.begin(), info.InlinedCallSites.end());
    }
}

llvm::Value* coerce(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type) {
    if (value->getType() == type) return value;
    if (!value->getType()->isIntOrPtrTy() || !type->isIntOrPtrTy()) {
        throw Refusal{builder.getCurrentDebugLocation(),
                      "this call does not match libc's function"};
    }
    if (value->getType()->isPointerTy())
        value = builder.CreatePtrToInt(value, builder.getInt64Ty());
    return type->isPointerTy() ? builder.CreateIntToPtr(value, type)
                               : builder.CreateZExtOrTrunc(value, type);
}

void redirect(llvm::CallInst* call, llvm::Function* to, std::vector<llvm::Value*> arguments) {
    llvm::IRBuilder<> builder(call);
    arguments.resize(to->arg_size(), builder.getInt64(0));
    for (const llvm::Argument& parameter : to->args()) {
        llvm::Value*& argument = arguments[parameter.getArgNo()];
        argument = coerce(builder, argument, parameter.getType());
    }
    llvm::Value* result = builder.CreateCall(to, arguments);
    if (!call->use_empty()) call->replaceAllUsesWith(coerce(builder, result, call->getType()));
    call->eraseFromParent();
}

void redirect_libc(llvm::Function& body, const Libc& libc) {
    for (llvm::CallInst* call : all<llvm::CallInst>(body)) {
        const auto& callee = *llvm::cast<llvm::Function>(call->getCalledOperand());
        llvm::Function* version = libc.version_of(callee);
        if (version == nullptr) continue;
        std::vector<llvm::Value*> arguments(call->arg_begin(), call->arg_end());
        if (Libc::opens_stream(callee.getName())) {
            llvm::IRBuilder<> entry(&body.front().front());
            arguments.insert(arguments.begin(), entry.CreateAlloca(libc.stream_type()));
        }
        redirect(call, version, arguments);
    }
}

// All the loads come first, since the two places may overlap.
void unroll_copy(llvm::MemIntrinsic* copy, uint64_t size) {
    llvm::IRBuilder<> builder(copy);
    const auto at = [&](llvm::Value* start, uint64_t offset) {
        return builder.CreatePtrAdd(start, builder.getInt64(offset));
    };
    std::vector<std::pair<uint64_t, llvm::Value*>> pieces;
    for (uint64_t offset = 0; offset < size;) {
        const unsigned bits =
            8 * llvm::bit_floor(std::min(8U, static_cast<unsigned>(size - offset)));
        llvm::Type* type = builder.getIntNTy(bits);
        llvm::Value* source = copy->getArgOperand(1);
        pieces.emplace_back(
            offset, llvm::isa<llvm::MemSetInst>(copy)
                        ? builder.CreateMul(builder.CreateZExt(source, type),
                                            builder.getInt(llvm::APInt::getSplat(bits, {8, 1})))
                        : builder.CreateAlignedLoad(type, at(source, offset), llvm::Align(1),
                                                    copy->isVolatile()));
        offset += bits / 8;
    }
    for (const auto& [offset, value] : pieces) {
        builder.CreateAlignedStore(value, at(copy->getRawDest(), offset), llvm::Align(1),
                                   copy->isVolatile());
    }
    copy->eraseFromParent();
}

void expand_copies(llvm::Function& body, const Libc& libc) {
    for (llvm::MemIntrinsic* copy : all<llvm::MemIntrinsic>(body)) {
        const auto* size = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
        if (size != nullptr && size->getZExtValue() <= max_unrolled_copy) {
            unroll_copy(copy, size->getZExtValue());
            continue;
        }
        const char* name = llvm::isa<llvm::MemSetInst>(copy)    ? "memset"
                           : llvm::isa<llvm::MemMoveInst>(copy) ? "memmove"
                                                                : "memcpy";
        redirect(copy, libc.named(name), {copy->arg_begin(), copy->arg_end()});
    }
}

void inline_libc(llvm::Function& body) {
    inline_all(body, [](const llvm::Function&) { return true; });
    for (llvm::Instruction* instruction : all(body)) {
        instruction->dropDbgRecords();
        // Two requests that were merged would no longer be constants.
        if (callee_name(*instruction) == request_name) {
            llvm::cast<llvm::CallInst>(instruction)->setCannotMerge();
        }
    }
}

}  // namespace

void flatten(Region& region, const Libc& libc) {
    start_body(region);
    llvm::Function& body = *region.body;
    inline_all(body, [&](const llvm::Function& callee) { return !libc.version_of(callee); });
    run_passes(body, "lower-expect,sroa,instsimplify,adce");
    check_streams(body);

    redirect_libc(body, libc);
    inline_libc(body);
    run_passes(body,
               "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"
               "lower-constant-intrinsics,sccp,simplifycfg");
    expand_copies(body, libc);
    inline_libc(body);
    run_passes(body,
               "sroa,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),gvn,"
               "sccp,instcombine<no-verify-fixpoint>,adce,simplifycfg");
    unroll_inner_loops(body);
    run_passes(body, "instsimplify,adce,simplifycfg,lower-switch,unreachableblockelim");
}

}  // namespace ac::cc
