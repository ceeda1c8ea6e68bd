#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bpf/magic.h"
#include "common/run/runner.h"

namespace ac::magicgrep {

// What went wrong in place of a path, or with one.
struct Problem {
    std::string message;
    bool about_a_file = true;  // which -s keeps quiet
};

// The paths of one job, in a runner's window.
class Chunk {
  public:
    Chunk(Runner& runner, const magic_rules& rules, unsigned capacity);

    void clear();
    // Whether any path, which is shorter than PATH_MAX, would fit.
    bool has_room() const;
    void add(std::string_view path);
    // A path of any length, into an empty chunk, which it fills.
    void add_deep(std::string_view path);
    // A line that stands for PATH only if a file has that very name; otherwise for the first of
    // PLAINER, which are parts of it, that one has, or else for the last. An empty one drops it.
    void add_doubtful(std::string_view path, std::vector<std::string_view> plainer);
    // Comes after the chunk's paths, and leaves no room for more.
    void end_with(Problem problem) { problem_ = std::move(problem); }
    bool empty() const { return window_.count == 0 && !problem_; }

    void scan();

    unsigned size() const { return window_.count; }
    std::string_view path(unsigned index) const;
    // A magic_verdict or a negative errno.
    int result(unsigned index) const { return window_.items[index].result; }
    const std::optional<Problem>& problem() const { return problem_; }

  private:
    struct Doubt {
        unsigned index;
        std::vector<std::string_view> plainer;  // in the window
    };

    void settle_doubts();
    void scan_deep();

    Runner& runner_;
    magic_window& window_;
    unsigned capacity_;
    unsigned name_bytes_ = 0;
    std::vector<Doubt> doubts_;
    std::string deep_path_;
    std::optional<Problem> problem_;
};

}  // namespace ac::magicgrep
