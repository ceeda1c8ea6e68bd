// The options that only -c heeds. Most are accepted with any operation, as GNU does.
#pragma once

#include "common/cli/options.h"
#include "utils/tarx/cli/settings.h"

namespace ac::tarx {

class CreateOptions {
  public:
    explicit CreateOptions(Settings& settings) : settings_(settings) {}

    void add_to(Options& options);
    // Takes TEXT for GNU's --mode, if chmod would.
    bool take_mode(std::string_view text);
    void choose_v7() { format_ = OutputFormat::v7; }
    // For -c, after the last option. COMPRESSION is the program that an option has named, if any.
    void settle(const std::string& compression);
    // For another operation: throws if an option was given that would mean something to GNU.
    void refuse_unless_creating() const;

  private:
    // Dates are read late, since only -c needs them to be valid.
    struct Date {
        std::string option;
        std::string text;
    };

    void add_format_options(Options& options);
    void add_status_options(Options& options);
    void add_file_options(Options& options);
    void settle_format();
    void settle_compression(const std::string& compression);
    std::optional<timespec> time_of(const Date& date) const;

    Settings& settings_;
    std::optional<OutputFormat> format_;
    bool by_suffix_ = false;
    std::vector<std::string> user_;
    std::vector<std::string> group_;
    std::string sparse_version_;
    Date mtime_;
    Date newer_;
    std::vector<std::string> pax_options_;
};

// The values of --pax-option. Throws UsageError.
PaxOptions parse_pax_options(std::span<const std::string> lists);

// A date as GNU reads them, or the name of a file that starts with / or a dot, for its time.
// Throws UsageError.
timespec parse_time(const std::string& text);

}  // namespace ac::tarx
