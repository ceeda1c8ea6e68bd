// The terminal, through ncurses. No other file knows that library.
#pragma once

#include <chrono>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/io/descriptors.h"
#include "utils/du/browse/signals.h"

struct screen;

namespace ac::du {

// A byte that was typed, or one of these.
using Key = int;
namespace key {
enum : Key {
    enter = '\n',
    escape = 27,
    backspace = 127,
    up = 256,
    down,
    left,
    right,
    page_up,
    page_down,
    home,
    end,
    other,
    hang_up,  // the terminal is gone
};
}  // namespace key

enum class Style { plain, faint, strong, bar, selected, directory, graph, marked, warning };

// Its text must be printable.
struct Span {
    std::string text;
    Style style = Style::plain;
};
// The last span's style fills the rest of the line.
using ScreenLine = std::vector<Span>;
using Frame = std::vector<ScreenLine>;

struct ScreenSize {
    size_t columns = 0;
    size_t rows = 0;
};

class Screen {
  public:
    // Takes the terminal over. Throws Error if there is none, or if it is of no use.
    Screen();
    ~Screen() { close(); }
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    // Gives the terminal back ahead of the destructor. Only wake() may follow.
    void close();

    ScreenSize size() const { return size_; }
    // Cuts off what does not fit.
    void show(const Frame& frame);
    void repaint();

    // Gives nothing after the timeout, after wake(), or if the screen must be drawn again.
    std::optional<Key> wait_for_key(std::optional<std::chrono::milliseconds> timeout);
    // Any thread may call it.
    void wake() const;

    // Runs a program on the terminal. Returns 0, or the errno with which it did not start.
    int run(const std::string& program, int directory);

  private:
    void enter();
    void leave();
    void resize();

    std::unique_ptr<FILE, int (*)(FILE*)> keyboard_{nullptr, fclose};
    UniqueFd wakeups_;
    termios first_modes_{};
    std::optional<Signals> signals_{std::in_place};
    screen* screen_ = nullptr;
    std::string reset_;
    bool has_colors_ = false;
    ScreenSize size_;
};

}  // namespace ac::du
