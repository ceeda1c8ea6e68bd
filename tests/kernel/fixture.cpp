#include "tests/kernel/fixture.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/landlock.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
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

// Verifying all the programs takes seconds in the VM, so tests load only those that they need.
Strings objects_of(Strings programs) {
    for (std::string& name : programs) name = fmt::format(ANYCALL_BUILD_DIR "/bpf/{}.bpf.o", name);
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
    const Programs left = registered();
    for (const auto& program : built_in()) {
        if (!left.contains(program)) changed_.insert(program.first);
    }
    if (!changed_.empty()) {
        ASSERT_EQ(anycall(Strings{"load"} + objects_of({changed_.begin(), changed_.end()})),
                  Result{});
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

void confine_to(const char* directory) {
    const landlock_ruleset_attr handled = {LANDLOCK_ACCESS_FS_MAKE_SYM * 2 - 1};
    const landlock_path_beneath_attr rule = {handled.handled_access_fs, open(directory, O_PATH)};
    const long rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    ASSERT_EQ(syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0), 0);
    ASSERT_EQ(syscall(SYS_landlock_restrict_self, rules, 0), 0);
}

char state_of(pid_t task) {
    const std::string line = read_file(fmt::format("/proc/{}/stat", task));
    return line.at(line.rfind(')') + 2);
}

bool is_linux_6_1() {
    utsname system{};
    uname(&system);
    return std::string_view(system.release).starts_with("6.1.");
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
    return install_test_program(name, full_grant);
}

ac_program install_test_program(const char* name, const anycall_grant& grant) {
    const admin::Verified program = verify_test_program(name);
    admin::install(Device(), std::array{anycall_entry{{program.id, program.fd.get()}, grant}});
    return {name, 1};
}

int try_install(int device, const anycall_register& program, const anycall_grant& grant) {
    const anycall_entry entry = {program, grant};
    const anycall_install request = {reinterpret_cast<uintptr_t>(&entry), 1};
    return control(device, ANYCALL_INSTALL, &request);
}

anycall_pin_for pin_request(const anycall_pin& pin, const ac_program& program) {
    return {pin, program_id(program.name, program.hash)};
}

int try_pin(int device, void* memory, size_t size, const ac_program& program) {
    anycall_pin_for request = pin_request({reinterpret_cast<uintptr_t>(memory), size}, program);
    return control(device, ANYCALL_PIN_FOR, &request);
}

anycall_stats stats_of(std::string_view program) {
    anycall_stats stats = {program_id(program, 0)};
    EXPECT_EQ(control(Device().fd(), ANYCALL_STATS, &stats), 0);
    return stats;
}

Result KernelTest::load_policy(const std::string& text, const Strings& programs) {
    changed_.insert(programs.begin(), programs.end());
    dir.file("policy.toml", text);
    return run(
        {.argv = Strings{tool("anycall"), "load", "--policy=policy.toml"} + objects_of(programs),
         .directory = dir.path()});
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

void request_walk(walk_window& window) {
    memset(&window, 0, offsetof(walk_window, status));
    window.request = {WALK_DESCEND | WALK_LINK_TARGET, ~0U, STATX_BASIC_STATS, ~0U};
    window.first_test = WALK_KEEP;
    window.parent_fd = AT_FDCWD;
    window.budget = window.descriptors = 100;
    window.root_count = window.directory_count = 1;
    window.current = WALK_NONE;
    struct stat here{};
    stat(".", &here);
    window.directories[0] = {.dev = major(here.st_dev) << 20 | minor(here.st_dev),
                             .parent = WALK_NONE,
                             .state = WALK_OPEN};
    strcpy(window.names, ".");
    window.name_bytes = 8;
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
