// The ways to show what was measured.
#pragma once

#include <memory>

#include "common/format/timestamp.h"
#include "common/io/output.h"
#include "utils/du/settings.h"
#include "utils/du/tree/tree.h"
#include "utils/du/usage.h"

namespace ac::du {

struct Line {
    std::string_view path;
    Usage usage;
    size_t depth = 0;
    unsigned mode = 0;  // the file's; 0 for the grand total
    // Entries are numbered as they are met. This one has FIRST, and those under it come before END.
    uint64_t first = 0;
    uint64_t end = 0;
    std::optional<uint64_t> earlier;  // with --since, its amount then
    // If it comes from a tree.
    const Tree* tree = nullptr;
    NodeId node = no_node;

    // Its amount, or with --since by how much that has grown.
    uint64_t ranked_amount(bool of_inodes) const {
        return usage.amount(of_inodes) - std::min(usage.amount(of_inodes), earlier.value_or(0));
    }
    bool holds(uint64_t number) const { return first < number && number < end; }
};

// Whether -d and -t let a line through.
bool is_selected(const Settings& settings, size_t depth, uint64_t amount);

// With its sign, as in +1.5G.
std::string growth_text(uint64_t amount, uint64_t earlier, const BlockSize& unit);

// Gets each entry that the options select, after all that is under it.
class Report {
  public:
    virtual ~Report() = default;
    virtual void add(const Line& line) = 0;
    virtual void finish(const Line& total) = 0;
};

// GNU's lines, or JSON Lines.
class LineReport : public Report {
  public:
    LineReport(const Settings& settings, Output& output);
    void add(const Line& line) override;
    void finish(const Line& total) override;

    // The columns of a line.
    void append_amount(std::string& out, const Usage& usage) const;
    void append_time(std::string& out, const Usage& usage);

  private:
    void append_json(std::string& out, const Line& line) const;

    const Settings& settings_;
    Output& output_;
    TimestampFormatter time_formatter_;
};

class DfComparison;

// The one that the options ask for. DF may be null.
std::unique_ptr<Report> make_report(const Settings& settings, Output& output,
                                    const DfComparison* df);

}  // namespace ac::du
