// What the tests of the module share. They run as root in the test VM, one after another.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "bpf/vector.h"
#include "common/run/device.h"
#include "tests/support/command.h"
#include "tests/support/temp_dir.h"
#include "utils/anycall/loader.h"

namespace ac::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr size_t page = 4096;

// Fails a test that leaves a run or a pin behind, and gives the next one the module with the
// built-in programs and no others.
class KernelTest : public testing::Test {
  protected:
    void SetUp() override;
    void TearDown() override;

    TempDir dir;
};

// Polls until the condition holds, and gives up after a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

// Runs BODY in a single-threaded child, whose failed expectations make its exit status 1.
pid_t start_child(const std::function<void()>& body);
void in_child(const std::function<void()>& body);

// The letter in /proc: S while a task sleeps, T while it is stopped.
char state_of(pid_t task);
// Puts all threads under a seccomp filter that allows everything.
void enter_seccomp();

// 0, or the errno.
int control(int fd, unsigned long request, const void* argument);
anycall_info module_info();

// The objects built from programs/, which all have the hash 1.
std::string test_object(const std::string& name);
admin::Verified verify_test_program(const std::string& name);
ac_program register_test_program(const char* name);

Result anycall(const Strings& arguments, bool unprivileged = false);

// What came of one ANYCALL_RUN.
struct Outcome {
    int error = 0;
    int result = AC_DONE;
    uint64_t kernel_calls = 0;

    bool operator==(const Outcome&) const = default;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);
Outcome run_on(int device, const ac_program& program, uint32_t window);

// An open device with one pinned window.
template <typename Layout>
struct Pinned {
    Layout& operator*() const { return *static_cast<Layout*>(window.data()); }
    Layout* operator->() const { return &**this; }
    Outcome run(const ac_program& program) const { return run_on(device.fd(), program, id); }

    Device device;
    Window window{sizeof(Layout)};
    uint32_t id = device.pin(window);
};

// Asks vector_open to open these for reading.
void request_opens(vector_window& window, const Strings& paths);

// Files in a directory, of which every third is a shell script.
struct Scripts {
    Scripts(const TempDir& dir, int count);

    // magicgrep with --stats, looking for the scripts.
    Command search(const Strings& options) const;

    Strings paths;
    std::string list;
    std::string matches;
};

}  // namespace ac::test
