// The ways to show what was measured.
#pragma once

#include <memory>

#include "common/format/timestamp.h"
#include "common/io/output.h"
#include "utils/du/settings.h"
#include "utils/du/usage.h"

namespace ac::du {

struct Line {
    std::string_view path;
    Usage usage;
    size_t depth = 0;
    unsigned mode = 0;  // the file's; 0 for the grand total
};

// Gets each entry that the options select, after all that is under it.
class Report {
  public:
    virtual ~Report() = default;
    virtual void add(const Line& line) = 0;
    virtual void finish(const Usage& total) = 0;
};

// GNU's lines, or JSON Lines.
class LineReport : public Report {
  public:
    LineReport(const Settings& settings, Output& output);
    void add(const Line& line) override;
    void finish(const Usage& total) override;

    // The columns of a line.
    void append_amount(std::string& out, const Usage& usage) const;
    void append_time(std::string& out, const Usage& usage);

  private:
    void append_json(std::string& out, const Line& line) const;

    const Settings& settings_;
    Output& output_;
    TimestampFormatter time_formatter_;
};

std::unique_ptr<Report> make_top_report(const Settings& settings, Output& output);

}  // namespace ac::du
