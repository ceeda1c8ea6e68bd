#include "utils/cpx/report.h"

#include <fmt/core.h>

#include "common/format/size.h"
#include "common/io/prompt.h"

namespace ac::cpx {

Report::Report(const Settings& settings)
    : verbose_(settings.verbose), on_terminal_(verbose_ && isatty(STDOUT_FILENO) != 0) {
    output_.defer_errors();
    if (!settings.progress) return;
    output_.before_flush([&line = progress_.emplace()] { line.erase(); });
    start_ = LiveLine::now();
}

void Report::say(std::string line) {
    in_turn_([this, line = std::move(line)] {
        output_.text() += line;
        output_.write("\n");
        if (on_terminal_) output_.flush();
    });
}

void Report::warn(std::string message) {
    in_turn_([this, message = std::move(message)] { output_.warn(message); });
}

bool Report::fail(std::string message) {
    warn(std::move(message));
    return fail_silently();
}

bool Report::fail(std::string_view what, const Location& location, int error) {
    return fail(with_cause(fmt::format("{} {}", what, location.quoted()), error));
}

bool Report::replaced(const Location& source) {
    return fail("skipping file " + source.quoted() + ", as it was replaced while being copied");
}

void Report::copying(const Location& from, const Location& to, const Location* backup) {
    if (!verbose_) return;
    say(from.quoted() + " -> " + to.quoted() +
        (backup != nullptr ? " (backup: " + backup->quoted() + ")" : ""));
}

void Report::removed(const Location& location) {
    if (verbose_) say("removed " + location.quoted());
}

bool Report::ask(const std::string& question) {
    if (progress_) progress_->erase();
    return ask_user(fmt::format("{}: {}? ", program_invocation_name, question));
}

void Report::count(uint64_t files, uint64_t bytes) {
    files_ += files;
    bytes_ += bytes;
    if (!progress_) return;
    if (const LiveLine::Time now = LiveLine::now(); progress_->is_due(now)) {
        progress_->show(now, summary());
    }
}

std::string Report::summary() const {
    const std::chrono::duration<double> time = LiveLine::now() - start_;
    const double rate = static_cast<double>(bytes_) / std::max(time.count(), 0.01);
    std::string text = fmt::format("{} file{}, ", files_, files_ == 1 ? "" : "s");
    append_size(text, bytes_, BlockSize::human_readable());
    text += "B, ";
    append_size(text, static_cast<uint64_t>(rate), BlockSize::human_readable());
    return text + "B/s";
}

bool Report::finish() {
    if (verbose_) output_.finish();
    if (progress_) progress_->leave(summary() + ", done");
    return ok_;
}

}  // namespace ac::cpx
