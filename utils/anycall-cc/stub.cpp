#include "utils/anycall-cc/stub.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Linker/Linker.h>

#include "libanycall/region.h"
#include "utils/anycall-cc/objects_section.h"
#include "utils/anycall-cc/steps.h"

namespace ac::cc {
namespace {

llvm::GlobalVariable* add_global(llvm::Module& module, llvm::Constant* value, bool is_constant) {
    auto* global = new llvm::GlobalVariable(module, value->getType(), is_constant,
                                            llvm::GlobalValue::PrivateLinkage, value, "ac_region");
    global->setAlignment(llvm::Align(8));
    return global;
}

llvm::Function* add_twin(llvm::Module& module, std::unique_ptr<llvm::Module> twin) {
    llvm::Linker::linkModules(module, std::move(twin));
    llvm::Function* step = module.getFunction(step_function_name);
    step->setLinkage(llvm::Function::InternalLinkage);
    step->setName("ac_region_twin");
    return step;
}

// A struct ac_region.
llvm::GlobalVariable* describe(llvm::Module& module, Program program, uint64_t frame_size) {
    llvm::LLVMContext& context = module.getContext();
    llvm::IRBuilder<> builder(context);
    llvm::GlobalVariable* object = add_global(
        module, llvm::ConstantDataArray::getString(context, program.object, false), true);
    object->setSection(objects_section);

    llvm::Constant* const fields[] = {
        add_global(module, llvm::ConstantDataArray::getString(context, program.name), true),
        builder.getInt64(program.hash),
        builder.getInt64(program.window_size),
        builder.getInt64(program.calls),
        builder.getInt64(frame_size),
        add_twin(module, std::move(program.twin)),
        object,
        builder.getInt64(program.object.size()),
        llvm::ConstantPointerNull::get(builder.getPtrTy())};
    static_assert(sizeof fields == sizeof(ac_region));
    llvm::GlobalVariable* description =
        add_global(module, llvm::ConstantStruct::getAnon(fields), false);
    // Of two regions with one name only one could be loaded, so the linker is to refuse them.
    description->setName("anycall_region_named_" + program.name);
    description->setLinkage(llvm::GlobalValue::ExternalLinkage);
    description->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return description;
}

llvm::Value* address_of(llvm::IRBuilder<>& builder, const Region::Capture& capture) {
    if (capture.is_called) {
        return builder.CreateCall(llvm::FunctionType::get(builder.getPtrTy(), false),
                                  capture.global);
    }
    if (capture.global->isThreadLocal()) return builder.CreateThreadLocalAddress(capture.global);
    return capture.global;
}

}  // namespace

void add_stub(const Region& region, Program program) {
    llvm::Function& marked = *region.marked;
    llvm::Module& module = *marked.getParent();
    llvm::LLVMContext& context = module.getContext();
    const uint64_t frame_size = region.captures_offset + sizeof(void*) * region.captures.size();
    llvm::GlobalVariable* description = describe(module, std::move(program), frame_size);

    // The local variables stay in the first block.
    llvm::BasicBlock* start = &marked.front();
    llvm::BasicBlock* native = start->splitBasicBlock(start->getFirstNonPHIOrDbgOrAlloca());
    start->getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(start);
    llvm::AllocaInst* frame =
        builder.CreateAlloca(builder.getInt8Ty(), builder.getInt64(frame_size));
    frame->setAlignment(llvm::Align(16));
    if (llvm::DISubprogram* scope = marked.getSubprogram()) {
        builder.SetCurrentDebugLocation(llvm::DILocation::get(context, scope->getLine(), 0, scope));
    }

    for (llvm::Argument& argument : marked.args()) {
        builder.CreateStore(
            &argument, builder.CreateStructGEP(region.arguments, frame, argument.getArgNo() + 1));
    }
    uint64_t offset = region.captures_offset;
    for (const Region::Capture& capture : region.captures) {
        builder.CreateStore(address_of(builder, capture),
                            builder.CreatePtrAdd(frame, builder.getInt64(offset)));
        offset += sizeof(void*);
    }
    const llvm::FunctionCallee run = module.getOrInsertFunction(
        "ac_region_run", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
    auto* done = llvm::BasicBlock::Create(context, "", &marked, native);
    builder.CreateCondBr(builder.CreateIsNull(builder.CreateCall(run, {description, frame})),
                         native, done);

    builder.SetInsertPoint(done);
    llvm::Type* result = marked.getReturnType();
    builder.CreateRet(result->isVoidTy() ? nullptr : builder.CreateLoad(result, frame));
}

}  // namespace ac::cc
