#include "utils/cpx/selinux.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac::cpx {

bool has_selinux() {
    static const bool enabled =
        access("/sys/fs/selinux/enforce", F_OK) == 0 && access("/etc/selinux/config", F_OK) == 0;
    return enabled;
}

void create_files_with_context(const char* context) {
    const UniqueFd fd(open("/proc/thread-self/attr/fscreate", O_WRONLY | O_CLOEXEC));
    if (const int error = fd ? write_all(fd.get(), context) : errno; error != 0) {
        throw Error(with_cause(
            "failed to set default file creation context to " + quote_value(context), error));
    }
}

// Only the host's own library can read the host's policy.
int set_default_context(const std::string& path) {
    static const auto restore = [] {
        void* library = dlopen("libselinux.so.1", RTLD_NOW);
        return reinterpret_cast<int (*)(const char*, unsigned)>(
            library != nullptr ? dlsym(library, "selinux_restorecon") : nullptr);
    }();
    if (restore == nullptr) return ELIBACC;
    constexpr unsigned real_path = 0x20;  // SELINUX_RESTORECON_REALPATH
    return restore(path.c_str(), real_path) == 0 ? 0 : errno;
}

}  // namespace ac::cpx
