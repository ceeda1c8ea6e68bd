#include "utils/anycall-cc/arithmetic.h"

#include <llvm/CodeGen/IntrinsicLowering.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ac::cc {
namespace {

// All ones for a negative number, and otherwise 0.
llvm::Value* sign_of(llvm::IRBuilder<>& builder, llvm::Value* value) {
    return builder.CreateAShr(value, value->getType()->getIntegerBitWidth() - 1);
}

llvm::Value* negate_if(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Value* sign) {
    return builder.CreateSub(builder.CreateXor(value, sign), sign);
}

// The operands of a signed operation, as magnitudes.
struct Magnitudes {
    llvm::Value* left;
    llvm::Value* right;
    llvm::Value* left_sign;
    llvm::Value* product_sign;
};

Magnitudes magnitudes_of(llvm::IRBuilder<>& builder, const llvm::Instruction& operation) {
    llvm::Value* left_sign = sign_of(builder, operation.getOperand(0));
    llvm::Value* right_sign = sign_of(builder, operation.getOperand(1));
    return {negate_if(builder, operation.getOperand(0), left_sign),
            negate_if(builder, operation.getOperand(1), right_sign), left_sign,
            builder.CreateXor(left_sign, right_sign)};
}

void lower_signed_division(llvm::Instruction* division) {
    llvm::IRBuilder<> builder(division);
    const auto [left, right, left_sign, product_sign] = magnitudes_of(builder, *division);
    replace(division, division->getOpcode() == llvm::Instruction::SDiv
                          ? negate_if(builder, builder.CreateUDiv(left, right), product_sign)
                          : negate_if(builder, builder.CreateURem(left, right), left_sign));
}

// Whether LEFT times RIGHT exceeds MAX.
llvm::Value* product_exceeds(llvm::IRBuilder<>& builder, llvm::Value* left, llvm::Value* right,
                             llvm::Value* max) {
    llvm::Value* is_zero = builder.CreateIsNull(left);
    llvm::Value* divisor = builder.CreateOr(left, builder.CreateZExt(is_zero, left->getType()));
    return builder.CreateAnd(builder.CreateNot(is_zero),
                             builder.CreateICmpUGT(right, builder.CreateUDiv(max, divisor)));
}

void lower_checked_product(llvm::WithOverflowInst* product) {
    llvm::IRBuilder<> builder(product);
    const unsigned bits = product->getLHS()->getType()->getIntegerBitWidth();
    llvm::Value* overflows = nullptr;
    if (product->isSigned()) {
        const auto [left, right, left_sign, product_sign] = magnitudes_of(builder, *product);
        overflows = product_exceeds(
            builder, left, right,
            builder.CreateSub(builder.getInt(llvm::APInt::getSignedMaxValue(bits)), product_sign));
    } else {
        overflows = product_exceeds(builder, product->getLHS(), product->getRHS(),
                                    builder.getInt(llvm::APInt::getMaxValue(bits)));
    }
    llvm::Value* pair =
        builder.CreateInsertValue(llvm::Constant::getNullValue(product->getType()),
                                  builder.CreateMul(product->getLHS(), product->getRHS()), 0);
    replace(product, builder.CreateInsertValue(pair, overflows, 1));
}

}  // namespace

void lower_arithmetic(llvm::Function& function) {
    using llvm::Instruction;
    namespace id = llvm::Intrinsic;
    for (Instruction* operation : all(function)) {
        if (llvm::is_contained({Instruction::SDiv, Instruction::SRem}, operation->getOpcode())) {
            lower_signed_division(operation);
            continue;
        }
        auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(operation);
        switch (call != nullptr ? call->getIntrinsicID() : id::not_intrinsic) {
            case id::smul_with_overflow:
            case id::umul_with_overflow:
                lower_checked_product(llvm::cast<llvm::WithOverflowInst>(call));
                break;
            // The back end would look in a table.
            case id::ctlz:
            case id::cttz:
                llvm::IntrinsicLowering(function.getDataLayout()).LowerIntrinsicCall(call);
                break;
            default: break;
        }
    }
}

void hide_undefined_operands(llvm::Function& function) {
    for (llvm::Instruction* operation : all(function)) {
        operation->dropPoisonGeneratingFlags();
        if (!operation->isShift() && !operation->isIntDivRem()) continue;
        llvm::Value* operand = operation->getOperand(1);
        llvm::Type* type = operand->getType();
        const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(operand);
        if (constant != nullptr &&
            (operation->isShift() ? constant->getValue().ult(type->getIntegerBitWidth())
                                  : !constant->isZero())) {
            continue;
        }
        llvm::IRBuilder<> builder(operation);
        auto* identity = llvm::InlineAsm::get(
            llvm::FunctionType::get(builder.getInt64Ty(), {builder.getInt64Ty()}, false), "",
            "=r,0", false);
        llvm::Value* hidden = builder.CreateCall(
            identity, {builder.CreateZExtOrTrunc(operand, builder.getInt64Ty())});
        operation->setOperand(1, builder.CreateZExtOrTrunc(hidden, type));
    }
}

}  // namespace ac::cc
