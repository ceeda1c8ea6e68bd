#include "utils/anycall/module.h"

#include <libkmod.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <thread>
#include <vector>

#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "libanycall/device.h"

namespace ac::admin {
namespace {

using namespace std::chrono_literals;

constexpr auto removal_patience = 15s;

constexpr const char* module_name = "anycall";

using Kmod = std::unique_ptr<kmod_ctx, decltype(&kmod_unref)>;
using Module = std::unique_ptr<kmod_module, decltype(&kmod_module_unref)>;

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

// It has read modprobe.d, and the modules' options on the kernel's command line.
Kmod open_kmod() {
    Kmod kmod(kmod_new(nullptr, nullptr), kmod_unref);
    if (!kmod) throw Error("cannot read the configuration in modprobe.d");
    // Our own messages name the causes.
    kmod_set_log_priority(kmod.get(), 0);
    return kmod;
}

// What modprobe would load. An alias in modprobe.d may stand for several modules.
std::vector<Module> installed_modules(const Kmod& kmod) {
    kmod_list* list = nullptr;
    kmod_module_new_from_lookup(kmod.get(), module_name, &list);
    std::vector<Module> modules;
    for (kmod_list* entry = list; entry != nullptr; entry = kmod_list_next(list, entry)) {
        modules.emplace_back(kmod_module_get_module(entry), kmod_module_unref);
    }
    kmod_module_unref_list(list);
    return modules;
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

void insert_file(const Kmod& kmod, const std::string& path) {
    const std::string what = "cannot load " + quote_name(path);
    kmod_module* found = nullptr;
    if (const int error = -kmod_module_new_from_path(kmod.get(), path.c_str(), &found)) {
        throw Error(with_cause(what, error));
    }
    const Module module(found, kmod_module_unref);
    const int error = -kmod_module_insert_module(module.get(), 0, "");
    if (error != 0 && error != EEXIST) throw Error(with_cause(what, error) + advice_for(error));
}

// As modprobe does: with its dependencies, options and install command. A positive result means a
// blacklisted alias, which modprobe passes over too.
void insert_installed(const Module& module) {
    const int error = -kmod_module_probe_insert_module(
        module.get(), KMOD_PROBE_APPLY_BLACKLIST_ALIAS_ONLY, nullptr, nullptr, nullptr, nullptr);
    if (error <= 0) return;
    if (const char* command = kmod_module_get_install_commands(module.get())) {
        throw Error("cannot load the module: its install command in modprobe.d failed: " +
                    quote_name(command));
    }
    const char* path = kmod_module_get_path(module.get());
    const std::string name = quote_name(path ? path : kmod_module_get_name(module.get()));
    throw Error(with_cause("cannot load " + name, error) + advice_for(error));
}

Obstacle why_none_is_installed() {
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
    if (exists(module_beside_command()) || !installed_modules(open_kmod()).empty())
        return std::nullopt;
    return why_none_is_installed();
}

void insert_module(const std::string& path) {
    if (ac_obstacle obstacle; !ac_kernel_is_supported(&obstacle)) throw Error(obstacle.cause);
    const Kmod kmod = open_kmod();
    if (const std::string file = path.empty() ? module_beside_command() : path;
        !path.empty() || exists(file)) {
        insert_file(kmod, file);
        return;
    }
    const std::vector<Module> modules = installed_modules(kmod);
    if (modules.empty()) {
        const Obstacle obstacle = why_none_is_installed();
        throw Error(obstacle.cause + "; " + obstacle.remedy);
    }
    for (const Module& module : modules) insert_installed(module);
    if (!ac_module_is_loaded()) {
        throw Error("cannot load the module: modprobe.d puts something else in its place");
    }
}

void remove_module() {
    const std::string what = "cannot remove the module";
    const Kmod kmod = open_kmod();
    kmod_module* found = nullptr;
    if (const int error = -kmod_module_new_from_name(kmod.get(), module_name, &found)) {
        throw Error(with_cause(what, error));
    }
    const Module module(found, kmod_module_unref);
    const auto deadline = std::chrono::steady_clock::now() + removal_patience;
    while (true) {
        const int error = -kmod_module_remove_module(module.get(), KMOD_REMOVE_NOWAIT);
        if (error == 0 || error == ENOENT) return;
        if (error != EWOULDBLOCK) throw Error(with_cause(what, error));
        if (std::chrono::steady_clock::now() > deadline) {
            throw Error(
                "the programs are gone, but the module is still in use; run this again once no "
                "process has /dev/anycall open");
        }
        std::this_thread::sleep_for(20ms);
    }
}

}  // namespace ac::admin
