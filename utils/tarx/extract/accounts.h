#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace ac::tarx {

// This system's ids for the names of users and groups.
class Accounts {
  public:
    std::optional<uint32_t> user(std::string_view name);
    std::optional<uint32_t> group(std::string_view name);

  private:
    using Known = std::map<std::string, std::optional<uint32_t>, std::less<>>;

    Known users_;
    Known groups_;
};

}  // namespace ac::tarx
