#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace ac::test {

// A tmpfs, for trees that a disk would take minutes to make and remove.
std::string memory_directory();

// A directory under $TMPDIR that every user can enter, removed with all it holds. Names are
// relative to it, and missing parents are made.
class TempDir {
  public:
    TempDir();
    explicit TempDir(const std::string& parent);
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    const std::string& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ + "/" + name; }

    void file(const std::string& name, const std::string& content, mode_t mode = 0644) const;
    // A file of that size with no blocks.
    void hole(const std::string& name, uint64_t size) const;
    void directory(const std::string& name, mode_t mode = 0755) const;
    void symlink(const std::string& name, const std::string& target) const;
    void hard_link(const std::string& name, const std::string& existing) const;
    void fifo(const std::string& name) const;

  private:
    std::string with_parents(const std::string& name) const;

    std::string path_;
};

}  // namespace ac::test
