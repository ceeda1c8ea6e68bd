#include "tests/support/emulator.h"

#include <poll.h>
#include <pty.h>
#include <unistd.h>
#include <vterm.h>

#include <csignal>
#include <system_error>

#include "tests/support/every_mode.h"

namespace ac::test {
namespace {

VTermScreenCell cell_at(VTerm* terminal, int row, int column) {
    VTermScreenCell cell{};
    vterm_screen_get_cell(vterm_obtain_screen(terminal), {row, column}, &cell);
    return cell;
}

winsize window_of(int columns, int rows) {
    return {static_cast<uint16_t>(rows), static_cast<uint16_t>(columns)};
}

}  // namespace

Emulator::Emulator(Command command, int columns, int rows) : terminal_(vterm_new(rows, columns)) {
    static constexpr VTermScreenCallbacks callbacks = {
        .settermprop = [](VTermProp property, VTermValue* value, void* user) {
            auto* self = static_cast<Emulator*>(user);
            if (property == VTERM_PROP_ALTSCREEN) self->on_alternate_screen_ = value->boolean != 0;
            if (property == VTERM_PROP_CURSORVISIBLE) self->shows_cursor_ = value->boolean != 0;
            return 1;
        }};
    vterm_set_utf8(terminal_, 1);
    VTermScreen* screen = vterm_obtain_screen(terminal_);
    vterm_screen_set_callbacks(screen, &callbacks, this);
    vterm_screen_enable_altscreen(screen, 1);
    vterm_screen_reset(screen, 1);

    const winsize size = window_of(columns, rows);
    int slave = -1;
    if (openpty(&master_, &slave, nullptr, nullptr, &size) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    tcgetattr(master_, &first_modes_);
    // Not xterm: libvterm 0.1 wraps too early after its sequence that repeats a character.
    command.environment.insert(command.environment.begin(), "TERM=screen");
    command.prepare = [inner = command.prepare] {
        setsid();
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
        for (const int number : {SIGHUP, SIGQUIT, SIGTSTP}) signal(number, SIG_DFL);
        if (inner) inner();
    };
    child_ = spawn(command, slave, slave, slave);
    close(slave);
}

Emulator::~Emulator() {
    if (child_ > 0) {
        kill(child_, SIGKILL);
        finish(child_);
    }
    close(master_);
    vterm_free(terminal_);
}

void Emulator::type(const std::string& keys) const {
    EXPECT_EQ(write(master_, keys.data(), keys.size()), std::ssize(keys));
}

void Emulator::resize(int columns, int rows) {
    vterm_set_size(terminal_, rows, columns);
    const winsize size = window_of(columns, rows);
    ioctl(master_, TIOCSWINSZ, &size);
}

void Emulator::hang_up() { close(std::exchange(master_, -1)); }

bool Emulator::read_more() {
    pollfd source = {master_, POLLIN};
    if (master_ < 0 || poll(&source, 1, emulated() ? 100'000 : 10'000) <= 0) return false;
    std::array<char, 4096> buffer{};
    const auto read_some = [&] { return read(master_, buffer.data(), buffer.size()); };
    ssize_t count = read_some();
    // The kernel can report the hang-up while the command's last write is still on its way.
    if (count <= 0) count = read_some();
    if (count <= 0) return false;
    bytes_.append(buffer.data(), count);
    vterm_input_write(terminal_, buffer.data(), count);
    return true;
}

testing::AssertionResult Emulator::until(const std::function<bool()>& is_so) {
    while (!is_so()) {
        if (read_more()) continue;
        testing::AssertionResult failure = testing::AssertionFailure() << "the screen is:";
        for (const std::string& line : lines()) failure << "\n|" << line;
        return failure;
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult Emulator::shows(const std::string& text) {
    return until([&] { return has(text); });
}

int Emulator::wait() {
    while (read_more()) continue;
    return finish(std::exchange(child_, -1));
}

Strings Emulator::lines() const {
    int rows = 0;
    int columns = 0;
    vterm_get_size(terminal_, &rows, &columns);
    Strings all;
    for (int row = 0; row < rows; row++) {
        std::string line(static_cast<size_t>(columns) * 4 * VTERM_MAX_CHARS_PER_CELL, '\0');
        line.resize(vterm_screen_get_text(vterm_obtain_screen(terminal_), line.data(), line.size(),
                                          {row, row + 1, 0, columns}));
        all.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
    }
    return all;
}

bool Emulator::has(const std::string& text) const {
    return std::ranges::any_of(
        lines(), [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

bool Emulator::is_reversed(int row) const { return cell_at(terminal_, row, 0).attrs.reverse != 0; }

bool Emulator::has_color() const {
    int rows = 0;
    int columns = 0;
    vterm_get_size(terminal_, &rows, &columns);
    for (int at = 0; at < rows * columns; at++) {
        const VTermColor color = cell_at(terminal_, at / columns, at % columns).fg;
        if (!VTERM_COLOR_IS_DEFAULT_FG(&color)) return true;
    }
    return false;
}

bool Emulator::is_restored() const {
    termios modes{};
    tcgetattr(master_, &modes);
    return !on_alternate_screen_ && shows_cursor_ && modes.c_lflag == first_modes_.c_lflag &&
           modes.c_iflag == first_modes_.c_iflag && modes.c_oflag == first_modes_.c_oflag;
}

}  // namespace ac::test
