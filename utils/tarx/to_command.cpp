#include "utils/tarx/to_command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "common/fs/accounts.h"
#include "common/io/descriptors.h"
#include "common/io/process.h"
#include "utils/tarx/archive/pax_text.h"
#include "utils/tarx/to_stdout.h"

namespace ac::tarx {
namespace {

void export_variables(const Member& member, const Settings& settings) {
    static const timespec start = [] {
        timespec now{};
        clock_gettime(CLOCK_REALTIME, &now);
        return now;
    }();
    const bool by_name = !settings.extract.numeric_owner;
    const std::pair<const char*, std::string> variables[] = {
        {"TAR_VERSION", "1.34"},  // of this interface
        {"TAR_ARCHIVE", settings.archive},
        {"TAR_VOLUME", "1"},
        {"TAR_BLOCKING_FACTOR", std::to_string(settings.reader.record_size / block_size)},
        {"TAR_FORMAT", std::string(member.format)},
        {"TAR_FILETYPE", "f"},
        {"TAR_MODE", fmt::format("0{:o}", member.mode)},
        {"TAR_FILENAME", member.name},
        {"TAR_REALNAME", member.name},
        {"TAR_UNAME", member.listed.user},
        {"TAR_GNAME", member.listed.group},
        {"TAR_UID", std::to_string(fs::user_id(by_name ? member.user : "").value_or(member.uid))},
        {"TAR_GID", std::to_string(fs::group_id(by_name ? member.group : "").value_or(member.gid))},
        {"TAR_SIZE", std::to_string(member.size)},
        {"TAR_ATIME", as_seconds(member.accessed.value_or(start))},
        {"TAR_MTIME", as_seconds(member.modified)},
        {"TAR_CTIME", as_seconds(member.changed.value_or(start))},
    };
    for (const auto& [name, value] : variables) {
        value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
    }
}

// A shell with a pipe to its standard input. It need not read all that is written there.
class Shell {
  public:
    explicit Shell(const std::string& command) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) throw Error(with_cause("Cannot pipe", errno));
        const UniqueFd childs_end(ends[0]);
        input_.reset(ends[1]);
        pid_ = spawn_shell(command, {.input = childs_end.get()});
        if (pid_ < 0) throw Error(with_cause("/bin/sh: Cannot exec", -pid_));
        on_closed_pipe_ = signal(SIGPIPE, SIG_IGN);
    }
    ~Shell() {
        if (input_) wait();
    }

    int input() const { return input_.get(); }
    pid_t pid() const { return pid_; }
    int wait() {
        input_.reset();
        signal(SIGPIPE, on_closed_pipe_);
        return wait_for(pid_);
    }

  private:
    UniqueFd input_;
    pid_t pid_;
    sighandler_t on_closed_pipe_;
};

}  // namespace

void pipe_to_command(const Member& member, Input& input, const Settings& settings,
                     Messages& messages, const std::function<void()>& tick) {
    export_variables(member, settings);
    Shell shell(*settings.to_command);
    write_contents(member, input, shell.input(), tick);
    const int status = shell.wait();
    const auto told = [&](std::string_view what, int number) {
        return fmt::format("{}: Child {} {}", shell.pid(), what, number);
    };
    if (WIFSIGNALED(status)) {
        messages.say(settings.ignore_command_error ? Messages::Type::notice : Messages::Type::error,
                     told("terminated on signal", WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0 && !settings.ignore_command_error) {
        messages.error(told("returned status", WEXITSTATUS(status)));
    }
}

}  // namespace ac::tarx
