// The values of options, as GNU tar reads them. Each throws Error or UsageError for a bad one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "utils/tarx/messages.h"

namespace ac::tarx {

size_t parse_blocking_factor(std::string_view text);  // in bytes
size_t parse_record_size(std::string_view text);
size_t parse_strip_components(std::string_view text);
uint64_t parse_occurrence(std::string_view text);
uint64_t parse_checkpoint_interval(std::string_view text);
QuotingStyle parse_quoting_style(std::string_view text);

// Those that only -v or their own keyword turns on.
Warnings verbose_warnings();
void apply_warning(Warnings& warnings, std::string_view keyword);

// Whether GNU would look for the archive on another host.
bool is_remote(std::string_view archive);
// For --one-top-level: "a" for "dir/a.tar.gz".
std::string top_level_of(std::string_view archive);

}  // namespace ac::tarx
