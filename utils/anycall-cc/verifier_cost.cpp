#include "utils/anycall-cc/verifier_cost.h"

#include <linux/bpf.h>
#include <llvm/Object/ObjectFile.h>

#include <cstring>

#include "utils/anycall-cc/steps.h"

namespace ac::cc {
namespace {

// The kernel's limits are a million instructions visited, 512 bytes of stack and 256 functions.
// The rest is for bpf/region.bpf.c.
constexpr uint64_t max_visits = 800'000;
constexpr int max_stack = 224;
constexpr size_t max_functions = 240;
// After a function of steps returns, its caller only returns too.
constexpr uint64_t visits_after_exit = 4;

class Code {
  public:
    explicit Code(llvm::StringRef bytes)
        : code_(bytes.size() / sizeof(bpf_insn)), visits_(code_.size()) {
        std::memcpy(code_.data(), bytes.data(), code_.size() * sizeof(bpf_insn));
    }

    // On all the paths from AT to an exit. Too much stack counts as too many.
    uint64_t visits_from(size_t at) {
        if (visits_[at] != 0) return visits_[at];
        // A cycle would come back here.
        visits_[at] = max_visits;
        const bpf_insn& one = code_[at];
        if ((one.src_reg == BPF_REG_10 || one.dst_reg == BPF_REG_10) && one.off < -max_stack) {
            return max_visits;
        }
        const int kind = BPF_CLASS(one.code);
        const int operation = BPF_OP(one.code);
        uint64_t rest = 0;
        if ((kind != BPF_JMP && kind != BPF_JMP32) || operation == BPF_CALL) {
            rest = visits_from(at + (kind == BPF_LD ? 2 : 1));
        } else if (operation == BPF_EXIT) {
            rest = visits_after_exit;
        } else {
            rest = visits_from(at + 1 + one.off) + (operation == BPF_JA ? 0 : visits_from(at + 1));
        }
        return visits_[at] = std::min(max_visits, rest + 1);
    }

  private:
    std::vector<bpf_insn> code_;
    std::vector<uint64_t> visits_;
};

}  // namespace

bool fits_verifier(llvm::StringRef object) {
    using llvm::cantFail;
    const auto file = cantFail(llvm::object::ObjectFile::createObjectFile({object, ""}));
    std::optional<Code> code;
    uint64_t visits = 0;
    size_t functions = 0;
    for (const llvm::object::SymbolRef symbol : file->symbols()) {
        if (!cantFail(symbol.getName()).starts_with(group_prefix)) continue;
        if (!code) code.emplace(cantFail(cantFail(symbol.getSection())->getContents()));
        visits += code->visits_from(cantFail(symbol.getValue()) / sizeof(bpf_insn));
        functions++;
    }
    return visits < max_visits && functions <= max_functions;
}

}  // namespace ac::cc
