#include "tests/support/terminal.h"

#include <fcntl.h>
#include <pty.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

namespace ac::test {
namespace {

void require(bool done) {
    if (!done) throw std::system_error(errno, std::generic_category());
}

void write_whole(int fd, const std::string& text) {
    require(write(fd, text.data(), text.size()) == std::ssize(text));
}

}  // namespace

Terminal::Terminal(unsigned columns, unsigned rows) {
    const winsize size = {static_cast<uint16_t>(rows), static_cast<uint16_t>(columns)};
    termios raw{};
    cfmakeraw(&raw);
    require(openpty(&master_, &slave_, nullptr, &raw, &size) == 0);
    path_ = ttyname(slave_);
}

Terminal::~Terminal() {
    close(master_);
    close(slave_);
}

void Terminal::type(const std::string& text) const { write_whole(master_, text); }

std::string Terminal::unread() const {
    fcntl(slave_, F_SETFL, O_NONBLOCK);
    return read_all(slave_);
}

Result Terminal::run(const Command& command, bool with_stderr) {
    const int err = memfd_create("stderr", MFD_CLOEXEC);
    const pid_t child = spawn(command, slave_, slave_, with_stderr ? slave_ : err);
    close(std::exchange(slave_, -1));
    Result result = {.out = read_all(master_)};
    result.status = finish(child);
    // The kernel can report the hang-up while the command's last write is still on its way.
    result.out += read_all(master_);
    lseek(err, 0, SEEK_SET);
    result.err = read_all(err);
    close(err);
    return result;
}

Dialogue::Dialogue(const Command& command) {
    signal(SIGPIPE, SIG_IGN);
    std::array<int, 2> in{};
    std::array<int, 2> out{};
    require(pipe2(in.data(), O_CLOEXEC) == 0 && pipe2(out.data(), O_CLOEXEC) == 0);
    child_ = spawn(command, in[0], out[1], out[1]);
    close(in[0]);
    close(out[1]);
    to_ = in[1];
    from_ = out[0];
}

Dialogue::~Dialogue() {
    close(to_);
    close(from_);
    if (child_ > 0) kill(child_, SIGKILL);
}

void Dialogue::send(const std::string& text) const { write_whole(to_, text); }

std::string Dialogue::receive(size_t count) const {
    std::string text(count, '\0');
    size_t done = 0;
    for (ssize_t got = 1; done < count && got > 0; done += std::max<ssize_t>(got, 0)) {
        got = read(from_, &text[done], count - done);
    }
    return text.substr(0, done);
}

void Dialogue::stop_listening() { close(std::exchange(from_, -1)); }

void Dialogue::stop_and_continue_until_exit() const {
    for (;;) {
        siginfo_t change{};
        kill(child_, SIGSTOP);
        waitid(P_PID, child_, &change, WSTOPPED | WEXITED | WNOWAIT);
        if (change.si_code != CLD_STOPPED) return;
        kill(child_, SIGCONT);
        usleep(2000);
    }
}

int Dialogue::wait() { return finish(std::exchange(child_, -1)); }

Result Dialogue::end() {
    close(std::exchange(to_, -1));
    Result result = {.out = read_all(from_)};
    result.status = wait();
    return result;
}

}  // namespace ac::test
