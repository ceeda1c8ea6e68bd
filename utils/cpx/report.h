// All that cpx says, and its exit status. For the main thread.
#pragma once

#include <functional>
#include <optional>

#include "common/io/live_line.h"
#include "common/io/output.h"
#include "utils/cpx/location.h"
#include "utils/cpx/settings.h"

namespace ac::cpx {

class Report {
  public:
    using Action = std::function<void()>;

    explicit Report(const Settings& settings);

    // While earlier files are still being copied, each message goes through this to wait its turn.
    void keep_order_with(std::function<void(Action)> in_turn) { in_turn_ = std::move(in_turn); }

    void say(std::string line);
    void warn(std::string message);
    // These make the status 1, and return false.
    bool fail(std::string message);
    bool fail(std::string_view what, const Location& location, int error);
    bool replaced(const Location& source);
    bool fail_silently() { return ok_ = false; }

    // For -v.
    void copying(const Location& from, const Location& to, const Location* backup = nullptr);
    void removed(const Location& location);

    bool ask(const std::string& question);

    void count(uint64_t files, uint64_t bytes);
    uint64_t files() const { return files_; }

    // Returns whether all went well.
    bool finish();

  private:
    std::string summary() const;

    const bool verbose_;
    const bool on_terminal_;
    bool ok_ = true;
    Output output_;
    std::function<void(Action)> in_turn_ = [](const Action& action) { action(); };

    std::optional<LiveLine> progress_;
    LiveLine::Time start_{};
    uint64_t files_ = 0;
    uint64_t bytes_ = 0;
};

}  // namespace ac::cpx
