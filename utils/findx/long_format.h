// The lines of -ls.
#pragma once

#include "utils/findx/file.h"

namespace ac::findx {

// A column widens when something does not fit, and stays so. Lines therefore come in order, from
// one object for all files.
class LongFormat {
  public:
    explicit LongFormat(time_t now);

    // FILE has loaded its status.
    void append(std::string& out, File& file);

  private:
    time_t now_;
    bool counts_half_kilobytes_;
    size_t inode_ = 9, blocks_ = 6, links_ = 3, user_ = 8, group_ = 8, size_ = 8;
    size_t major_ = 3, minor_ = 3;
};

}  // namespace ac::findx
