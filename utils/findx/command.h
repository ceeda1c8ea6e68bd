// -exec, -execdir, -ok and -okdir.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/io/descriptors.h"
#include "utils/findx/file.h"
#include "utils/findx/sinks.h"

namespace ac::findx {

class Command {
  public:
    // Takes the words up to ";" or "{} +" from REST. ACTION is such as "-exec". Throws Error.
    Command(const std::string& action, std::span<char*>& rest, Sinks& sinks);

    bool asks() const { return asks_; }
    bool collects_by_directory() const { return collects_ && in_directory_; }

    // Runs it for FILE and returns whether that succeeded, or else collects FILE for a later run.
    bool apply(File& file);
    // Runs it for the files that it has collected.
    void flush();

  private:
    // As in GNU, so that batches end at the same files.
    static constexpr size_t max_bytes = 128 * 1024;

    bool run(std::span<const std::string> words, std::span<const std::string> files);
    bool is_confirmed(File& file);

    Sinks& sinks_;
    std::vector<std::string> words_;  // without the {} of one that collects
    bool asks_;
    bool in_directory_;
    bool collects_ = false;

    std::vector<std::string> files_;
    size_t word_bytes_ = 0;
    size_t file_bytes_ = 0;
    UniqueFd directory_;
};

}  // namespace ac::findx
