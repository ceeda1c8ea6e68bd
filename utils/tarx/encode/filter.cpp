// Compression by another program.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"
#include "common/io/process.h"
#include "utils/tarx/encode/encoder.h"

namespace ac::tarx {
namespace {

class OutputFilter final : public Sink {
  public:
    OutputFilter(const std::string& command, int output) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) throw Error(with_cause("Cannot pipe", errno));
        const UniqueFd childs_end(ends[0]);
        input_.reset(ends[1]);
        fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
        child_ = spawn_shell(command, {ends[0], output});
        if (child_ < 0) throw Error(with_cause("/bin/sh: Cannot exec", -child_));
        // A child that has gone is reported by its status.
        signal(SIGPIPE, SIG_IGN);
    }
    ~OutputFilter() override {
        if (input_) wait();
    }

    void write(std::string_view bytes) override {
        const int error = write_all(input_.get(), bytes);
        if (error == 0) return;
        finish();
        throw Error(with_cause("Cannot write to the compression program", error));
    }

    void finish() override {
        const int status = wait();
        if (WIFSIGNALED(status)) {
            throw Error("Child died with signal " + std::to_string(WTERMSIG(status)));
        }
        if (status != 0)
            throw Error("Child returned status " + std::to_string(WEXITSTATUS(status)));
    }

  private:
    int wait() {
        input_.reset();
        return wait_for(child_);
    }

    UniqueFd input_;
    pid_t child_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_output_filter(const std::string& command, int fd) {
    return std::make_unique<OutputFilter>(command, fd);
}

}  // namespace ac::tarx
