#include "utils/lsx/printer.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

namespace ac::lsx {
namespace {

// Set before the handler is installed. It has no destructor, as a signal may come at any time.
const std::string* plain_colors = nullptr;

void restore_colors_and_obey(int number) {
    const int saved_errno = errno;
    [[maybe_unused]] const ssize_t written =
        write(STDOUT_FILENO, plain_colors->data(), plain_colors->size());
    if (number != SIGTSTP) signal(number, SIG_DFL);
    raise(number == SIGTSTP ? SIGSTOP : number);
    errno = saved_errno;
}

// A signal can cut a write short in the middle of a name, and would leave the terminal coloured.
void restore_colors_on_signals(const Palette& palette) {
    auto* sequence = new std::string;
    palette.append_start(*sequence, "");
    plain_colors = sequence;
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGALRM, SIGTSTP}) {
        if (signal(number, restore_colors_and_obey) == SIG_IGN) signal(number, SIG_IGN);
    }
}

}  // namespace

void Printer::print(const Text& text, std::string& offsets) {
    std::string_view rest = text.bytes;
    if (text.first_color && !used_color_) {
        used_color_ = true;
        if (settings_.terminal) restore_colors_on_signals(*settings_.palette);
        output_.text() += rest.substr(0, *text.first_color);
        settings_.palette->append_end(output_.text());
        rest.remove_prefix(*text.first_color);
    }
    output_.write(rest);
    for (const size_t offset : text.name_offsets)
        append_decimal(offsets += ' ', position_ + offset);
    position_ += text.dired_size();
}

void Printer::show_progress() {
    if (settings_.terminal) output_.flush();
}

void Printer::complain(std::string_view message, int status) {
    output_.warn(message);
    status_ = std::max(status_, status);
}

int Printer::finish() {
    std::string& out = output_.text();
    if (used_color_) {
        // Where the usual brackets are in use, every colour has been ended already.
        const Palette& palette = *settings_.palette;
        const bool usual = palette[Paint::left] == "\033[" && palette[Paint::right] == "m";
        if (!usual) palette.append_start(out, "");
    }
    if (settings_.dired) {
        if (!file_offsets_.empty()) out.append("//DIRED//").append(file_offsets_) += '\n';
        if (!heading_offsets_.empty()) out.append("//SUBDIRED//").append(heading_offsets_) += '\n';
        out.append("//DIRED-OPTIONS// --quoting-style=").append(name_of(settings_.quoting)) += '\n';
    }
    output_.finish();
    return status_;
}

}  // namespace ac::lsx
