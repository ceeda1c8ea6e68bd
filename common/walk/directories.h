// The directories that work is left in, and their descriptors.
//
// Everything is opened relative to its parent's descriptor, so depth does not matter and renaming
// an ancestor does no harm. When descriptors run short, the one that has been unused longest is
// closed, and found again when it is needed: by ".." from the descriptor last finished with, which
// makes the climb out of a deep tree linear, or else by name. Either way it must be the same inode.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/io/descriptors.h"

namespace ac::walk {

// The operands lie in a directory without a parent, which stands for the current one.
class Directory {
  public:
    Directory() = default;
    Directory(std::shared_ptr<Directory> parent, std::string_view name, uint32_t dev, bool follow);
    ~Directory();
    Directory(const Directory&) = delete;
    Directory& operator=(const Directory&) = delete;

    Directory* parent() const { return parent_.get(); }
    const std::string& name() const { return name_; }
    // 1 for an operand.
    uint32_t depth() const { return depth_; }
    uint32_t dev() const { return dev_; }
    // Whether it may be opened through a link.
    bool follow() const { return follow_; }
    // From its operand on. This takes time in proportion to the depth.
    std::string path() const;

  private:
    friend class Descriptors;

    std::shared_ptr<Directory> parent_;
    std::string name_;
    uint32_t depth_ = 0;
    uint32_t dev_ = 0;
    bool follow_ = false;

    int fd_ = -1;
    uint32_t wanted_ = 0;  // by parts that are not done
    uint32_t pins_ = 0;    // by running jobs, and by a read that will go on from its position
    std::pair<dev_t, ino_t> identity_;  // noted when it is evicted
    std::list<Directory*>::iterator place_;
};

// Adds a name to a path, with a slash unless the path is empty or ends with one.
void append_component(std::string& path, std::string_view name);

// These two give a descriptor to start other calls from, which cannot be read; or none, and errno.
UniqueFd open_directory(int from, const std::string& path);
// By "..", at least once.
UniqueFd climb(int from, size_t levels);

std::pair<dev_t, ino_t> identity_of(int fd);

// Keeps a walk within its share of RLIMIT_NOFILE. The caller serialises its use.
class Descriptors {
  public:
    // Leaves LEAVE descriptors to the rest of the process.
    Descriptors(unsigned threads, unsigned leave);
    ~Descriptors();

    // How many threads it can serve.
    unsigned threads() const { return threads_; }
    // How many directories a job may hold open.
    unsigned allowance() const { return allowance_; }

    // Makes room for a job in DIRECTORY, and returns its descriptor, AT_FDCWD, or -1 with errno.
    // CLOSES gets descriptors for the job to close, which saves a transition for each.
    int begin_job(Directory& directory, std::vector<int>& closes);
    void end_job(Directory& directory, size_t closed);

    // Takes over a descriptor that a job left open. Say first who wants it.
    void adopt(Directory& directory, int fd);
    static void want(Directory& directory) { directory.wanted_++; }
    void unwant(Directory& directory);
    static void pin(Directory& directory) { directory.pins_++; }
    void unpin(Directory& directory);

  private:
    void retire_if_unused(Directory& directory);
    void make_room(unsigned wanted);
    bool evict_one();
    UniqueFd find_again(const Directory& directory) const;

    unsigned budget_;
    unsigned threads_;
    unsigned allowance_;
    size_t max_closes_;
    size_t open_ = 0;  // counting what running jobs may open
    std::list<Directory*> by_last_use_;
    std::vector<int> to_close_;
    bool has_evicted_ = false;
    UniqueFd foothold_;
    uint32_t foothold_depth_ = 0;
};

}  // namespace ac::walk
