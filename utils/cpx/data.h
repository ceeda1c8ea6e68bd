// The bytes of one file, by a clone, by the kernel or through a buffer, and with its holes.
#pragma once

#include <map>
#include <memory>

#include "utils/cpx/metadata.h"

namespace ac::cpx {

// The destination is written from start to end, so at any moment it is a prefix of the source.
class DataCopier {
  public:
    DataCopier(const Settings& settings, Report& report) : settings_(settings), report_(report) {}

    // Both files are open at their start, and a regular destination is empty.
    bool copy(const Copy& copy, int from, int to);
    // For --debug: how the last one went.
    std::string method() const;

  private:
    // What a pair of file systems has refused.
    struct Refusals {
        int clone = 0;  // an errno
        bool offload = false;
    };

    int clone();
    bool refuse_clone(int error);
    bool copy_extents(off_t start);
    // These copy until the position is END, or the source ends.
    bool copy_range(off_t end);
    bool copy_by_offload(off_t end, bool& is_done);
    bool copy_by_buffer(off_t end);
    bool put(std::string_view bytes);
    bool skip(off_t size);
    bool end_hole();

    const Settings& settings_;
    Report& report_;
    std::map<std::pair<dev_t, dev_t>, Refusals> refusals_;
    std::unique_ptr<char[]> buffer_;

    struct Current {
        const Copy* copy = nullptr;
        int from = -1;
        int to = -1;
        Refusals* refusals = nullptr;
        off_t position = 0;
        off_t hole = 0;  // just before the position, and not made yet
        bool finds_zeros = false;
        bool seeks_holes = false;
        const char* offload = "unknown";
        const char* reflink = "no";
        const char* detection = "unknown";
    } now_;
};

}  // namespace ac::cpx
