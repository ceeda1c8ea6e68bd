// What tarx tells its user, and the exit status that follows from it.
#pragma once

#include <bitset>
#include <string>
#include <string_view>

#include "common/format/quote.h"

namespace ac::tarx {

// The keywords of --warning that we have.
enum class Warning {
    alone_zero_block,
    cachedir,
    contiguous_cast,
    existing_file,
    failed_read,
    file_changed,
    file_ignored,
    file_removed,
    file_shrank,
    file_unchanged,
    filename_with_nuls,
    ignore_archive,
    ignore_newer,
    record_size,
    timestamp,
    unknown_cast,
    unknown_keyword,
    xattr_write,
    xdev,
    count,
};

using Warnings = std::bitset<static_cast<size_t>(Warning::count)>;

// How names are shown: --quoting-style, --quote-chars and --no-quote-chars.
struct Quoting {
    QuotingStyle style = QuotingStyle::escape;
    std::string extra;

    // In a listing.
    void append(std::string& out, std::string_view name) const {
        append_quoted(out, name, style, AsciiSet(extra));
    }
    // At the start of a diagnostic, as in "NAME: Cannot open".
    std::string before_colon(std::string_view name) const {
        return quote(name, style, AsciiSet(extra + ":"));
    }
};

class Messages {
  public:
    enum class Type {
        listing,     // whole lines, for stdout or wherever the listing goes
        raw,         // for stderr, as it is
        notice,      // a diagnostic, without the tool's name and the newline
        error,       // the same, and the exit status becomes 2
        difference,  // as a listing, though it may be empty, and the exit status is at least 1
    };

    Messages(Warnings warnings, Quoting quoting)
        : warnings_(warnings), quoting_(std::move(quoting)) {}
    virtual ~Messages() = default;

    virtual void say(Type type, std::string_view text) = 0;

    void notice(std::string_view text) { say(Type::notice, text); }
    void error(std::string_view text) { say(Type::error, text); }
    void warn(Warning warning, std::string_view text) {
        if (wants(warning)) notice(text);
    }

    bool wants(Warning warning) const { return warnings_[static_cast<size_t>(warning)]; }
    const Quoting& quoting() const { return quoting_; }
    // "NAME: TEXT"
    std::string about(std::string_view name, std::string_view text) const {
        return quoting_.before_colon(name).append(": ").append(text);
    }

  private:
    Warnings warnings_;
    Quoting quoting_;
};

}  // namespace ac::tarx
