// A file as a line of JSON, for lsx --json and findx -json.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace ac {

// An empty name and a null string are left out.
struct JsonStatus {
    uint64_t size, blocks, inode;
    uint32_t links, uid, gid;
    std::string_view user, group;
    std::optional<timespec> time;
    dev_t device;  // that a special file stands for
    const char* target;
    bool has_acl;
    const char* context;
};

// Without a STATUS, only the type in MODE counts.
void append_file_json(std::string& out, std::string_view path, std::string_view name, mode_t mode,
                      const JsonStatus* status);

}  // namespace ac
