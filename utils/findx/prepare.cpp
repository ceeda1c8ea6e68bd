#include "utils/findx/prepare.h"

#include "utils/findx/evaluate.h"

namespace ac::findx {
namespace {

// Past this, the rest of a batch is left to the thread that prints.
constexpr size_t max_text_bytes = 1 << 20;
// Merged text is copied again at each level.
constexpr size_t max_merged_bytes = 64 << 10;

// Returns the step at which the printing thread goes on. It starts afresh where there is a problem
// to report.
uint32_t evaluate_ahead(const Expression& steps, File& file, std::string& text) {
    const size_t start = text.size();
    uint32_t next = 0;
    while (next < steps.size() && runs_on_any_thread(steps[next].primary)) {
        const Step& step = steps[next];
        next = evaluate(step.primary, file, text) ? step.on_true : step.on_false;
        if (!file.problems.empty() || text.size() > 2 * max_text_bytes) {
            text.resize(start);
            return 0;
        }
    }
    return next;
}

// Whether the entry at INDEX must stay to carry the text of those dropped since the last of KEPT.
bool carries_text(const fs::DirBatch& batch, size_t index, size_t kept) {
    return index + 1 == batch.entries.size() && (kept > 0 || !batch.is_whole_directory());
}

// All that a finished subdirectory prints, unless the printing thread has more to do there.
std::optional<std::string_view> whole_text_of(const fs::DirBatch* batch) {
    if (batch == nullptr || !batch->entries.empty()) return std::nullopt;
    const auto* prepared = static_cast<const PreparedBatch*>(batch->prepared.get());
    if (prepared == nullptr) return "";
    if (prepared->text.size() > max_merged_bytes) return std::nullopt;
    return prepared->text;
}

}  // namespace

void prepare(fs::DirBatch& batch, const Settings& settings, const fs::WalkOptions& walk) {
    if (batch.entries.empty()) return;
    auto prepared = std::make_unique<PreparedBatch>();
    // Only its final size is allocated for each batch.
    thread_local std::string text;
    text.clear();
    const auto end = static_cast<uint32_t>(settings.expression.size());
    const bool is_deep_enough = batch.directory->depth() >= settings.min_depth;
    Parent parent(batch, walk, settings.ignores_vanished);
    uint32_t start = 0;
    for (fs::Entry& entry : batch.entries) {
        const auto own_start = static_cast<uint32_t>(text.size());
        File file(parent, entry);
        uint32_t next = 0;
        if (entry.error == 0 && text.size() < max_text_bytes) {
            next = is_deep_enough ? evaluate_ahead(settings.expression, file, text) : end;
        }
        if (file.pruned && !settings.contents_first) entry.flags &= ~WALK_SUBDIRECTORY;
        const size_t index = &entry - batch.entries.data();
        const bool must_stay =
            text.size() > start && carries_text(batch, index, prepared->marks.size());
        if (next == end && fs::type_of(entry) != DT_DIR && !must_stay) continue;

        batch.entries[prepared->marks.size()] = entry;
        prepared->marks.push_back({start, own_start, static_cast<uint32_t>(text.size()), next});
        start = prepared->marks.back().end;
    }
    batch.entries.resize(prepared->marks.size());
    batch.entries.shrink_to_fit();
    if (batch.entries.empty() && text.empty()) return;
    prepared->text = text;
    batch.prepared = std::move(prepared);
}

void merge_subdirectories(fs::DirBatch& batch, const Settings& settings) {
    auto& prepared = static_cast<PreparedBatch&>(*batch.prepared);
    const std::string_view old = prepared.text;
    const size_t end = settings.expression.size();
    thread_local std::string text;
    text.clear();
    const auto size = [] { return static_cast<uint32_t>(text.size()); };
    uint32_t start = 0;
    size_t kept = 0;
    for (size_t index = 0; index < batch.entries.size(); index++) {
        const fs::Entry& entry = batch.entries[index];
        const PreparedBatch::Mark mark = prepared.marks[index];
        const std::string_view own = old.substr(mark.own_start, mark.end - mark.own_start);
        text += old.substr(mark.start, mark.own_start - mark.start);
        const uint32_t own_start = size();
        std::optional<std::string_view> below;
        if (mark.next_step == end && size() < max_text_bytes && !carries_text(batch, index, kept)) {
            const bool is_directory = fs::type_of(entry) == DT_DIR;
            if (is_directory) below = whole_text_of(batch.finished_subdirectory(entry));
            if (!is_directory && entry.error == 0) below = "";
        }
        if (below) {
            text += settings.contents_first ? *below : own;
            text += settings.contents_first ? own : *below;
            continue;
        }
        text += own;
        batch.entries[kept] = entry;
        prepared.marks[kept++] = {start, own_start, size(), mark.next_step};
        start = size();
    }
    batch.entries.resize(kept);
    prepared.marks.resize(kept);
    prepared.marks.shrink_to_fit();
    prepared.text = text;
}

}  // namespace ac::findx
