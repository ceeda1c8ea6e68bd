#include "tests/kernel/fixture.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <set>
#include <thread>

namespace ac::test {
namespace {

using namespace std::chrono_literals;
using Programs = std::set<std::pair<std::string, uint64_t>>;

constexpr unsigned child_deadline_seconds = 120;

Programs registered() {
    Programs programs;
    if (access(ANYCALL_DEVICE, F_OK) != 0) return programs;
    for (const anycall_program_id& id : Device().programs()) programs.emplace(id.name, id.hash);
    return programs;
}

const Programs& built_in() {
    static const Programs programs = registered();
    return programs;
}

}  // namespace

void KernelTest::SetUp() {
    // They unload the module, take CPUs offline and delete audit rules.
    ASSERT_NE(getenv("ANYCALL_VM"), nullptr) << "run these tests through scripts/vm";
    ASSERT_FALSE(built_in().empty());
}

void KernelTest::TearDown() {
    if (getenv("ANYCALL_VM") == nullptr) return;
    for (const auto& program : registered()) {
        if (built_in().contains(program)) continue;
        admin::unregister_program(Device(), program_id(program.first, program.second));
    }
    if (registered() != built_in()) {
        ASSERT_EQ(anycall({"load"}), Result{});
    }
    EXPECT_TRUE(eventually([] {
        const anycall_info info = module_info();
        return info.runs == 0 && info.windows == 0 && info.pinned_bytes == 0;
    })) << "a run or a pin is left";
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(2ms);
    }
    return true;
}

pid_t start_child(const std::function<void()>& body) {
    fflush(stdout);
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (child > 0) return child;
    alarm(child_deadline_seconds);
    try {
        body();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    fflush(stdout);
    _exit(testing::Test::HasFailure() ? 1 : 0);
}

void in_child(const std::function<void()>& body) { EXPECT_EQ(finish(start_child(body)), 0); }

char state_of(pid_t task) {
    const std::string line = read_file(fmt::format("/proc/{}/stat", task));
    return line.at(line.rfind(')') + 2);
}

void enter_seccomp() {
    sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const sock_fprog filter = {1, &allow};
    ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ASSERT_EQ(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter), 0);
}

int control(int fd, unsigned long request, const void* argument) {
    return ioctl(fd, request, argument) == 0 ? 0 : errno;
}

anycall_info module_info() { return Device().info(); }

std::string test_object(const std::string& name) {
    return ANYCALL_BUILD_DIR "/tests/kernel/" + name + ".bpf.o";
}

admin::Verified verify_test_program(const std::string& name) {
    return admin::verify(read_file(test_object(name)), name);
}

ac_program register_test_program(const char* name) {
    admin::register_program(Device(), verify_test_program(name));
    return {name, 1};
}

Result anycall(const Strings& arguments, bool unprivileged) {
    return run({.argv = Strings{tool("anycall")} + arguments, .unprivileged = unprivileged});
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << "errno " << outcome.error << ", result " << outcome.result << ", "
                  << outcome.kernel_calls << " kernel calls";
}

Outcome run_on(int device, const ac_program& program, uint32_t window) {
    anycall_run_args args = {.id = program_id(program.name, program.hash), .window = window};
    const int error = control(device, ANYCALL_RUN, &args);
    return {error, args.result, args.kernel_calls};
}

void request_opens(vector_window& window, const Strings& paths) {
    window = {.dirfd = AT_FDCWD, .flags = O_RDONLY | O_CLOEXEC};
    uint32_t name = 0;
    for (const std::string& path : paths) {
        window.items[window.count++] = {.name = name, .fd = -1};
        name += static_cast<uint32_t>(path.copy(&window.names[name], path.size())) + 1;
    }
}

Scripts::Scripts(const TempDir& dir, int count) {
    for (int index = 0; index < count; index++) {
        const std::string name = fmt::format("file{:04}", index);
        const bool script = index % 3 == 0;
        dir.file(name, script ? "#!/bin/sh\necho\n" : "some other text\n");
        paths.push_back(dir / name);
        list += paths.back() + "\n";
        if (script) matches += paths.back() + "\n";
    }
}

Command Scripts::search(const Strings& options) const {
    return {.argv = Strings{tool("magicgrep"), "--magic", "#!/bin/sh", "--stats"} + options,
            .input = list};
}

}  // namespace ac::test
