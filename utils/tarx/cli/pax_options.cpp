#include <algorithm>
#include <charconv>

#include "common/fs/glob.h"
#include "utils/tarx/cli/create_options.h"

namespace ac::tarx {
namespace {

// Without these, a sparse file's data would land in the wrong places.
constexpr std::string_view protected_keywords[] = {
    "GNU.sparse.major",  "GNU.sparse.map",       "GNU.sparse.minor",
    "GNU.sparse.name",   "GNU.sparse.numblocks", "GNU.sparse.numbytes",
    "GNU.sparse.offset", "GNU.sparse.realsize",  "GNU.sparse.size"};

time_t parse_seconds(const std::string& text) {
    time_t seconds = 0;
    const char* const end = text.c_str() + text.size();
    const auto [stop, error] = std::from_chars(text.c_str(), end, seconds);
    if (error != std::errc() || stop != end) throw UsageError("Invalid time stamp");
    return seconds;
}

void apply_pax_option(std::string_view option, PaxOptions& pax) {
    const size_t equals = option.find('=');
    if (equals == std::string_view::npos) {
        throw UsageError("Keyword " + quote(option, QuotingStyle::escape) +
                         " is unknown or not yet implemented");
    }
    std::string keyword(option.substr(0, equals));
    const bool is_forced = keyword.ends_with(':');
    if (is_forced) keyword.pop_back();
    if (keyword.empty()) throw UsageError("Malformed pax option: " + quote_value(option));
    std::string value(option.substr(equals + 1));
    value.erase(0, value.find_first_not_of(" \t\n"));
    if (value.starts_with('{') && value.ends_with('}')) {
        value = std::to_string(parse_time(value.substr(1, value.size() - 2)).tv_sec);
    }

    if (keyword == "delete") {
        const auto matches = [&](auto one) { return fs::glob_matches(value.c_str(), one); };
        if (std::ranges::any_of(protected_keywords, matches)) {
            throw UsageError("Pattern " + quote_value(value) + " cannot be used");
        }
        pax.deleted.push_back(value);
    } else if (keyword == "exthdr.name") {
        pax.header_name = value;
    } else if (keyword == "globexthdr.name") {
        pax.global_header_name = value;
    } else if (keyword == "exthdr.mtime") {
        pax.header_time = parse_seconds(value);
    } else if (keyword == "globexthdr.mtime") {
        pax.global_header_time = parse_seconds(value);
    } else if (std::ranges::count(protected_keywords, keyword) > 0) {
        throw UsageError("Keyword " + keyword + " cannot be overridden");
    } else {
        auto& records = is_forced ? pax.forced : pax.global;
        records.insert(records.begin(), {keyword, value});
    }
}

}  // namespace

PaxOptions parse_pax_options(std::span<const std::string> lists) {
    const std::string process = getenv("POSIXLY_CORRECT") != nullptr ? ".%p" : "";
    const char* temporary = getenv("TMPDIR");
    PaxOptions pax = {
        .header_name = "%d/PaxHeaders" + process + "/%f",
        .global_header_name = std::string(temporary != nullptr ? temporary : "/tmp") +
                              "/GlobalHead" + process + ".%n",
    };
    for (const std::string& list : lists) {
        for (const std::string_view option : split_at_commas(list)) {
            if (!option.empty()) apply_pax_option(option, pax);
        }
    }
    return pax;
}

}  // namespace ac::tarx
