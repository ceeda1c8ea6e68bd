#pragma once

#include <sys/resource.h>

namespace ac {

// Counts how often the thread that makes it sleeps. Making one and asking it cost a system call
// each.
class StorageWaits {
  public:
    // Whether it has slept far more often than locks could explain. The cache is cold then, or the
    // file system remote, and more threads overlap the waits.
    bool are_many() const { return sleeps() - at_start_ >= 16; }

  private:
    static long sleeps() {
        rusage usage{};
        getrusage(RUSAGE_THREAD, &usage);
        return usage.ru_nvcsw;
    }

    long at_start_ = sleeps();
};

}  // namespace ac
