#include "utils/tarx/extract/targets.h"

#include <fcntl.h>

#include <span>

#include "common/io/canonical_path.h"
#include "common/io/diagnostics.h"

namespace ac::tarx {

std::string Targets::path(size_t count) const {
    std::string path = ".";
    for (const std::string& step : std::span(steps_).first(count)) {
        if (step.starts_with('/')) {
            path = step;
        } else {
            path.append("/").append(step);
        }
    }
    return path;
}

const Target& Targets::open(size_t count) {
    const auto next = open_.upper_bound(count);
    const auto* nearest = next != open_.begin() ? &*std::prev(next) : nullptr;
    if (nearest != nullptr && nearest->first == count) return nearest->second;

    Target target = {.path = path(count)};
    int from = nearest != nullptr ? nearest->second.fd.get() : AT_FDCWD;
    const auto enter = [&](const std::string& step) {
        // To write in a directory one need not be able to read it.
        int fd = openat(from, step.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (fd < 0 && errno == EACCES) {
            fd = openat(from, (step + "/.").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
        }
        if (fd < 0) throw Error(messages_.about(step, with_cause("Cannot open", errno)));
        target.fd.reset(from = fd);
    };
    if (count == 0) enter(".");
    for (size_t step = nearest != nullptr ? nearest->first : 0; step < count; step++) {
        enter(steps_[step]);
    }
    if (const auto here = target.path.starts_with('/') ? "/" : working_directory()) {
        target.real_path = canonical_path(*here, target.path);
        if (target.real_path == "/") target.real_path = "";
    }
    return open_.emplace(count, std::move(target)).first->second;
}

}  // namespace ac::tarx
