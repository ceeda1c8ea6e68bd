#include "common/fs/accounts.h"

#include <grp.h>
#include <pwd.h>

#include <map>
#include <mutex>

namespace ac::fs {
namespace {

// An archive may hold any number of names, of any length.
constexpr size_t max_cached_accounts = 1024;
constexpr size_t max_account_name = 1024;

// Guards the buffers that glibc answers in, as well as the caches.
std::mutex accounts_mutex;

template <typename Key, typename Value>
class AccountCache {
  public:
    std::optional<Value> get(const auto& key, const auto& look_up) {
        const std::scoped_lock lock(accounts_mutex);
        if (const auto found = answers_.find(key); found != answers_.end()) return found->second;
        if (answers_.size() >= max_cached_accounts) answers_.clear();
        const Key owned(key);
        return answers_.emplace(owned, look_up(owned)).first->second;
    }

  private:
    std::map<Key, std::optional<Value>, std::less<>> answers_;
};

bool can_be_account_name(std::string_view name) {
    return !name.empty() && name.size() <= max_account_name &&
           name.find('\0') == std::string_view::npos;
}

}  // namespace

std::optional<std::string> user_name(uint32_t uid) {
    static AccountCache<uint32_t, std::string> cache;
    return cache.get(uid, [](uint32_t id) {
        const passwd* found = getpwuid(id);
        return found != nullptr ? std::optional<std::string>(found->pw_name) : std::nullopt;
    });
}

std::optional<std::string> group_name(uint32_t gid) {
    static AccountCache<uint32_t, std::string> cache;
    return cache.get(gid, [](uint32_t id) {
        const group* found = getgrgid(id);
        return found != nullptr ? std::optional<std::string>(found->gr_name) : std::nullopt;
    });
}

std::optional<uint32_t> user_id(std::string_view name) {
    if (!can_be_account_name(name)) return std::nullopt;
    static AccountCache<std::string, uint32_t> cache;
    return cache.get(name, [](const std::string& text) {
        const passwd* found = getpwnam(text.c_str());
        return found != nullptr ? std::optional(found->pw_uid) : std::nullopt;
    });
}

std::optional<uint32_t> group_id(std::string_view name) {
    if (!can_be_account_name(name)) return std::nullopt;
    static AccountCache<std::string, uint32_t> cache;
    return cache.get(name, [](const std::string& text) {
        const group* found = getgrnam(text.c_str());
        return found != nullptr ? std::optional(found->gr_gid) : std::nullopt;
    });
}

}  // namespace ac::fs
