#include "common/run/device.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "common/run/mode.h"

namespace ac {
namespace {

constexpr const char* reload = "run 'anycall unload' and this build's 'anycall load' as root";
constexpr const char* change_policy = "have root change the policy and run 'anycall load'";

[[noreturn]] void unavailable(std::string cause, std::string remedy) {
    throw Unavailable({Mode::anycall, std::move(cause), std::move(remedy)});
}

[[noreturn]] void cannot_open(int error) {
    if (error == EACCES || error == EPERM) {
        unavailable(with_cause("cannot open " ANYCALL_DEVICE, error),
                    "have root give this user or container access to it");
    }
    if (error != ENOENT && error != ENXIO && error != ENODEV) {
        unavailable(with_cause("cannot open " ANYCALL_DEVICE, error), "try again");
    }
    if (const std::string cause = why_kernel_is_too_old(); !cause.empty()) {
        unavailable(cause, "boot a newer kernel, then run 'anycall load' as root");
    }
    if (module_is_loaded()) {
        unavailable("the module is loaded, but " ANYCALL_DEVICE " is missing here",
                    "pass the device into this container or chroot");
    }
    unavailable("the module is not loaded", "run 'anycall load' as root");
}

[[noreturn]] void cannot_run(const ac_program& program, int error) {
    const std::string name = std::string("the program '") + program.name + "'";
    if (error == ENOENT) unavailable(name + " is not registered", "run 'anycall load' as root");
    if (error == ESTALE) {
        unavailable(name + " is registered from another build",
                    "run this build's 'anycall load' as root");
    }
    if (error == EACCES) {
        unavailable("the policy does not let this user run " + name, change_policy);
    }
    if (error == EDQUOT) {
        unavailable("the policy lets this user pin no more memory for " + name, change_policy);
    }
    if (error == ETIME) {
        unavailable("one item of " + name + " takes more than the policy's budget for a run",
                    change_policy);
    }
    unavailable(with_cause("cannot run " + name, error), reload);
}

[[noreturn]] void cannot_pin(const Window& window, int error) {
    const std::string size = std::to_string(window.size() / 1024);
    unavailable(with_cause("cannot pin a window of " + size + " KiB", error),
                error == EDQUOT ? change_policy : "raise RLIMIT_MEMLOCK ('ulimit -l')");
}

anycall_pin pin_request(const Window& window) {
    return {.address = reinterpret_cast<uintptr_t>(window.data()), .size = window.size()};
}

}  // namespace

std::string kernel_release() {
    utsname system{};
    uname(&system);
    return system.release;
}

std::string why_kernel_is_too_old() {
    const std::string release = kernel_release();
    if (strverscmp(release.c_str(), "6.12") >= 0) return "";
    return "the module needs Linux 6.12 or later, and this is " + release;
}

bool module_is_loaded() { return access("/sys/module/anycall", F_OK) == 0; }

anycall_program_id program_id(std::string_view name, uint64_t hash) {
    anycall_program_id id{.hash = hash};
    name.copy(id.name, sizeof id.name);
    return id;
}

Device::Device() : fd_(uninterrupted([] { return open(ANYCALL_DEVICE, O_RDONLY | O_CLOEXEC); })) {
    if (!fd_) cannot_open(errno);
}

anycall_info Device::info() const {
    anycall_info info{};
    if (ioctl(fd(), ANYCALL_INFO, &info) != 0) {
        unavailable(with_cause(ANYCALL_DEVICE " does not answer", errno), reload);
    }
    return info;
}

std::vector<anycall_program_id> Device::programs() const {
    std::vector<anycall_program_id> found;
    for (anycall_list list{}; ioctl(fd(), ANYCALL_LIST, &list) == 0; list.index++) {
        found.push_back(list.id);
    }
    return found;
}

uint32_t Device::check_caller() const {
    const uint32_t caller = info().caller;
    if ((caller & ANYCALL_CALLER_SECCOMP) != 0) {
        unavailable("this process is under a seccomp filter, which kernel calls would bypass",
                    "run it outside the container or sandbox");
    }
    if ((caller & ANYCALL_CALLER_DISPATCH) != 0) {
        unavailable("this process is under syscall user dispatch, which kernel calls would bypass",
                    "run it outside the emulator");
    }
    if ((caller & ANYCALL_CALLER_AUDITED) != 0) {
        unavailable("this host has audit rules, which kernel calls would bypass",
                    "only a host without them can have it ('auditctl -l' lists them)");
    }
    return caller;
}

void Device::check_program(const ac_program& program) const {
    const anycall_program_id id = program_id(program.name, program.hash);
    if (ioctl(fd(), ANYCALL_FIND, &id) != 0) cannot_run(program, errno);
}

uint32_t Device::pin(const Window& window) const {
    anycall_pin pin = pin_request(window);
    if (ioctl(fd(), ANYCALL_PIN, &pin) != 0) cannot_pin(window, errno);
    return pin.window;
}

uint32_t Device::pin(const Window& window, const ac_program& program) const {
    anycall_pin_for request{pin_request(window), program_id(program.name, program.hash)};
    if (ioctl(fd(), ANYCALL_PIN_FOR, &request) == 0) return request.pin.window;
    if (errno == ENOMEM) cannot_pin(window, errno);
    cannot_run(program, errno);
}

void Device::unpin(uint32_t window) const { ioctl(fd(), ANYCALL_UNPIN, &window); }

ac_status Device::run(const ac_program& program, uint32_t window, Counts& counts) const {
    anycall_run_args run{.id = program_id(program.name, program.hash), .window = window};
    counts.transitions++;
    if (ioctl(fd(), ANYCALL_RUN, &run) != 0) {
        const int error = errno;
        if (error == EPERM) check_caller();
        cannot_run(program, error);
    }
    counts.kernel_calls += run.kernel_calls;
    if (run.result != AC_DONE && run.result != AC_AGAIN) cannot_run(program, EPROTO);
    return static_cast<ac_status>(run.result);
}

}  // namespace ac
