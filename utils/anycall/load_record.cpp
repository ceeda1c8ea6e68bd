#include "utils/anycall/load_record.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/descriptors.h"

namespace ac::admin {
namespace {

constexpr const char* record_path = "/run/anycall.failure";
constexpr const char* verifier_path = "/run/anycall.verifier";

void record(const char* path, std::string_view text) {
    const UniqueFd file(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644));
    // Every user may read it, whatever root's umask.
    if (file && fchmod(file.get(), 0644) == 0) write_all(file.get(), text);
}

}  // namespace

void record_load_failure(const std::string& cause) { record(record_path, cause); }

void record_verifier(bool is_flawed) {
    if (is_flawed) {
        record(verifier_path, verifier_flaw);
    } else {
        unlink(verifier_path);
    }
}

bool verifier_was_flawed() { return access(verifier_path, F_OK) == 0; }

void forget_load_failure() { unlink(record_path); }

std::string last_load_failure() {
    std::string cause;
    return read_named(record_path, cause) == 0 ? cause : "";
}

}  // namespace ac::admin
