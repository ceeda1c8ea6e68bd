// The options that decide what goes into a new archive.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

namespace ac::tarx {

enum class OutputFormat { gnu, oldgnu, ustar, v7, pax };
enum class SortOrder { none, name, inode };
enum class AtimePreserve { no, replace, system };
enum class SparseVersion { v0_0, v0_1, v1_0 };

// --owner or --group. What it leaves out comes from the file, or from the other part.
struct Owner {
    std::optional<std::string> name;
    std::optional<uint32_t> id;
};

struct PaxOptions {
    struct Record {
        std::string keyword;
        std::string value;
    };

    std::vector<std::string> deleted;  // patterns
    std::vector<Record> global;        // KEYWORD=VALUE, the last first
    std::vector<Record> forced;        // KEYWORD:=VALUE, likewise
    std::string header_name;
    std::string global_header_name;
    std::optional<time_t> header_time;
    std::optional<time_t> global_header_time;
};

struct CreateSettings {
    OutputFormat format = OutputFormat::gnu;
    std::string compressor;  // a standard program's name, or empty
    SortOrder sort = SortOrder::none;
    PaxOptions pax;

    Owner user;
    Owner group;
    std::string mode;  // as for chmod, or empty
    std::optional<timespec> mtime;
    bool clamp_mtime = false;

    std::optional<timespec> newer;
    bool newer_by_ctime_too = false;
    bool one_file_system = false;
    bool hard_dereference = false;
    bool check_links = false;

    bool sparse = false;
    bool seeks_holes = true;  // or else it looks for blocks of zeros
    SparseVersion sparse_version = SparseVersion::v1_0;

    AtimePreserve atime = AtimePreserve::no;
    bool ignore_failed_read = false;
    bool remove_files = false;
    bool verify = false;
};

}  // namespace ac::tarx
