#include "common/run/crew.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/cli/main.h"

namespace ac {
namespace {

// Every open file holds a reference to its opener's credentials, so threads that share them fight
// over one cache line. Setting this flag to what it already is gives a thread a copy of its own.
void take_own_credentials() { prctl(PR_SET_KEEPCAPS, 0); }

// Once there are threads, each doubling of the descriptor table waits for an RCU grace period,
// which takes longer than many a whole job.
void grow_descriptor_table() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const UniqueFd high(
        fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, std::min<rlim_t>(limit.rlim_cur, 1024) - 1));
}

}  // namespace

Crew::Crew(Engine& engine, const JobKind& kind, unsigned most_helpers,
           std::function<void(Runner&)> work)
    : engine_(engine), kind_(kind), work_(std::move(work)), room_(most_helpers) {}

void Crew::grow() {
    const std::lock_guard lock(mutex_);
    if (room_ == 0) return;
    if (helpers_.empty()) grow_descriptor_table();
    try {
        helpers_.emplace_back([this] { help(); });
        room_--;
    } catch (const std::system_error&) {
        room_ = 0;
    }
}

void Crew::help() {
    try {
        take_own_credentials();
        if (const auto runner = engine_.spare_runner(kind_)) {
            work_(*runner);
        } else {
            const std::lock_guard lock(mutex_);
            room_ = 0;
        }
    } catch (...) {
        die_of_exception();
    }
}

void Crew::join() {
    {
        const std::lock_guard lock(mutex_);
        room_ = 0;
    }
    for (std::thread& helper : helpers_) helper.join();
    helpers_.clear();
}

}  // namespace ac
