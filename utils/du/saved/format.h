// Saved scans, in ncdu's JSON format:
//
//     [1, 2, {"progname": ...}, [{"name": "/root"}, {"name": "file"}, [{"name": "directory"},
//     ...]]]
//
// A directory is an array that starts with its own fields. Names are bytes, so the text is valid
// UTF-8 only if they are. docs/saved-scans.md lists the fields.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "utils/du/tree/tree.h"

namespace ac::du {

// A newer minor version only adds fields.
inline constexpr int scan_major_version = 1;
inline constexpr int scan_minor_version = 2;

// The values of "excluded", in the order of the enum.
inline constexpr std::string_view exclusion_names[] = {"", "pattern", "otherfs", "kernfs",
                                                       "frmlnk"};

// What a saved scan says about itself.
struct ScanInfo {
    std::string root;
    int64_t time = no_time;
};

// Fills an empty tree from the file NAME, where "-" is stdin. Throws Error with the name and cause.
ScanInfo read_scan(const std::string& name, Tree& tree);

// Gives the text to WRITE in pieces.
void write_scan(const Tree& tree, const ScanInfo& info,
                const std::function<void(std::string_view)>& write);

}  // namespace ac::du
