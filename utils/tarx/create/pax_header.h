// The records of a pax extended header, and its name.
#pragma once

#include <string_view>

#include "utils/tarx/create/settings.h"

namespace ac::tarx {

class PaxRecords {
  public:
    explicit PaxRecords(const PaxOptions& options) : options_(options) {}

    // These leave out what --pax-option deletes or forces.
    void add(std::string_view keyword, std::string_view value);
    void add_number(std::string_view keyword, uint64_t value);
    void add_time(std::string_view keyword, timespec time);
    // In UTF-8, if the locale's text can be converted.
    void add_text(std::string_view keyword, const std::string& text);
    void add_attribute(std::string_view name, std::string_view value);

    void add_all(const std::vector<PaxOptions::Record>& records);

    const std::string& text() const { return text_; }
    void clear() { text_.clear(); }

  private:
    void append(std::string_view keyword, std::string_view value);

    const PaxOptions& options_;
    std::string text_;
};

// What extended headers are named for: a file's path before --transform.
struct HeaderSubject {
    std::string_view path;
    std::string_view safe_path;  // without an unsafe start
};

// FORMAT with %d and %f for the two parts of the path, %p for the process and %n for 1.
std::string header_name(std::string_view format, const HeaderSubject& subject);

}  // namespace ac::tarx
