#include "tests/kernel/holds.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/fanotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace ac::test {

BlockedRun::BlockedRun(const TempDir& dir, const std::function<void()>& prepare)
    : fifo_(dir / "fifo") {
    dir.file("file", "");
    dir.fifo("fifo");
    request_opens(*job, {dir / "file", fifo_, dir / "file"});
    thread_ = std::thread([this, prepare] {
        prepare();
        task_ = gettid();
        outcome_ = job.run(vector_open_program);
    });
    EXPECT_TRUE(eventually([this] {
        return std::atomic_ref(job->next) == 1 && task_ != 0 && state_of(task_) == 'S';
    }));
}

BlockedRun::~BlockedRun() {
    release();
    if (thread_.joinable()) thread_.join();
    for (uint32_t index = 0; index < job->next; index++) close(job->items[index].fd);
}

void BlockedRun::release() {
    if (!writer_) writer_.reset(open(fifo_.c_str(), O_RDWR | O_CLOEXEC));
}

Outcome BlockedRun::join() {
    thread_.join();
    return outcome_;
}

Gate::Gate(const std::string& path, uint64_t event)
    : group_(fanotify_init(FAN_CLASS_CONTENT | FAN_CLOEXEC | FAN_NONBLOCK, O_RDONLY)) {
    EXPECT_EQ(fanotify_mark(group_.get(), FAN_MARK_ADD, event, AT_FDCWD, path.c_str()), 0);
}

bool Gate::await_arrival() const {
    fanotify_event_metadata event{};
    return eventually([&] { return read(group_.get(), &event, sizeof event) > 0; }) &&
           close(event.fd) == 0;
}

SlowStorage::SlowStorage(const std::string& directory)
    : group_(fanotify_init(FAN_CLASS_CONTENT | FAN_CLOEXEC | FAN_NONBLOCK, O_RDONLY)) {
    EXPECT_EQ(fanotify_mark(group_.get(), FAN_MARK_ADD, FAN_OPEN_PERM | FAN_EVENT_ON_CHILD,
                            AT_FDCWD, directory.c_str()),
              0);
    thread_ = std::jthread([group = group_.get()](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            pollfd wanted = {.fd = group, .events = POLLIN};
            fanotify_event_metadata event{};
            if (poll(&wanted, 1, 50) <= 0 || read(group, &event, sizeof event) <= 0) continue;
            usleep(500);
            const fanotify_response response = {.fd = event.fd, .response = FAN_ALLOW};
            EXPECT_GT(write(group, &response, sizeof response), 0);
            close(event.fd);
        }
    });
}

Background::Background(const Command& command) {
    files_.file("in", command.input);
    const UniqueFd in(open((files_ / "in").c_str(), O_RDONLY));
    const UniqueFd out(creat((files_ / "out").c_str(), 0644));
    const UniqueFd err(creat((files_ / "err").c_str(), 0644));
    pid_ = spawn(command, in.get(), out.get(), err.get());
}

Background::~Background() {
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

Result Background::finish() {
    const int status = test::finish(std::exchange(pid_, 0));
    return {status, read_file(files_ / "out"), read_file(files_ / "err")};
}

}  // namespace ac::test
