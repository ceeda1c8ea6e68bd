#pragma once

#include "common/run/engine.h"
#include "utils/tarx/archive_file.h"
#include "utils/tarx/cli/settings.h"

namespace ac::tarx {

// The tar stream: the archive's file, through a decoder if it needs one.
class Stream {
  public:
    // Reads the first bytes. Throws Error.
    Stream(const Settings& settings, Engine& engine, const Messages& messages);

    ArchiveFile& file() { return file_; }
    Input& input() { return *input_; }
    ReaderSettings for_reader(ReaderSettings settings) const {
        settings.decoded = decoder_ != nullptr;
        return settings;
    }
    // How much of the file has been used, if that is known.
    std::optional<uint64_t> used() const;

    // After the end marker. Throws StreamError if what follows it is not in order.
    void finish(Messages& messages);

  private:
    ArchiveFile file_;
    bool is_filtered_;
    std::unique_ptr<Source> decoder_;
    std::optional<Input> input_;
};

}  // namespace ac::tarx
