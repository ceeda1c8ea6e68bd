#include "utils/tarx/extract/delayed.h"

namespace ac::tarx {
namespace {

// Enough for some 60,000 directories.
constexpr size_t most_bytes = 20 * 1024 * 1024;

size_t bytes_of(const Place& place, const DelayedDirectories::Record& record) {
    size_t bytes = 64 + sizeof place + sizeof record + place.path.size() + record.name.size();
    for (const ExtendedAttribute& attribute : record.metadata.attributes) {
        bytes += 2 * sizeof attribute + attribute.name.size() + attribute.value.size();
    }
    return bytes;
}

bool holds(const Place& directory, const Place& other) {
    const size_t size = directory.path.size();
    return directory.anchor == other.anchor && other.path.starts_with(directory.path) &&
           (size == 0 || other.path.size() == size || other.path[size] == '/');
}

bool is_directory(const Place& place) {
    struct stat status{};
    return fstatat(place.anchor, place.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

}  // namespace

DelayedDirectories::Records::iterator DelayedDirectories::erase(Records::iterator record) {
    bytes_ -= bytes_of(record->first, record->second);
    return records_.erase(record);
}

void DelayedDirectories::add(const Place& place, Record record) {
    auto next = records_.lower_bound(place);
    if (next != records_.end() && next->first == place) next = erase(next);
    bytes_ += bytes_of(place, record);
    records_.emplace_hint(next, place, std::move(record));
}

DelayedDirectories::Record* DelayedDirectories::find(const Place& place) {
    const auto found = records_.find(place);
    return found != records_.end() ? &found->second : nullptr;
}

void DelayedDirectories::forget(const Place& place) {
    if (const auto found = records_.find(place); found != records_.end()) erase(found);
    auto next = records_.lower_bound({place.anchor, place.path + "/"});
    while (next != records_.end() && holds(place, next->first)) next = erase(next);
}

bool DelayedDirectories::is_too_large() const { return bytes_ > most_bytes; }

void DelayedDirectories::restore_one(const Place& place, const Record& record) {
    // Opening it would show whether a later member has taken its place.
    if (!record.can_open && !is_directory(place)) return;
    const unpack_code code = record.can_open ? UNPACK_OPEN_DIRECTORY : UNPACK_SELECT;
    plan_.begin({place.parent(), place.leaf(), std::hash<std::string>()(place.path)},
                {.code = static_cast<__u16>(code)}, {record.name});
    if ((record.metadata.mode.value_or(S_IXUSR) & S_IXUSR) == 0) plan_.follow_all_earlier();
    add_to_plan(record.metadata, record.can_open, record.name, plan_);
}

void DelayedDirectories::restore(const Place& spared) {
    plan_.drain();
    // Backwards, so that each comes after all that it holds. A long way to SPARED is not spared
    // whole, or it alone could fill the memory.
    size_t spared_bytes = 0;
    for (auto record = records_.end(); record != records_.begin();) {
        const auto& [place, what] = *--record;
        if (holds(place, spared) && spared_bytes < most_bytes / 2) {
            spared_bytes += bytes_of(place, what);
        } else {
            restore_one(place, what);
            record = erase(record);
        }
    }
    plan_.drain();
}

}  // namespace ac::tarx
