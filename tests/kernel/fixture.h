// What the tests of the module share. They run as root in the test VM, one after another.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <string>

#include "bpf/vector.h"
#include "bpf/walk.h"
#include "tests/support/command.h"
#include "tests/support/sandbox.h"
#include "tests/support/temp_dir.h"
#include "utils/anycall/device.h"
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

    // `anycall load` for these built-in programs, with a policy that lasts until the test ends.
    Result load_policy(const std::string& text, const Strings& programs);

    TempDir dir;

  private:
    std::set<std::string> changed_;
};

// Polls until the condition holds, and gives up after a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

// Runs BODY in a single-threaded child, whose failed expectations make its exit status 1.
pid_t start_child(const std::function<void()>& body);
void in_child(const std::function<void()>& body);

// A Landlock rule, for good: no file outside this directory may be opened or made.
void confine_to(const char* directory);

// The letter in /proc: S while a task sleeps, T while it is stopped.
char state_of(pid_t task);

// Of the kernels that the VM boots, only this one has a flawed verifier, and defers its closes.
bool is_linux_6_1();

// 0, or the errno.
int control(int fd, unsigned long request, const void* argument);
anycall_info module_info();

// The objects built from programs/, which all have the hash 1.
std::string test_object(const std::string& name);
admin::Verified verify_test_program(const std::string& name);
ac_program register_test_program(const char* name);
// Goes round the loader's checks, so that only the module holds the program to its grant.
ac_program install_test_program(const char* name, const anycall_grant& grant);
anycall_stats stats_of(std::string_view program);

constexpr anycall_grant full_grant = {.calls = (1ULL << ANYCALL_CALL_COUNT) - 1,
                                      .max_calls = ANYCALL_DEFAULT_CALLS,
                                      .max_pinned_bytes = ANYCALL_NO_LIMIT,
                                      .max_time_ms = ANYCALL_DEFAULT_TIME_MS,
                                      .flags = ANYCALL_GRANT_WRITE};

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

// ANYCALL_INSTALL for one entry: 0, or the errno.
int try_install(int device, const anycall_register& program,
                const anycall_grant& grant = full_grant);

// Every pin names a program, and a run moves it to its own. Tests whose subject is another
// program's grant pin for this one, which they leave open to all.
inline const ac_program& spare_program = vector_close_program;

anycall_pin_for pin_request(const anycall_pin& pin, const ac_program& program = spare_program);
// 0, or the errno.
int try_pin(int device, void* memory, size_t size, const ac_program& program = spare_program);

// An open device with one pinned window.
template <typename Layout>
struct Pinned {
    Layout& operator*() const { return *static_cast<Layout*>(window.data()); }
    Layout* operator->() const { return &**this; }
    Outcome run(const ac_program& program) const { return run_on(device.fd(), program, id); }

    Device device;
    Window window{sizeof(Layout)};
    uint32_t id = device.pin(window, &spare_program);
};

// Asks vector_open to open these for reading.
void request_opens(vector_window& window, const Strings& paths);
// Asks walk for the tree under the current directory, with statuses and links' targets.
void request_walk(walk_window& window);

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
