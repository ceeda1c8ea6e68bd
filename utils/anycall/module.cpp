#include "utils/anycall/module.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <thread>
#include <vector>

#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"
#include "libanycall/device.h"

namespace ac::admin {
namespace {

using namespace std::chrono_literals;

constexpr auto removal_patience = 15s;

constexpr const char* signing_advice = "under Secure Boot or lockdown, the module must be signed";

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::string kernel_release() {
    utsname system{};
    uname(&system);
    return system.release;
}

std::string module_beside_command() {
    std::error_code ignored;
    const auto prefix = std::filesystem::read_symlink("/proc/self/exe", ignored) / "../..";
    return prefix.lexically_normal() / "lib/modules" / kernel_release() / "anycall.ko";
}

// Nothing if it succeeds, or else the first line that it prints.
std::optional<std::string> modprobe_complaint(std::vector<const char*> words) {
    words.insert(words.begin(), "/sbin/modprobe");
    words.push_back(nullptr);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return with_cause("cannot make a pipe", errno);
    const UniqueFd reader(ends[0]);
    UniqueFd writer(ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, writer.get(), STDERR_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawn(&child, words[0], &actions, nullptr, const_cast<char**>(words.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) return with_cause("cannot run modprobe", error);
    writer.reset();
    std::string said;
    read_all(reader.get(), said);
    if (int status = 0; waitpid(child, &status, 0) == child && status == 0) return std::nullopt;
    return said.substr(0, said.find('\n'));
}

std::string advice_for(int error) {
    switch (error) {
        case EKEYREJECTED:
        case ENOKEY:
        case EPERM: return std::string("; ") + signing_advice;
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

// Nothing if modprobe has one.
std::optional<Obstacle> why_none_is_installed() {
    if (!modprobe_complaint({"--dry-run", "anycall"})) return std::nullopt;

    const auto none = [](const std::string& because, const std::string& remedy) {
        return Obstacle{Mode::anycall, "there is no module for Linux " + kernel_release() + because,
                        remedy};
    };
    if (exists("/proc/self") && !exists("/proc/modules")) {
        return none(", because this kernel takes none", "boot a kernel that takes modules");
    }
    const std::string dkms = "/var/lib/dkms/anycall/" ANYCALL_VERSION;
    const std::string build = "pahole, and build again or install anycall-dkms";
    if (!exists("/lib/modules/" + kernel_release() + "/build/Makefile")) {
        return none(", because its headers are missing",
                    "install the kernel's headers" + (exists(dkms) ? "" : " and " + build));
    }
    if (!exists(dkms)) return none("", "install " + build);
    const std::string log = dkms + "/build/make.log";
    return none(exists(log) ? ", because DKMS could not build it; see " + log : "",
                "'dpkg-reconfigure anycall-dkms' builds and loads it");
}

}  // namespace

std::optional<Obstacle> why_there_is_no_module() {
    if (ac_obstacle obstacle; !ac_kernel_is_supported(&obstacle)) {
        return Obstacle{Mode::anycall, obstacle.cause, obstacle.remedy};
    }
    return exists(module_beside_command()) ? std::nullopt : why_none_is_installed();
}

void insert_module(const std::string& path) {
    if (ac_obstacle obstacle; !ac_kernel_is_supported(&obstacle)) throw Error(obstacle.cause);
    if (const std::string file = path.empty() ? module_beside_command() : path;
        !path.empty() || exists(file)) {
        insert_file(file);
    } else if (const auto obstacle = why_none_is_installed()) {
        throw Error(obstacle->cause + "; " + obstacle->remedy);
    } else if (const auto said = modprobe_complaint({"anycall"})) {
        throw Error(*said + "; " + signing_advice + ", and otherwise 'dmesg' may say more");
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
