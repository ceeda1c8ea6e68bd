#include "utils/anycall-cc/steps.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "bpf/region.h"
#include "utils/anycall-cc/lower.h"

namespace ac::cc {
namespace {

// Of one function. A jump reaches only 32,767 instructions, and each of ours becomes several.
constexpr uint64_t max_group_length = 1500;

// eBPF has no conditional move, so these become branches.
bool forks(const llvm::Instruction& instruction) {
    if (llvm::isa<llvm::ICmpInst>(instruction)) {
        return !instruction.hasOneUse() ||
               !llvm::isa<llvm::BranchInst, llvm::SelectInst>(instruction.user_back());
    }
    return llvm::isa<llvm::SelectInst, llvm::IntrinsicInst>(instruction);
}

// Where the value of USE must be ready.
llvm::Instruction* place_of(const llvm::Use& use) {
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
    return phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user;
}

class Cutter {
  public:
    Cutter(llvm::Module& module, llvm::Function& body, Frame& frame, StepLimits limits)
        : module_(module),
          body_(body),
          frame_(frame),
          limits_(limits),
          builder_(module.getContext()) {}

    uint64_t cut() {
        choose_steps();
        for (size_t step = 0; step < steps_.size(); step++) end_steps_at(step);
        end_steps_at_exits();
        for (llvm::Instruction* instruction : all(body_)) pass_between_steps(instruction);
        make_functions();
        return calls_;
    }

  private:
    struct Step {
        std::vector<llvm::BasicBlock*> blocks;  // the head first
        uint64_t cost = 0;
        uint64_t length = 0;
    };
    struct BlockFacts {
        size_t step;
        uint64_t paths;  // from the head to the block's end
    };

    void add(llvm::BasicBlock* block, size_t step, uint64_t paths) {
        if (step == steps_.size()) steps_.emplace_back();
        steps_[step].blocks.push_back(block);
        facts_[block] = {step, paths};
    }

    // A block joins the step of its predecessors, if they have all been placed, and in one step.
    // The exit of a loop does not, or it would use up the room of the loop's own blocks.
    void place(llvm::BasicBlock* block, bool leaves_loop) {
        std::optional<size_t> step;
        uint64_t paths = 0;
        bool joins = !leaves_loop;
        for (llvm::BasicBlock* before : llvm::predecessors(block)) {
            const auto known = facts_.find(before);
            joins = joins && known != facts_.end() && (!step || *step == known->second.step);
            if (!joins) break;
            step = known->second.step;
            paths += known->second.paths;
        }
        const auto phis =
            static_cast<uint64_t>(std::distance(block->begin(), block->getFirstNonPHIIt()));
        if (joins && step && has_room(steps_[*step], paths, phis + 1)) {
            add(block, *step, paths);
        } else {
            add(block, steps_.size(), 1);
        }
    }

    bool has_room(const Step& step, uint64_t paths, uint64_t length) const {
        return step.cost + paths * length <= limits_.max_cost &&
               step.length + length <= limits_.max_length;
    }

    // Counts the block's instructions into its step, and starts another wherever one must start.
    void fill(llvm::BasicBlock* block) {
        bool follows_request = false;
        for (llvm::Instruction* at = &block->front(); at != nullptr; at = at->getNextNode()) {
            const BlockFacts before = facts_[block];
            const bool is_full = !llvm::isa<llvm::PHINode>(at) && at != &block->front() &&
                                 !has_room(steps_[before.step], before.paths, 1);
            if (follows_request || is_full) {
                block = block->splitBasicBlock(at);
                add(block, steps_.size(), 1);
            }
            BlockFacts& facts = facts_[block];
            steps_[facts.step].cost += facts.paths;
            steps_[facts.step].length++;
            if (forks(*at)) facts.paths *= 2;
            follows_request = callee_name(*at) == request_name;
        }
    }

    void choose_steps() {
        const llvm::DominatorTree tree(body_);
        const llvm::LoopInfo loops(tree);
        std::vector<std::pair<llvm::BasicBlock*, bool>> order;
        for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body_)) {
            // A block that only jumps on is an edge, and what it leads to is the exit.
            order.emplace_back(block, block->size() > 1 && leaves_loop(loops, block));
        }
        for (const auto& [block, is_exit] : order) {
            place(block, is_exit);
            fill(block);
        }
    }

    static bool leaves_loop(const llvm::LoopInfo& loops, const llvm::BasicBlock* block) {
        return llvm::any_of(llvm::predecessors(block), [&](const llvm::BasicBlock* before) {
            if (before->size() == 1 && before->getSinglePredecessor() != nullptr) {
                before = before->getSinglePredecessor();
            }
            const llvm::Loop* loop = loops.getLoopFor(before);
            return loop != nullptr && !loop->contains(block);
        });
    }

    llvm::Constant* new_slot(llvm::Type* type) {
        const uint64_t size = module_.getDataLayout().getTypeAllocSize(type);
        return window_at(module_, frame_.add(size, llvm::Align(8)));
    }

    llvm::Value* load_slot(llvm::Type* type, llvm::Constant* slot) {
        return builder_.CreateAlignedLoad(type, slot, llvm::Align(8));
    }

    void store_slot(llvm::Value* value, llvm::Constant* slot) {
        builder_.CreateAlignedStore(value, slot, llvm::Align(8));
    }

    // Removes the request with which BLOCK ends, if it does.
    uint64_t take_request(llvm::BasicBlock* block) {
        llvm::Instruction* last = block->getTerminator()->getPrevNode();
        if (last == nullptr || callee_name(*last) != request_name) return AC_REQUEST_NOTHING;
        const uint64_t request = llvm::cast<llvm::ConstantInt>(last->getOperand(0))->getZExtValue();
        if (request < AC_REQUEST_NOTHING) calls_ |= 1ULL << request;
        last->eraseFromParent();
        return request;
    }

    // Turns each edge to the step's head into a return. What a phi there takes goes by a slot.
    void end_steps_at(size_t step) {
        llvm::BasicBlock* head = steps_[step].blocks.front();
        std::vector<std::pair<llvm::PHINode*, llvm::Constant*>> phis;
        for (llvm::PHINode& phi : head->phis()) phis.emplace_back(&phi, new_slot(phi.getType()));

        const llvm::SmallSetVector<llvm::BasicBlock*, 8> sources(pred_begin(head), pred_end(head));
        for (llvm::BasicBlock* source : sources) {
            auto* end = llvm::BasicBlock::Create(module_.getContext(), "", &body_);
            add(end, facts_[source].step, 0);
            builder_.SetInsertPoint(end);
            builder_.SetCurrentDebugLocation(source->getTerminator()->getDebugLoc());
            for (const auto& [phi, slot] : phis)
                store_slot(phi->getIncomingValueForBlock(source), slot);
            builder_.CreateStore(builder_.getInt32(static_cast<uint32_t>(step)), step_number());
            builder_.CreateRet(builder_.getInt64(take_request(source)));
            source->getTerminator()->replaceSuccessorWith(head, end);
        }
        for (const auto& [phi, slot] : phis) {
            builder_.SetInsertPoint(head->getFirstNonPHIIt());
            replace(phi, load_slot(phi->getType(), slot));
        }
    }

    void end_steps_at_exits() {
        for (llvm::BasicBlock& block : body_) {
            llvm::Instruction* last = block.getTerminator();
            const bool returns = llvm::isa<llvm::ReturnInst>(last) && last->getNumOperands() == 0;
            if (!returns && !llvm::isa<llvm::UnreachableInst>(last)) continue;
            builder_.SetInsertPoint(last);
            builder_.CreateRet(builder_.getInt64(returns ? AC_REQUEST_RETURN : AC_REQUEST_ABORT));
            last->eraseFromParent();
        }
    }

    // A use in the value's own step needs no slot: every path from the head passes the definition.
    void pass_between_steps(llvm::Instruction* value) {
        const size_t step = facts_[value->getParent()].step;
        llvm::Constant* slot = nullptr;
        for (llvm::Use& use : llvm::make_early_inc_range(value->uses())) {
            if (facts_[place_of(use)->getParent()].step == step) continue;
            if (slot == nullptr) slot = new_slot(value->getType());
            builder_.SetInsertPoint(place_of(use));
            use = load_slot(value->getType(), slot);
        }
        if (slot == nullptr) return;
        builder_.SetInsertPoint(*value->getInsertionPointAfterDef());
        store_slot(value, slot);
    }

    llvm::Constant* step_number() { return window_at(module_, offsetof(ac_region_head, step)); }

    llvm::Value* load_step_number() {
        return builder_.CreateLoad(builder_.getInt32Ty(), step_number());
    }

    // Leaves the builder in its first block.
    llvm::Function* start_function(const llvm::Twine& name) {
        auto* function = llvm::Function::Create(
            llvm::FunctionType::get(builder_.getInt64Ty(), {builder_.getPtrTy()}, false),
            llvm::Function::InternalLinkage, name, module_);
        function->addFnAttr(llvm::Attribute::NoInline);
        function->addFnAttr(llvm::Attribute::NoUnwind);
        builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", function));
        builder_.SetCurrentDebugLocation({});
        return function;
    }

    void return_if(llvm::Value* condition, llvm::function_ref<llvm::Value*()> request) {
        llvm::Function* function = builder_.GetInsertBlock()->getParent();
        auto* here = llvm::BasicBlock::Create(module_.getContext(), "", function);
        auto* later = llvm::BasicBlock::Create(module_.getContext(), "", function);
        builder_.CreateCondBr(condition, here, later);
        builder_.SetInsertPoint(here);
        builder_.CreateRet(request());
        builder_.SetInsertPoint(later);
    }

    // A function for the steps from FIRST on, as many as fit. Moves FIRST past them.
    llvm::Function* make_group(size_t& first) {
        llvm::Function* group = start_function(group_prefix + llvm::Twine(first));
        auto* unknown = llvm::BasicBlock::Create(module_.getContext(), "", group);
        llvm::SwitchInst* choice = builder_.CreateSwitch(load_step_number(), unknown);
        llvm::IRBuilder<>(unknown).CreateRet(builder_.getInt64(AC_REQUEST_ABORT));
        for (uint64_t length = 0; first < steps_.size() && length < max_group_length; first++) {
            choice->addCase(builder_.getInt32(static_cast<uint32_t>(first)),
                            steps_[first].blocks[0]);
            for (llvm::BasicBlock* block : steps_[first].blocks) {
                group->splice(group->end(), &body_, block->getIterator());
                length += block->size();
            }
        }
        return group;
    }

    void make_functions() {
        std::vector<std::pair<llvm::Function*, size_t>> groups;
        for (size_t end = 0; end < steps_.size();) {
            llvm::Function* group = make_group(end);
            groups.emplace_back(group, end);
        }
        body_.eraseFromParent();

        llvm::Function* function = start_function(step_function_name);
        function->setLinkage(llvm::Function::ExternalLinkage);
        llvm::Value* window = function->getArg(0);
        // The verifier assumes that a global function may be given null.
        return_if(builder_.CreateIsNull(window),
                  [&] { return builder_.getInt64(AC_REQUEST_ABORT); });
        llvm::Value* number = load_step_number();
        for (const auto& [group, end] : groups) {
            return_if(builder_.CreateICmpULT(number, builder_.getInt32(static_cast<uint32_t>(end))),
                      [&] { return builder_.CreateCall(group, {window}); });
        }
        builder_.CreateRet(builder_.getInt64(AC_REQUEST_ABORT));
    }

    llvm::Module& module_;
    llvm::Function& body_;
    Frame& frame_;
    const StepLimits limits_;
    llvm::IRBuilder<> builder_;
    std::vector<Step> steps_;
    llvm::DenseMap<const llvm::BasicBlock*, BlockFacts> facts_;
    uint64_t calls_ = 0;
};

}  // namespace

uint64_t cut_into_steps(llvm::Module& module, llvm::Function& body, Frame& frame,
                        StepLimits limits) {
    return Cutter(module, body, frame, limits).cut();
}

void replace_window(llvm::Function& function,
                    llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&)> address) {
    for (llvm::Use* use :
         expose_uses(*function.getParent()->getNamedValue(window_name), function)) {
        llvm::IRBuilder<> builder(place_of(*use));
        use->set(address(builder));
    }
}

}  // namespace ac::cc
