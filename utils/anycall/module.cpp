#include "utils/anycall/module.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <thread>

#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"
#include "common/run/device.h"

namespace ac::admin {
namespace {

using namespace std::chrono_literals;

constexpr auto removal_patience = 15s;

std::string module_beside_command() {
    std::error_code ignored;
    const auto prefix = std::filesystem::read_symlink("/proc/self/exe", ignored) / "../..";
    return prefix.lexically_normal() / "lib/modules" / kernel_release() / "anycall.ko";
}

bool modprobe() {
    std::array<const char*, 4> words = {"/sbin/modprobe", "-q", "anycall", nullptr};
    pid_t child = 0;
    int status = 0;
    return posix_spawn(&child, words[0], nullptr, nullptr, const_cast<char**>(words.data()),
                       environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

std::string advice_for(int error) {
    switch (error) {
        case EKEYREJECTED:
        case ENOKEY:
        case EPERM: return "; under Secure Boot or lockdown, the module must be signed";
        case ENOEXEC: return "; it must be built for Linux " + kernel_release();
        case ENOSYS: return "; this kernel takes no modules";
        default: return "; 'dmesg' may say more";
    }
}

void insert_file(const std::string& path) {
    const std::string what = "cannot load " + quote_name(path);
    const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw Error(with_cause(what, errno));
    if (syscall(SYS_finit_module, file.get(), "", 0) == 0 || errno == EEXIST) return;
    const int error = errno;
    throw Error(with_cause(what, error) + advice_for(error));
}

}  // namespace

void insert_module(const std::string& path) {
    if (const std::string cause = why_kernel_is_too_old(); !cause.empty()) throw Error(cause);
    const std::string beside = module_beside_command();
    if (!path.empty() || access(beside.c_str(), F_OK) == 0) {
        insert_file(path.empty() ? beside : path);
    } else if (!modprobe()) {
        throw Error("no module for Linux " + kernel_release() + " at " + quote_name(beside) +
                    " or from modprobe; install this kernel's headers and pahole, and build again");
    }
}

void remove_module() {
    const auto deadline = std::chrono::steady_clock::now() + removal_patience;
    while (syscall(SYS_delete_module, "anycall", O_NONBLOCK) != 0 && errno != ENOENT) {
        if (errno != EWOULDBLOCK) throw Error(with_cause("cannot remove the module", errno));
        if (std::chrono::steady_clock::now() > deadline) {
            throw Error(
                "the programs are gone, but the module is still in use; run this again once no "
                "process has /dev/anycall open");
        }
        std::this_thread::sleep_for(20ms);
    }
}

}  // namespace ac::admin
