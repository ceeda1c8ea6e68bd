#include "utils/magicgrep/chunk.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "common/fs/path.h"

namespace ac::magicgrep {
namespace {

constexpr uint32_t dropped = UINT32_MAX;
// Bounds the text that a chunk deep in a tree can come to.
constexpr size_t max_anchor_bytes = 256 * 1024;

bool exists(std::string_view path) {
    struct stat status{};
    return lstat(std::string(path).c_str(), &status) == 0;
}

}  // namespace

Chunk::Chunk(Job& job, const magic_rules* rules, const Limits& limits)
    : job_(job), window_(job.window<magic_window>()), rules_(rules), capacity_(limits.paths) {
    window_.opens = limits.opens;
    window_.max_files = limits.open_files;
}

void Chunk::set_rules(const magic_rules& rules) {
    if (std::exchange(rules_in_window_, &rules) == &rules) return;
    // Only the words in use: the rest of the table is pages that need never be touched.
    const uint32_t words = rules.spans[rules.span_count - 1].patterns.end;
    window_.rules.span_count = rules.span_count;
    window_.rules.wrapped_span = rules.wrapped_span;
    window_.rules.interpreters = rules.interpreters;
    std::ranges::copy(rules.spans, window_.rules.spans);
    std::copy_n(rules.words, words, window_.rules.words);
}

void Chunk::clear() {
    window_.count = 0;
    window_.next = 0;
    window_.directory = AT_FDCWD;
    name_bytes_ = 0;
    full_ = false;
    anchor_.reset();
    anchor_path_.clear();
    doubts_.clear();
    problem_.reset();
}

bool Chunk::has_room() const {
    return !problem_ && !full_ && window_.count < capacity_ &&
           name_bytes_ + PATH_MAX <= MAGIC_NAME_BYTES &&
           (!anchor_ || size() * anchor_->path_length < max_anchor_bytes);
}

void Chunk::add(std::string_view path) {
    window_.items[window_.count++].name = name_bytes_;
    name_bytes_ += static_cast<unsigned>(path.copy(&window_.names[name_bytes_], path.size()));
    window_.names[name_bytes_++] = '\0';
}

bool Chunk::start_from(const std::shared_ptr<const Anchor>& anchor) {
    if (anchor == anchor_) return true;
    full_ = window_.count > 0;
    if (full_) return false;
    anchor_ = anchor;
    window_.directory = anchor ? anchor->lease.fd() : AT_FDCWD;
    return true;
}

void Chunk::append_path(unsigned index, std::string& text) {
    if (anchor_) {
        if (anchor_path_.empty()) {
            anchor_path_ = anchor_->directory->path();
            fs::append_component(anchor_path_, "");
        }
        text += anchor_path_;
    }
    text += name(index);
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
        if (exists(name(doubt.index))) continue;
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

void Chunk::scan() {
    if (!doubts_.empty()) settle_doubts();
    if (rules_ == nullptr) {
        for (magic_item& item : std::span(window_.items, size())) item.result = MAGIC_MATCH;
    } else if (window_.count > 0) {
        set_rules(*rules_);
        job_.run();
    }
}

void Chunk::scan_some(const magic_rules& rules, std::span<const unsigned> indexes) {
    if (indexes.empty()) return;
    std::vector<magic_item> all(window_.items, window_.items + size());
    for (size_t at = 0; at < indexes.size(); at++) window_.items[at] = all[indexes[at]];
    window_.count = static_cast<uint32_t>(indexes.size());
    window_.next = 0;
    set_rules(rules);
    job_.run();
    for (size_t at = 0; at < indexes.size(); at++) all[indexes[at]] = window_.items[at];
    window_.count =
        static_cast<uint32_t>(std::ranges::copy(all, window_.items).out - window_.items);
}

}  // namespace ac::magicgrep
