#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bpf/magic.h"
#include "common/run/job.h"
#include "utils/magicgrep/anchors.h"

namespace ac::magicgrep {

// What went wrong in place of a path, or with one.
struct Problem {
    std::string message;
    bool about_a_file = true;  // which -s keeps quiet
};

// The paths of one run, in a job's window.
class Chunk {
  public:
    struct Limits {
        unsigned paths;
        unsigned open_files;
        magic_opens opens;
    };

    // Without RULES, every path matches unread.
    Chunk(Job& job, const magic_rules* rules, const Limits& limits);

    void clear();
    // Whether any path, which is shorter than PATH_MAX, would fit.
    bool has_room() const;
    void add(std::string_view path);
    // Makes the paths start from ANCHOR. If it has others already, it is full instead.
    bool start_from(const std::shared_ptr<const Anchor>& anchor);
    // A line that stands for PATH only if a file has that very name; otherwise for the first of
    // PLAINER, which are parts of it, that one has, or else for the last. An empty one drops it.
    void add_doubtful(std::string_view path, std::vector<std::string_view> plainer);
    // Comes after the chunk's paths, and leaves no room for more.
    void end_with(Problem problem) { problem_ = std::move(problem); }
    bool empty() const { return window_.count == 0 && !problem_; }

    void scan();
    // Afterwards: gives those paths their results under other rules.
    void scan_some(const magic_rules& rules, std::span<const unsigned> indexes);

    unsigned size() const { return window_.count; }
    void append_path(unsigned index, std::string& text);
    // A magic_verdict or a negative errno.
    int result(unsigned index) const { return window_.items[index].result; }
    unsigned word(unsigned index) const { return window_.items[index].word; }
    // A path as the program has it, and where that starts.
    const char* name(unsigned index) const { return &window_.names[window_.items[index].name]; }
    int directory() const { return window_.directory; }
    const std::optional<Problem>& problem() const { return problem_; }

  private:
    struct Doubt {
        unsigned index;
        std::vector<std::string_view> plainer;  // in the window
    };

    void set_rules(const magic_rules& rules);
    void settle_doubts();

    Job& job_;
    magic_window& window_;
    const magic_rules* rules_;
    const magic_rules* rules_in_window_ = nullptr;
    unsigned capacity_;
    unsigned name_bytes_ = 0;
    std::vector<Doubt> doubts_;
    bool full_ = false;
    std::shared_ptr<const Anchor> anchor_;
    std::string anchor_path_;  // once it is needed
    std::optional<Problem> problem_;
};

}  // namespace ac::magicgrep
