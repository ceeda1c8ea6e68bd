#pragma once

#include "common/fs/walk.h"
#include "utils/magicgrep/path_list.h"
#include "utils/magicgrep/settings.h"

namespace ac::magicgrep {

// Every path to scan, in order: the operands, the regular files under those that are directories,
// and the list on standard input in place of "-". For one thread at a time.
class PathSource {
  public:
    // The threads that scan must have taken their descriptors.
    PathSource(const Settings& settings, Engine& engine);

    // The programs that the operands call for.
    static std::vector<const Backends*> programs_for(const Settings& settings);

    // Leaves the chunk empty only at the end.
    void fill(Chunk& chunk);

  private:
    // Both return false when their source is used up.
    bool fill_from_list(Chunk& chunk);
    bool fill_from_walk(Chunk& chunk);
    void take_entry(Chunk& chunk, const fs::Visit& visit);
    void report(Chunk& chunk, const fs::Visit& visit, int error) const;
    void report(Chunk& chunk, const fs::Visit& visit, std::string_view cause) const;

    char delimiter_;
    bool devices_;
    bool no_messages_;
    std::span<const std::string_view> operands_;
    Exclusions exclusions_;
    std::optional<PathList> list_;
    std::optional<fs::Walk> walk_;
    Anchors anchors_;
    bool walking_ = false;
    std::optional<Anchors::Route> next_file_;  // which was for another chunk
};

}  // namespace ac::magicgrep
