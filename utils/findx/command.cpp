#include "utils/findx/command.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/io/diagnostics.h"
#include "common/io/process.h"
#include "common/io/prompt.h"

namespace ac::findx {
namespace {

bool has_braces(std::string_view word) { return word.find("{}") != word.npos; }

std::string with_file(std::string_view word, std::string_view file) {
    std::string text;
    for (size_t at = 0; (at = word.find("{}")) != word.npos; word.remove_prefix(at + 2)) {
        text.append(word.substr(0, at)).append(file);
    }
    return text.append(word);
}

// In another directory, a relative entry would run whatever the tree's owner has put there.
void refuse_relative_search_path(const std::string& action) {
    const char* value = getenv("PATH");
    if (value == nullptr) return;
    const std::string insecure =
        " is included in the PATH environment variable, which is insecure in combination with "
        "the " +
        action + " action of find.  Please remove ";
    const std::string entries = std::string(value) + ':';
    for (size_t start = 0; start < entries.size(); start = entries.find(':', start) + 1) {
        const std::string entry = entries.substr(start, entries.find(':', start) - start);
        if (entry.empty() || entry == ".") {
            throw Error("The current directory" + insecure +
                        "the current directory from your $PATH (that is, remove \".\", doubled "
                        "colons, or leading or trailing colons)");
        }
        if (entry[0] != '/') {
            throw Error("The relative path " + quote_value(entry) + insecure +
                        "that entry from $PATH");
        }
    }
}

UniqueFd open_directory_of(File& file) {
    const std::string_view name = file.name();
    const std::string_view last = fs::last_component(name);
    const std::string leading(last.empty() ? name : std::string_view(name.begin(), last.begin()));
    const long fd = file.at([&](int parent, const char*) {
        // Where it follows links, GNU goes on past a directory that it may not search.
        if (file.follows() && file.depth() > 0) return fcntl(parent, F_DUPFD_CLOEXEC, 0);
        return openat(parent, (leading + ".").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    });
    if (fd >= 0) return UniqueFd(static_cast<int>(fd));
    throw Error(with_cause(
        "Failed to save working directory in order to run a command on " + quote_value(name),
        static_cast<int>(-fd)));
}

// Returns a status as wait gives it, or -errno.
int run_and_wait(char* const* argv, int directory, bool without_input) {
    const UniqueFd input(without_input ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1);
    if (without_input && !input) return -errno;
    const pid_t child = spawn(argv, {.input = input.get(), .directory = directory});
    if (child == -EAGAIN) throw Error(with_cause("cannot fork", -child));
    return child < 0 ? child : wait_for(child);
}

}  // namespace

Command::Command(const std::string& action, std::span<char*>& rest, Sinks& sinks)
    : sinks_(sinks), asks_(action.starts_with("-ok")), in_directory_(action.ends_with("dir")) {
    if (in_directory_ && !rest.empty()) refuse_relative_search_path(action);
    while (true) {
        if (rest.empty()) throw Error("missing argument to `" + action + "'");
        const std::string_view word = rest.front();
        rest = rest.subspan(1);
        collects_ = word == "+" && !asks_ && !words_.empty() && has_braces(words_.back());
        if (collects_ || word == ";") break;
        words_.emplace_back(word);
    }
    if (words_.empty()) throw Error("invalid argument `;' to `" + action + "'");
    if (!collects_) return;

    if (std::ranges::count_if(words_, has_braces) > 1) {
        throw Error("Only one instance of {} is supported with " + action + " ... +");
    }
    if (words_.back() != "{}") {
        throw Error("In " + quote_value(action + " ... {} +") + " the " + quote_value("{}") +
                    " must appear by itself, but you specified " + quote_value(words_.back()));
    }
    words_.pop_back();
    for (const std::string& word : words_) word_bytes_ += word.size() + 1;
}

bool Command::apply(File& file) {
    if (asks_ && !is_confirmed(file)) return false;
    std::string name = in_directory_ ? base_name_as_typed(file.name()) : std::string(file.path());
    if (in_directory_ && name != "/") name.insert(0, "./");
    if (word_bytes_ + file_bytes_ + name.size() + 1 > max_bytes) flush();
    if (in_directory_ && !directory_) directory_ = open_directory_of(file);
    if (collects_) {
        file_bytes_ += name.size() + 1;
        files_.push_back(std::move(name));
        return true;
    }
    std::vector<std::string> words;
    words.reserve(words_.size());
    for (const std::string& word : words_) words.push_back(with_file(word, name));
    const bool succeeded = run(words, {});
    directory_.reset();
    return succeeded;
}

void Command::flush() {
    if (!files_.empty() && !run(words_, files_)) sinks_.fail_silently();
    files_.clear();
    file_bytes_ = 0;
    directory_.reset();
}

bool Command::run(std::span<const std::string> words, std::span<const std::string> files) {
    std::vector<char*> argv;
    for (const auto& part : {words, files}) {
        for (const std::string& word : part) argv.push_back(const_cast<char*>(word.c_str()));
    }
    const std::string program = quote_value(argv[0]);
    argv.push_back(nullptr);
    sinks_.standard_output().flush();
    if (directory_ && !UniqueFd(openat(directory_.get(), ".", O_PATH | O_CLOEXEC))) {
        warn(with_cause("Failed to change directory", errno));
        return false;
    }
    const int status = run_and_wait(argv.data(), directory_.get(), asks_);
    // A small stack limit or a large environment leaves less room than usual.
    if (status == -E2BIG && files.size() > 1) {
        const bool first_succeeded = run(words, files.first(files.size() / 2));
        return run(words, files.subspan(files.size() / 2)) && first_succeeded;
    }
    if (status < 0) {
        warn(with_cause(program, -status));
    } else if (WIFSIGNALED(status)) {
        warn(program + " terminated by signal " + std::to_string(WTERMSIG(status)));
    }
    return status == 0;
}

bool Command::is_confirmed(File& file) {
    sinks_.standard_output().flush();
    return ask_user("< " + words_[0] + " ... " + std::string(file.path()) + " > ? ");
}

}  // namespace ac::findx
