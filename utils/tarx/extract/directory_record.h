// All that tarx remembers of a directory whose metadata it sets, and its form in a SpillMap.
#pragma once

#include "utils/tarx/extract/metadata.h"

namespace ac::tarx {

struct DirectoryRecord {
    std::string name;  // for messages
    fs::Metadata metadata;
    bool can_open = true;
    uint64_t serial = 0;  // its place among the records, in archive order

    // The directory as it is before it gets that metadata, while members are made in it.
    uint32_t working_mode = 0;
    unpack_owner working_owner{};
    std::vector<fs::ExtendedAttribute> working_acls;  // once the metadata has replaced either

    std::string encode() const;
    static DirectoryRecord decode(std::string_view bytes);
};

}  // namespace ac::tarx
