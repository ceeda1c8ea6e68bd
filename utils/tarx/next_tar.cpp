#include "utils/tarx/next_tar.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/io/descriptors.h"

namespace ac::tarx {
namespace {

// A script may call us back, and so may a program that we cannot read. Those that have been tried
// are listed in this variable. Its name is in every build of tarx, and so marks a copy too.
constexpr const char* tried_variable = "ANYCALL_TARS_TRIED";

struct Candidate {
    std::string path;
    std::string identity;  // whatever the path
    bool is_tarx;
    bool may_call_back;
};

std::vector<Candidate> tars_on_path() {
    const char* value = getenv("PATH");
    const std::string entries = std::string(value != nullptr ? value : "/bin:/usr/bin") + ':';
    std::vector<Candidate> found;
    for (size_t at = 0; at < entries.size(); at = entries.find(':', at) + 1) {
        const std::string entry = entries.substr(at, entries.find(':', at) - at);
        const std::string path = fs::join_path(entry.empty() ? "." : entry, "tar");
        struct stat status{};
        if (access(path.c_str(), X_OK) != 0 || stat(path.c_str(), &status) != 0) continue;
        if (!S_ISREG(status.st_mode)) continue;
        std::string content;
        const bool is_binary = read_named(path, content) == 0 && content.starts_with("\177ELF");
        found.push_back(
            {path, "[" + std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino) + "]",
             is_binary && content.find(tried_variable) != std::string::npos, !is_binary});
    }
    return found;
}

}  // namespace

void exec_next_tar(std::span<char*> arguments, const Unsupported& reason) {
    std::vector<Candidate> tars = tars_on_path();
    std::ranges::rotate(tars, std::ranges::find_if(tars, &Candidate::is_tarx));
    const char* inherited = getenv(tried_variable);
    const std::string tried = inherited != nullptr ? inherited : "";
    const auto next = std::ranges::find_if(tars, [&](const Candidate& tar) {
        return !tar.is_tarx && tried.find(tar.identity) == std::string::npos;
    });
    if (next == tars.end()) {
        throw Error(std::string(reason.what()) + "; and PATH has no other tar to hand this to");
    }
    if (next->may_call_back) setenv(tried_variable, (tried + next->identity).c_str(), 1);
    // The system ends main's arguments with a null.
    execvp(next->path.c_str(), arguments.data());
    throw Error(with_cause(quote_if_needed(next->path) + ": Cannot exec", errno));
}

}  // namespace ac::tarx
