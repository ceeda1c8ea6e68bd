#include "utils/magicgrep/chunk.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "common/io/descriptors.h"

namespace ac::magicgrep {
namespace {

constexpr uint32_t dropped = UINT32_MAX;

bool exists(std::string_view path) {
    struct stat status{};
    return lstat(std::string(path).c_str(), &status) == 0;
}

}  // namespace

Chunk::Chunk(Runner& runner, const magic_rules& rules, unsigned capacity)
    : runner_(runner), window_(runner.window<magic_window>()), capacity_(capacity) {
    // Only the words in use: the rest of the table is pages that need never be touched.
    const uint32_t words = rules.spans[rules.span_count - 1].patterns.end;
    window_.rules.span_count = rules.span_count;
    window_.rules.interpreters = rules.interpreters;
    std::ranges::copy(rules.spans, window_.rules.spans);
    std::copy_n(rules.words, words, window_.rules.words);
}

void Chunk::clear() {
    window_.count = 0;
    window_.next = 0;
    window_.directory = AT_FDCWD;
    name_bytes_ = 0;
    deep_path_.clear();
    doubts_.clear();
    problem_.reset();
}

bool Chunk::has_room() const {
    return !problem_ && deep_path_.empty() && window_.count < capacity_ &&
           name_bytes_ + PATH_MAX <= MAGIC_NAME_BYTES;
}

void Chunk::add(std::string_view path) {
    window_.items[window_.count++].name = name_bytes_;
    name_bytes_ += static_cast<unsigned>(path.copy(&window_.names[name_bytes_], path.size()));
    window_.names[name_bytes_++] = '\0';
}

void Chunk::add_deep(std::string_view path) {
    deep_path_ = path;
    window_.count = 1;
}

std::string_view Chunk::path(unsigned index) const {
    if (!deep_path_.empty()) return deep_path_;
    return &window_.names[window_.items[index].name];
}

void Chunk::add_doubtful(std::string_view path, std::vector<std::string_view> plainer) {
    for (std::string_view& part : plainer) {
        part = {&window_.names[name_bytes_] + (part.data() - path.data()), part.size()};
    }
    doubts_.push_back({window_.count, std::move(plainer)});
    add(path);
}

// Not done when the line is read, so that threads do not queue for the list meanwhile.
void Chunk::settle_doubts() {
    for (const Doubt& doubt : doubts_) {
        if (exists(path(doubt.index))) continue;
        const std::string_view meant =
            *std::find_if(doubt.plainer.begin(), doubt.plainer.end() - 1, exists);
        const auto start = static_cast<uint32_t>(meant.data() - window_.names);
        window_.names[start + meant.size()] = '\0';
        window_.items[doubt.index].name = meant.empty() ? dropped : start;
    }
    const auto is_dropped = [](const magic_item& item) { return item.name == dropped; };
    const magic_item* end = std::remove_if(window_.items, window_.items + size(), is_dropped);
    window_.count = static_cast<uint32_t>(end - window_.items);
}

// The kernel takes less than PATH_MAX bytes at a time, so this walks to the last stretch.
void Chunk::scan_deep() {
    std::string_view rest = deep_path_;
    UniqueFd directory;
    while (rest.size() >= PATH_MAX) {
        const std::string stretch(rest.substr(0, rest.rfind('/', PATH_MAX - 1)));
        const int fd = openat(window_.directory, stretch.c_str(), O_PATH | O_CLOEXEC);
        if (fd < 0) {
            window_.items[0].result = -errno;
            return;
        }
        directory.reset(window_.directory = fd);
        rest.remove_prefix(std::min(rest.find_first_not_of('/', stretch.size()), rest.size()));
    }
    window_.count = 0;
    add(rest);
    runner_.run();
}

void Chunk::scan() {
    if (!deep_path_.empty()) return scan_deep();
    if (!doubts_.empty()) settle_doubts();
    if (size() > 0) runner_.run();
}

}  // namespace ac::magicgrep
