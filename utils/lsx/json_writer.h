// --json: one object for each file.
#pragma once

#include "utils/lsx/accounts.h"
#include "utils/lsx/settings.h"

namespace ac::lsx {

// For one thread.
class JsonWriter {
  public:
    explicit JsonWriter(const Settings& settings);

    // Appends a whole line. DIRECTORY is empty for an operand.
    void append(std::string& out, const File& file, std::string_view directory);

  private:
    Accounts users_;
    Accounts groups_;
    std::string path_;
};

}  // namespace ac::lsx
