// Commands that a test talks to while they run: on a terminal, or through pipes.
#pragma once

#include "tests/support/command.h"

namespace ac::test {

// A pseudo-terminal that passes bytes through unchanged.
class Terminal {
  public:
    explicit Terminal(unsigned columns = 80, unsigned rows = 24);
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    const std::string& path() const { return path_; }
    void type(const std::string& text) const;
    // What was typed and is still unread.
    std::string unread() const;

    // With stdout on the terminal, and stderr too if asked; the screen's bytes come as `out`.
    Result run(const Command& command, bool with_stderr = false);

  private:
    int master_ = -1;
    int slave_ = -1;
    std::string path_;
};

// A command with pipes on stdin and stdout. Its stderr joins its stdout.
class Dialogue {
  public:
    explicit Dialogue(const Command& command);
    ~Dialogue();
    Dialogue(const Dialogue&) = delete;
    Dialogue& operator=(const Dialogue&) = delete;

    pid_t pid() const { return child_; }
    void send(const std::string& text) const;
    // Waits for that many bytes, or for the end.
    std::string receive(size_t count) const;
    void stop_listening();
    // Sends it SIGSTOP and SIGCONT every 2 ms, until it ends.
    void stop_and_continue_until_exit() const;
    // Waits for the command to end, with its stdin still open.
    int wait();
    // Closes its stdin, and returns its status and the rest of its output.
    Result end();

  private:
    int to_ = -1;
    int from_ = -1;
    pid_t child_ = -1;
};

}  // namespace ac::test
