#include "utils/du/tree/name_pool.h"

#include <algorithm>

#include "common/io/diagnostics.h"

namespace ac::du {

uint64_t NamePool::add(std::string_view name) {
    if (name.size() >= block_bytes) throw Error("a name is 1 MiB long or more");
    if (name.find('\0') != std::string_view::npos) throw Error("a name has a NUL in it");
    if (const uint64_t limit = blocks_.size() * block_bytes; end_ + name.size() >= limit) {
        if (limit > max_offset) throw Error("the names take more than 256 GiB");
        blocks_.push_back(std::make_unique_for_overwrite<char[]>(block_bytes));
        end_ = limit;
    }
    const uint64_t offset = end_;
    *std::ranges::copy(name, blocks_.back().get() + offset % block_bytes).out = '\0';
    end_ += name.size() + 1;
    return offset;
}

}  // namespace ac::du
