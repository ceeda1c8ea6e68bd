#include "utils/magicgrep/path_source.h"

#include <dirent.h>

#include <algorithm>
#include <system_error>

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/magic/backends.h"

namespace ac::magicgrep {
namespace {

// Finding a file costs about a quarter of what scanning it does.
constexpr unsigned scanners_per_walker = 4;

bool is_list(std::string_view operand) { return operand == "-"; }

bool has_files(const Settings& settings) {
    return !std::ranges::all_of(settings.operands, is_list);
}

}  // namespace

std::vector<const Backends*> PathSource::programs_for(const Settings& settings) {
    if (has_files(settings)) return {&magic::magic_backends, &fs::walk_backends};
    return {&magic::magic_backends};
}

PathSource::PathSource(const Settings& settings, Engine& engine)
    : delimiter_(settings.delimiter),
      devices_(settings.opens == MAGIC_BLOCK_DEVICES_TOO),
      no_messages_(settings.no_messages),
      operands_(settings.operands),
      exclusions_(settings) {
    if (!has_files(settings)) return;
    fs::WalkOptions options = {.fields = 0,
                               .stat_types = 0,
                               .follow = fs::Follow::operands,
                               .order = fs::Order::as_read,
                               .max_depth = settings.max_depth,
                               .one_file_system = settings.one_file_system,
                               .threads = std::max(engine.threads() / scanners_per_walker, 1U)};
    exclusions_.add_to(options);
    // A file's type may have to be asked for.
    if (settings.max_depth != UINT_MAX) options.stat_types = 1U << DT_UNKNOWN;
    walk_.emplace(engine, std::move(options));
}

void PathSource::fill(Chunk& chunk) {
    while (chunk.has_room()) {
        if (walking_) {
            walking_ = fill_from_walk(chunk);
            if (walking_) return;
        } else if (operands_.empty()) {
            return;
        } else if (is_list(operands_.front())) {
            if (fill_from_list(chunk)) return;
            operands_ = operands_.subspan(1);
        } else {
            std::vector<std::string_view> paths;
            for (; !operands_.empty() && !is_list(operands_[0]); operands_ = operands_.subspan(1)) {
                paths.push_back(fs::trim_slashes(operands_[0]));
            }
            walk_->start(paths);
            walking_ = true;
        }
    }
}

bool PathSource::fill_from_list(Chunk& chunk) {
    if (!chunk.start_from(nullptr)) return true;
    if (!list_) list_.emplace(delimiter_, exclusions_);
    return list_->fill(chunk);
}

bool PathSource::fill_from_walk(Chunk& chunk) {
    while (chunk.has_room()) {
        if (next_file_) {
            if (!chunk.start_from(next_file_->anchor)) break;
            chunk.add(next_file_->rest);
            next_file_.reset();
            continue;
        }
        const fs::Visit* visit = walk_->next();
        if (visit == nullptr) return false;
        if (visit->event != fs::Event::post) {
            take_entry(chunk, *visit);
        } else if (visit->contents.error != 0) {
            report(chunk, *visit, visit->contents.error);
        }
    }
    return true;
}

void PathSource::take_entry(Chunk& chunk, const fs::Visit& visit) {
    const fs::Entry& entry = *visit.entry;
    const unsigned type = fs::type_of(entry);
    if (exclusions_.excludes(visit)) {
        walk_->prune();
    } else if (entry.error != 0) {
        report(chunk, visit, entry.error);
    } else if (visit.cycle != fs::Cycle::none) {
        report(chunk, visit, "recursive directory loop");
    } else if (type == DT_DIR) {
        anchors_.enter(visit);
    } else if (type == DT_REG || (devices_ && type == DT_BLK)) {
        Anchors::Route route = anchors_.route_to(visit);
        if (route.error != 0) return report(chunk, visit, route.error);
        next_file_ = std::move(route);
    } else if (visit.depth == 0) {
        report(
            chunk, visit,
            type == DT_BLK ? "is a block device; to read it, use --devices" : "not a regular file");
    }
}

void PathSource::report(Chunk& chunk, const fs::Visit& visit, int error) const {
    report(chunk, visit, std::generic_category().message(error));
}

// Quoting takes time in proportion to the depth, so it is not done for nothing.
void PathSource::report(Chunk& chunk, const fs::Visit& visit, std::string_view cause) const {
    chunk.end_with({no_messages_ ? "" : (quote_if_needed(visit.path) + ": ").append(cause)});
}

}  // namespace ac::magicgrep
