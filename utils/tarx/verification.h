// -W: reads a new archive back, and compares it with the files that it was made from.
#pragma once

#include "utils/tarx/compare/comparer.h"
#include "utils/tarx/create/archiver.h"
#include "utils/tarx/stream.h"

namespace ac::tarx {

class Verification : private Messages {
  public:
    // Opens the archive. Throws Error, as the functions do.
    Verification(const Settings& settings, Engine& engine, Messages& console);

    // The next members, with their ORIGINS, which start from the current directory.
    void compare(const std::deque<Origin>& origins);
    // Whether the archive has ended, and all of it was right.
    bool finish();

  private:
    void say(Type type, std::string_view text) override;
    void undo_options(Member& member, const Origin& origin) const;

    const Settings& settings_;
    Messages& console_;
    bool is_right_ = true;
    Stream stream_;
    Comparer comparer_;
    Reader reader_;
};

}  // namespace ac::tarx
