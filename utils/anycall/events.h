// Reads the module's tracepoint through perf, which leaves none enabled if we are killed.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "common/io/descriptors.h"
#include "kernel/signature.h"

namespace ac::admin {

struct KernelCall {
    uint64_t time;
    uint32_t task;
    uint32_t number;
    std::array<uint64_t, ANYCALL_MAX_ARGUMENTS> arguments;
    int64_t result;
    std::array<std::string, 2> texts;
    std::string bytes;
};

// The kernel calls of a process, and of the threads and children that it starts from now on.
class CallEvents {
  public:
    // Throws Error.
    explicit CallEvents(pid_t process);
    ~CallEvents();

    // Those since the last time, in the order in which they ended.
    std::vector<KernelCall> take();
    // Returns after a moment, or sooner if there is much to take.
    void wait() const;
    // How many found the buffer full.
    uint64_t lost() const;

  private:
    class Format;
    struct Unmap {
        size_t size;
        void operator()(void* memory) const;
    };
    // One for each CPU.
    struct Buffer {
        UniqueFd event;
        std::unique_ptr<void, Unmap> memory;
    };

    void drain(const Buffer& buffer);
    KernelCall decode(std::string_view sample) const;

    std::unique_ptr<const Format> format_;
    std::vector<Buffer> buffers_;
    std::vector<KernelCall> pending_;
};

}  // namespace ac::admin
