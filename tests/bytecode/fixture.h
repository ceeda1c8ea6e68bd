// Objects for the tests of the bytecode mode: compiled ones, and ones made of single instructions.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <linux/bpf.h>

#include <memory>
#include <string>
#include <vector>

#include "libanycall/job.h"

namespace ac::test {

// A job for an object, if that was accepted.
class Extension {
  public:
    Extension(const std::string& object, size_t window_size, const ac_grant& grant = {});

    // "", or why the object was refused.
    std::string refusal() const { return job_ ? "" : obstacle_.cause; }
    // "", or the refusal or violation.
    std::string run() const;

    template <typename Layout>
    Layout& window() const {
        if (!job_) throw std::runtime_error(obstacle_.cause);
        return *static_cast<Layout*>(ac_job_window(job_.get()));
    }
    ac_job* job() const { return job_.get(); }

  private:
    ac_obstacle obstacle_{};
    std::unique_ptr<ac_job, decltype(&ac_job_close)> job_;
};

// PATH is relative to the build's tests, and lacks ".bpf.o".
std::string compiled(const std::string& path);
// "FILE:LINE: ", for the line of programs/NAME.bpf.c that ends with COMMENT.
std::string line_of(const std::string& name, const std::string& comment);

using Code = std::vector<bpf_insn>;
std::string object_of(const Code& code, const std::string& declaration = "reads: ");

inline bpf_insn instruction(int code, int dst = 0, int src = 0, int offset = 0, int constant = 0) {
    bpf_insn one{
        .code = static_cast<__u8>(code), .off = static_cast<__s16>(offset), .imm = constant};
    one.dst_reg = dst & 15;
    one.src_reg = src & 15;
    return one;
}

constexpr bpf_insn exit_instruction = {.code = BPF_JMP | BPF_EXIT};

}  // namespace ac::test
