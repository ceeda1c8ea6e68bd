// Puts the files of one listing in order.
#pragma once

#include <functional>
#include <vector>

#include "utils/lsx/collation.h"
#include "utils/lsx/file.h"

namespace ac::lsx {

enum class SortKey { none, name, size, time, version, extension, width };

struct Order {
    SortKey key = SortKey::name;
    bool reverse = false;
    bool directories_first = false;
};

// Files that nothing tells apart stay in the order given, also in reverse. WIDTH is needed only
// for SortKey::width, and is called only on this thread.
void sort_files(std::vector<const File*>& files, Order order, const Collation& collation,
                unsigned threads = 1, const std::function<size_t(const File&)>& width = {});

}  // namespace ac::lsx
