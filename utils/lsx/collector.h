// Turns the walk's entries into files, on the walk's threads.
#pragma once

#include <forward_list>

#include "common/fs/walk_options.h"
#include "utils/lsx/settings.h"
#include "utils/lsx/text.h"

namespace ac::lsx {

struct Problem {
    std::string message;
    int status = 0;
    size_t before_file = 0;  // its place among the files that were collected with it
};

// The files of one batch. Their strings point into the batch, whose entries are cut down to the
// subdirectories that will be listed.
struct Collected : fs::Prepared {
    std::vector<File> files;
    std::vector<Problem> problems;
    std::vector<const File*> subdirectories;  // one for each of the batch's entries
    std::forward_list<std::string> strings;   // those of the files that are not in the batch
    // The finished listing, if the batch is a whole directory. Its entries are then in order too.
    std::optional<Text> text;

    size_t bytes() const override;
};

// Any number of threads may share one.
class Collector {
  public:
    explicit Collector(const Settings& settings);

    // PATH is that of the batch's directory, and empty for operands.
    std::unique_ptr<Collected> collect(fs::DirBatch& batch, const std::string& path) const;

  private:
    class Scan;

    const Settings& settings_;
    uint32_t stat_types_;
    // For hyperlinks.
    std::string working_directory_ = "/";
    int working_directory_error_ = 0;
};

// As in its heading. Empty for the directory that holds the operands.
std::string path_of(const fs::Directory& directory);

}  // namespace ac::lsx
