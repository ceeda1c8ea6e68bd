#include "utils/du/browse/screen.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "common/format/quote.h"
#include "common/format/width.h"
#include "common/io/diagnostics.h"
#include "common/io/process.h"
#include "common/io/terminal.h"

#define NCURSES_NOMACROS
#include <curses.h>

namespace ac::du {
namespace {

// How long the rest of an escape sequence may take to arrive.
constexpr int escape_delay_ms = 100;
// ncurses holds every cell several times, and its sizes are short integers.
constexpr unsigned max_side = 2000;

struct Look {
    attr_t attributes;
    short color = -1;
};

Look look_of(Style style) {
    switch (style) {
        case Style::plain: break;
        case Style::faint: return {A_DIM};
        case Style::strong: return {A_BOLD};
        case Style::bar: return {A_REVERSE};
        case Style::selected: return {A_REVERSE | A_BOLD};
        case Style::directory: return {A_BOLD, COLOR_BLUE};
        case Style::graph: return {A_NORMAL, COLOR_CYAN};
        case Style::marked: return {A_BOLD, COLOR_MAGENTA};
        case Style::warning: return {A_BOLD, COLOR_RED};
    }
    return {A_NORMAL};
}

// Without its delays, which only tputs understands.
std::string capability(const char* name) {
    const char* value = tigetstr(name);
    std::string text = value != nullptr ? value : "";
    for (size_t at = 0; (at = text.find("$<", at)) != std::string::npos;) {
        text.erase(at, std::min(text.find('>', at), text.size()) - at + 1);
    }
    return text;
}

// Color pair N + 1 is color N on the terminal's own background.
bool start_colors() {
    const char* no_color = getenv("NO_COLOR");
    if (no_color != nullptr && *no_color != '\0') return false;
    if (!has_colors() || start_color() == ERR || use_default_colors() == ERR) return false;
    for (short color = COLOR_BLACK; color <= COLOR_WHITE; color++) {
        init_pair(static_cast<short>(color + 1), color, -1);
    }
    return true;
}

Key key_of(int code) {
    switch (code) {
        case '\r':
        case KEY_ENTER: return key::enter;
        case '\b':
        case KEY_BACKSPACE: return key::backspace;
        case KEY_UP: return key::up;
        case KEY_DOWN: return key::down;
        case KEY_LEFT: return key::left;
        case KEY_RIGHT: return key::right;
        case KEY_PPAGE: return key::page_up;
        case KEY_NPAGE: return key::page_down;
        case KEY_HOME: return key::home;
        case KEY_END: return key::end;
        default: return code < 256 ? code : key::other;
    }
}

// The bytes of a sequence that terminfo does not know must not pass for commands.
std::optional<Key> read_key() {
    const int code = wgetch(stdscr);
    if (code == ERR) return std::nullopt;
    if (code != key::escape) return key_of(code);
    int next = wgetch(stdscr);
    if (next == ERR) return key::escape;
    if (next != '[' && next != 'O') {
        ungetch(next);
        return key::escape;
    }
    while ((next = wgetch(stdscr)) != ERR && next < '@') continue;
    return key::other;
}

}  // namespace

Screen::Screen() : wakeups_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!wakeups_) throw Error(with_cause("cannot make an event descriptor", errno));
    if (tcgetattr(STDOUT_FILENO, &first_modes_) != 0) {
        throw Error("--browse needs a terminal on standard output; --top prints a report");
    }
    if (isatty(STDIN_FILENO) == 0) {
        keyboard_.reset(fopen("/dev/tty", "re"));
        if (!keyboard_) throw Error(with_cause("cannot read keys from /dev/tty", errno));
    }
    const char* type = getenv("TERM");
    if (type == nullptr || *type == '\0') throw Error("--browse needs TERM to be set");
    // The size comes from the terminal, and not from LINES and COLUMNS.
    use_env(false);
    use_tioctl(true);
    screen_ = newterm(type, stdout, keyboard_ ? keyboard_.get() : stdin);
    if (screen_ == nullptr) {
        throw Error("no terminfo entry for " + quote_value(type) +
                    "; install one, or set TERM to a common type such as xterm");
    }
    if (capability("cup").empty()) {
        endwin();
        delscreen(screen_);
        throw Error("a terminal of type " + quote_value(type) +
                    " cannot move its cursor; --top prints a report");
    }
    for (const char* name : {"sgr0", "clear", "cnorm", "rmkx", "rmcup"}) reset_ += capability(name);
    Signals::restore_on_death(reset_, first_modes_);
    has_colors_ = start_colors();
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(escape_delay_ms);
    typeahead(-1);
    curs_set(0);
    resize();
}

void Screen::close() {
    if (screen_ == nullptr) return;
    leave();
    delscreen(std::exchange(screen_, nullptr));
    signals_.reset();
}

void Screen::leave() {
    // A terminal with only one screen would keep ours under the prompt.
    show({});
    endwin();
    fflush(stdout);
    Signals::leave_terminal_on_death();
}

void Screen::enter() {
    // In the background this stops the process, before it has written over the shell's screen.
    reset_prog_mode();
    Signals::restore_on_death(reset_, first_modes_);
    resize();
    wrefresh(stdscr);
}

void Screen::resize() {
    const TerminalSize size = terminal_size(STDOUT_FILENO).value_or(TerminalSize{80, 24});
    size_ = {std::clamp(size.columns, 1U, max_side), std::clamp(size.rows, 1U, max_side)};
    resize_term(static_cast<int>(size_.rows), static_cast<int>(size_.columns));
    repaint();
}

void Screen::repaint() { clearok(curscr, true); }

void Screen::show(const Frame& frame) {
    werase(stdscr);
    for (size_t row = 0; row < std::min(frame.size(), size_.rows); row++) {
        wmove(stdscr, static_cast<int>(row), 0);
        size_t room = size_.columns;
        for (const Span& span : frame[row]) {
            if (room == 0) break;
            std::string text;
            room -= append_truncated(text, span.text, room);
            if (&span == &frame[row].back()) text.append(room, ' ');
            const Look look = look_of(span.style);
            wattr_set(stdscr, look.attributes, static_cast<short>(has_colors_ ? look.color + 1 : 0),
                      nullptr);
            waddstr(stdscr, text.c_str());
        }
    }
    wrefresh(stdscr);
}

std::optional<Key> Screen::wait_for_key(std::optional<std::chrono::milliseconds> timeout) {
    // ncurses may have read ahead.
    if (const std::optional<Key> pressed = read_key()) return pressed;

    std::array<pollfd, 2> sources = {
        {{keyboard_ ? fileno(keyboard_.get()) : STDIN_FILENO, POLLIN}, {wakeups_.get(), POLLIN}}};
    const int64_t milliseconds = timeout ? std::max<int64_t>(timeout->count(), 0) : 0;
    const timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1'000'000};
    ppoll(sources.data(), sources.size(), timeout ? &limit : nullptr, &signals_->waiting_mask());

    if ((sources[0].revents & ~POLLIN) != 0) return key::hang_up;
    eventfd_t count = 0;
    if (sources[1].revents != 0) eventfd_read(wakeups_.get(), &count);
    if (Signals::take(SIGTSTP)) {
        leave();
        Signals::stop_process();
        enter();
    } else if (Signals::take(SIGCONT)) {
        // After SIGSTOP, the shell has had the terminal.
        enter();
    }
    if (Signals::take(SIGWINCH)) resize();
    return sources[0].revents != 0 ? read_key() : std::nullopt;
}

void Screen::wake() const { eventfd_write(wakeups_.get(), 1); }

int Screen::run(const std::string& program, int directory) {
    pid_t child = 0;
    leave();
    signals_->for_child([&] {
        const ChildSetup setup = {.input = keyboard_ ? fileno(keyboard_.get()) : -1,
                                  .directory = directory};
        child = spawn(std::span(&program, 1), setup);
        if (child > 0) wait_for(child);
    });
    enter();
    return child < 0 ? -child : 0;
}

}  // namespace ac::du
