#include "utils/findx/prepare.h"

#include "utils/findx/evaluate.h"

namespace ac::findx {
namespace {

// Past this, the rest of a batch is left to the thread that prints.
constexpr size_t max_text_bytes = 1 << 20;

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
        const bool carries_text = &entry == &batch.entries.back() && text.size() > start;
        if (next == end && fs::type_of(entry) != DT_DIR && !carries_text) continue;

        batch.entries[prepared->marks.size()] = entry;
        prepared->marks.push_back({start, own_start, static_cast<uint32_t>(text.size()), next});
        start = prepared->marks.back().end;
    }
    batch.entries.resize(prepared->marks.size());
    batch.entries.shrink_to_fit();
    prepared->text = text;
    batch.prepared = std::move(prepared);
}

}  // namespace ac::findx
