// --dir-size: what `du -sb` and `du -s` say of a directory, in place of its own size and blocks.
#pragma once

#include "common/fs/walk.h"
#include "utils/lsx/printer.h"
#include "utils/lsx/settings.h"

namespace ac::lsx {

class DirectorySizes {
  public:
    DirectorySizes(const Settings& settings, Engine& engine, Printer& printer);

    // FILES lie in PATH, which is empty for operands. Each is counted apart from the others.
    void fill_in(std::span<File* const> files, const std::string& path);

    uint64_t seen() const { return walk_.seen(); }

  private:
    bool has_total(const File& file, const std::string& path) const;
    void add_up(std::span<File* const> directories, const std::string& path);

    const Settings& settings_;
    fs::Walk walk_;
    Printer& printer_;
};

}  // namespace ac::lsx
