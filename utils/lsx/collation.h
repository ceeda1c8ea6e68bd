// Short keys that mostly predict the order of names in the locale.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <string_view>

namespace ac::lsx {

// Set the locale first. Any number of threads may share one.
class Collation {
  public:
    Collation();

    // Whether the order is that of the bytes, as in the C locale.
    bool is_bytewise() const { return bytewise_; }

    // Whether hints would speed up a sort of COUNT names. If so, they are ready on return.
    bool prepare_hints_for(size_t count) const;
    // Appends a key without NULs. Keys that differ nearly always differ as their names do, but
    // only strcoll knows: Czech, for one, sorts "ch" as one letter.
    void append_hint(std::string& out, const char* name) const;
    // The same with a key that tells case and accents apart too, at many times the cost.
    static void append_full_hint(std::string& out, const char* name);

  private:
    struct Weight {
        std::array<char, 3> bytes;
        unsigned char size;
    };

    void learn_ascii() const;
    static void append_first_level(std::string& out, const char* name);

    bool bytewise_;
    mutable std::once_flag once_;
    mutable std::atomic<bool> ready_ = false;
    mutable std::array<Weight, 128> ascii_{};
};

}  // namespace ac::lsx
