// The administrator's policy, which policy.toml describes.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "utils/anycall/loader.h"

namespace ac::admin {

constexpr const char* default_policy_path = "/etc/anycall/policy.toml";
constexpr const char* default_group = "anycall";

// What the policy allows one program.
struct Rules {
    bool enabled = true;
    bool write = true;
    CallSet calls = ~CallSet();
    std::optional<std::vector<uint32_t>> users;
    std::optional<std::vector<uint32_t>> groups;
    uint64_t max_calls = ANYCALL_DEFAULT_CALLS;
    uint32_t max_time_ms = ANYCALL_DEFAULT_TIME_MS;
    uint64_t max_pinned_bytes = ANYCALL_NO_LIMIT;

    // FILE:LINE:COLUMN, for errors.
    std::string place_of_write;
    std::string place_of_calls;
};

class Policy {
  public:
    // The one for when there is no file: every program, for root and the default group.
    Policy();
    // KNOWN are the programs that TEXT may name without more ado. Throws Error, with the place.
    Policy(std::string_view text, std::string_view path, std::span<const std::string> known);

    // Nothing if the program is disabled or left out. Throws Error if it needs more than it is
    // allowed.
    std::optional<anycall_grant> grant_for(const Needs& needs, bool is_built_in) const;

  private:
    Rules default_;
    std::map<std::string, Rules, std::less<>> programs_;
};

}  // namespace ac::admin
