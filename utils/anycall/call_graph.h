// Which system call follows which, after Cosy, and the loops that make up that traffic.
//
// Each thread's calls pile up on a path. A call that is on the path already closes a loop, which is
// counted and taken off. So every call is in one loop at most, and an inner loop does not hide the
// outer one.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ac::admin {

class CallGraph {
  public:
    struct Loop {
        std::vector<std::string> calls;
        uint64_t turns;

        uint64_t weight() const { return turns * calls.size(); }
    };

    // A line from strace -f. Any that does not start a call or end a thread is passed over.
    void read(std::string_view line);

    uint64_t total() const { return total_; }
    // Those with most calls first.
    std::vector<Loop> loops() const;
    // For Graphviz.
    std::string dot() const;

  private:
    void add(std::vector<std::string>& path, const std::string& call);

    uint64_t total_ = 0;
    std::map<std::string, uint64_t> calls_;
    std::map<std::pair<std::string, std::string>, uint64_t> edges_;
    std::map<std::string, std::vector<std::string>> paths_;  // by thread
    std::map<std::vector<std::string>, uint64_t> loops_;
};

}  // namespace ac::admin
