// Ways to hold a run at a known item for as long as a test likes.
#pragma once

#include <atomic>
#include <thread>

#include "tests/kernel/fixture.h"

namespace ac::test {

// A thread that runs vector_open on a file, a FIFO and the file again, and sleeps at the FIFO.
class BlockedRun {
  public:
    // Returns once it sleeps. PREPARE is for the thread to do first.
    explicit BlockedRun(const TempDir& dir, const std::function<void()>& prepare = [] {});
    ~BlockedRun();

    // Gives the FIFO a writer, from now on.
    void release();
    pid_t task() const { return task_; }
    Outcome join();

    Pinned<vector_window> job;

  private:
    std::string fifo_;
    UniqueFd writer_;
    std::atomic<pid_t> task_ = 0;
    Outcome outcome_;
    std::thread thread_;
};

// Holds whoever opens or reads a file, even with O_NONBLOCK. Only a fatal signal ends that wait.
class Gate {
  public:
    // EVENT is FAN_OPEN_PERM or FAN_ACCESS_PERM.
    Gate(const std::string& path, uint64_t event);

    [[nodiscard]] bool await_arrival() const;
    void open() { group_.reset(); }

  private:
    UniqueFd group_;
};

// Makes whoever opens a file in a directory sleep for a moment, as a cold disk would.
class SlowStorage {
  public:
    explicit SlowStorage(const std::string& directory);

  private:
    UniqueFd group_;
    std::jthread thread_;
};

// A command that runs while the test goes on.
class Background {
  public:
    explicit Background(const Command& command);
    ~Background();

    pid_t pid() const { return pid_; }
    Result finish();

  private:
    TempDir files_;
    pid_t pid_ = 0;
};

}  // namespace ac::test
