#include "utils/tarx/extract/accounts.h"

#include <grp.h>
#include <pwd.h>

namespace ac::tarx {
namespace {

// An archive may hold any number of names, of any length.
constexpr size_t max_known = 1024;
constexpr size_t max_name = 1024;

std::optional<uint32_t> look_up(auto& known, std::string_view name, const auto& ask) {
    if (name.empty() || name.size() > max_name) return std::nullopt;
    if (const auto found = known.find(name); found != known.end()) return found->second;
    if (known.size() >= max_known) known.clear();
    const auto added = known.emplace(name, std::nullopt).first;
    return added->second = ask(added->first.c_str());
}

}  // namespace

std::optional<uint32_t> Accounts::user(std::string_view name) {
    return look_up(users_, name, [](const char* text) {
        const passwd* found = getpwnam(text);
        return found != nullptr ? std::optional(found->pw_uid) : std::nullopt;
    });
}

std::optional<uint32_t> Accounts::group(std::string_view name) {
    return look_up(groups_, name, [](const char* text) {
        const ::group* found = getgrnam(text);
        return found != nullptr ? std::optional(found->gr_gid) : std::nullopt;
    });
}

}  // namespace ac::tarx
