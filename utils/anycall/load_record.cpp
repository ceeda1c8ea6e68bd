#include "utils/anycall/load_record.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/descriptors.h"

namespace ac::admin {
namespace {

constexpr const char* record_path = "/run/anycall.failure";

}  // namespace

void record_load_failure(const std::string& cause) {
    const UniqueFd file(
        open(record_path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644));
    // Every user may read it, whatever root's umask.
    if (file && fchmod(file.get(), 0644) == 0) write_all(file.get(), cause);
}

void forget_load_failure() { unlink(record_path); }

std::string last_load_failure() {
    std::string cause;
    return read_named(record_path, cause) == 0 ? cause : "";
}

}  // namespace ac::admin
