// Turns the walker's entries into files, on the walker's threads.
#pragma once

#include <forward_list>

#include "common/walk/part.h"
#include "utils/lsx/settings.h"
#include "utils/lsx/text.h"

namespace ac::lsx {

struct Problem {
    std::string message;
    int status = 0;
    size_t before_file = 0;  // its place among the files of its batch
};

// The files of one part. Their strings point into the part, whose entries are cut down to the
// subdirectories that will be listed.
struct Batch : walk::Prepared {
    std::vector<File> files;
    std::vector<Problem> problems;
    std::vector<const File*> subdirectories;  // one for each of the part's entries
    std::forward_list<std::string> strings;   // those of the files that are not in the part
    // The finished listing, if the part is a whole directory. Its entries are then in order too.
    std::optional<Text> text;

    size_t bytes() const override;
};

// Any number of threads may share one.
class Collector {
  public:
    explicit Collector(const Settings& settings);

    // PATH is that of the part's directory, and empty for operands.
    std::unique_ptr<Batch> collect(walk::Part& part, const std::string& path) const;

  private:
    class Scan;

    const Settings& settings_;
    uint32_t stat_types_;
    // For hyperlinks.
    std::string working_directory_ = "/";
    int working_directory_error_ = 0;
};

// As in its heading. Empty for the directory that holds the operands.
std::string path_of(const walk::Directory& directory);

}  // namespace ac::lsx
