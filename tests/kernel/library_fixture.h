// For tests that run a program natively or as bytecode on the host, and in the kernel in the VM.
#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>

#include "common/io/descriptors.h"
#include "libanycall/job.h"
#include "tests/support/every_mode.h"

namespace ac::test {

using Job = std::unique_ptr<ac_job, decltype(&ac_job_close)>;

class LibraryTest : public testing::Test {
  protected:
    Job start(const ac_program& program) const {
        ac_obstacle obstacle{};
        Job job(ac_job_open(&program, mode, &obstacle), ac_job_close);
        if (!job) throw std::runtime_error(obstacle.cause);
        EXPECT_EQ(ac_job_mode(job.get()), mode);
        return job;
    }

    // For one of those in programs/.
    Job load_and_start(const ac_program& program) const {
        if (mode == AC_KERNEL) {
            const std::string place = ANYCALL_BUILD_DIR "/tests/kernel/";
            EXPECT_EQ(run({{tool("anycall"), "load", place + program.name + ".bpf.o"}}), Result{});
        }
        return start(program);
    }

    const ac_mode mode = modes_under_test(false) == Strings{"anycall"}    ? AC_KERNEL
                         : modes_under_test(false) == Strings{"bytecode"} ? AC_BYTECODE
                                                                          : AC_NATIVE;
    const TempDir dir{memory_directory()};
    const UniqueFd directory{open(dir.path().c_str(), O_RDONLY | O_CLOEXEC)};
};

}  // namespace ac::test
