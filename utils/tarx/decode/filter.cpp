// Decompression by another program: the one that -I names, and lzop.
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include <csignal>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "common/io/process.h"
#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/decoder.h"

namespace ac::tarx {
namespace {

using Words = std::vector<std::string>;

std::string cannot_exec(std::string_view name) {
    return quote(name, QuotingStyle::escape, AsciiSet(":")) + ": Cannot exec";
}

// Quotes and variables work as in a shell, but no shell runs: there are no pipelines.
Words split_command(const std::string& command) {
    wordexp_t found{};
    if (wordexp(command.c_str(), &found, WRDE_NOCMD) != 0) {
        throw StreamError(cannot_exec(command) + ": Not a simple command");
    }
    Words words(found.we_wordv, found.we_wordv + found.we_wordc);
    wordfree(&found);
    if (words.empty()) words.emplace_back();
    return words;
}

std::pair<UniqueFd, UniqueFd> make_pipe() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw StreamError(with_cause("Cannot pipe", errno));
    return {UniqueFd(ends[0]), UniqueFd(ends[1])};
}

class Filter final : public Source {
  public:
    Filter(Words words, int input, std::function<void()> on_stall = {})
        : on_stall_(std::move(on_stall)) {
        UniqueFd childs_end;
        std::tie(output_, childs_end) = make_pipe();
        words.emplace_back("-d");
        child_ = spawn(words, {input, childs_end.get()});
        if (child_ < 0) throw StreamError(with_cause(cannot_exec(words.front()), -child_));
    }

    // The child may be waiting for input that never comes.
    ~Filter() override {
        if (status_) return;
        kill(child_, SIGKILL);
        wait();
    }

    size_t read(char* into, size_t size) override {
        if (on_stall_ && !is_readable(output_.get(), stall_milliseconds)) on_stall_();
        const ssize_t got = read_some(output_.get(), into, size);
        if (got < 0) throw StreamError(with_cause("Cannot read", static_cast<int>(-got)));
        if (got == 0 && size > 0) check_status();
        return got;
    }

    void finish() override { discard_rest(*this); }

    int output() const { return output_.get(); }

  private:
    int wait() {
        if (!status_) status_ = wait_for(child_);
        return *status_;
    }

    void check_status() {
        const int status = wait();
        if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE) {
            throw StreamError("Child died with signal " + std::to_string(WTERMSIG(status)));
        }
        if (WIFEXITED(status) && WEXITSTATUS(status) != 0) {
            throw StreamError("Child returned status " + std::to_string(WEXITSTATUS(status)));
        }
    }

    std::function<void()> on_stall_;
    UniqueFd output_;
    pid_t child_ = 0;
    std::optional<int> status_;
};

// A filter whose input passes through us, because its first bytes have been read already.
class FedFilter final : public Source {
  public:
    FedFilter(const Words& words, InputBuffer in) : in_(std::move(in)) {
        // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
        int ends[2];
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
            throw StreamError(with_cause("Cannot pipe", errno));
        }
        input_.reset(ends[0]);
        const UniqueFd childs_end(ends[1]);
        filter_.emplace(words, childs_end.get());
    }

    size_t read(char* into, size_t size) override {
        while (input_ && !wait_for_output()) pass_input();
        return filter_->read(into, size);
    }

    void finish() override { discard_rest(*this); }

  private:
    // Nothing tells whether the child is at work or starved: this is its time to answer before
    // we wait for input.
    static constexpr int patience_ms = 50;

    bool wait_for_output() {
        const bool fed = in_.size() > 0;
        pollfd watched[] = {{filter_->output(), POLLIN}, {fed ? input_.get() : -1, POLLOUT}};
        const int idle_ms = fed || in_.poll_input() ? 0 : patience_ms;
        uninterrupted([&] { return poll(watched, 2, fed ? -1 : idle_ms); });
        return watched[0].revents != 0;
    }

    void pass_input() {
        if (in_.peek(1).empty()) return input_.reset();
        const ssize_t sent =
            send(input_.get(), in_.data(), in_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0) {
            in_.consume(sent);
        } else if (errno != EAGAIN && errno != EINTR) {
            input_.reset();  // the child has gone, and its status says why
        }
    }

    InputBuffer in_;
    UniqueFd input_;
    std::optional<Filter> filter_;
};

}  // namespace

std::unique_ptr<Source> make_filter(const std::string& command, int fd,
                                    std::function<void()> on_stall) {
    return std::make_unique<Filter>(split_command(command), fd, std::move(on_stall));
}

std::unique_ptr<Source> make_lzop(InputBuffer in) {
    return std::make_unique<FedFilter>(Words{"lzop"}, std::move(in));
}

}  // namespace ac::tarx
