// Users and groups as a listing shows them.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

namespace ac::lsx {

struct Account {
    std::string text;  // the name, or the number if there is none
    size_t width = 0;
    bool named = false;
};

// For one thread, so that a line of a listing takes no lock and measures no name.
class Accounts {
  public:
    enum class Kind { users, groups };

    Accounts(Kind kind, bool numeric) : kind_(kind), numeric_(numeric) {}

    const Account& operator[](uint32_t id) {
        if (last_ == nullptr || id != last_id_) find(id);
        return *last_;
    }

  private:
    void find(uint32_t id);

    Kind kind_;
    bool numeric_;
    std::unordered_map<uint32_t, Account> known_;
    uint32_t last_id_ = 0;
    const Account* last_ = nullptr;
};

}  // namespace ac::lsx
