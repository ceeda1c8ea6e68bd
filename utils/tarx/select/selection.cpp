#include "utils/tarx/select/selection.h"

#include <algorithm>

#include "common/fs/glob.h"

namespace ac::tarx {

Selection::Selection(const SelectionSettings& settings, Messages& messages)
    : messages_(messages),
      occurrence_(settings.occurrence),
      list_(read_name_list(settings.arguments, messages)),
      directories_for_all_(list_.directories.size()),
      same_order_(settings.same_order) {
    // An empty name stands for everything if it comes first, and otherwise for nothing.
    if (!list_.names.empty() && list_.names.front().text.empty()) {
        directories_for_all_ = list_.names.front().directories;
        list_.names.clear();
    }
    std::erase_if(list_.names, [](const NameList::Name& name) { return name.text.empty(); });

    if (settings.starting_file) {
        awaited_ = without_final_slashes(*settings.starting_file);
        start_.add(*awaited_, {.anchored = true});
        // It is wanted too, unless it is named already.
        auto& names = list_.names;
        if (!names.empty() && std::ranges::count(names, *awaited_, &NameList::Name::text) == 0) {
            names.insert(names.begin(), {*awaited_, {.anchored = true}, names.front().directories});
        }
    }

    for (const NameList::Name& name : list_.names) {
        if (!same_order_ || names_.empty()) names_.add(name.text, name.rules);
        lengths_.resize(std::max(lengths_.size(), name.text.size() + 1));
        lengths_[name.text.size()] = true;
    }
    counts_.resize(list_.names.size());
    missing_ = list_.names.size();
}

std::optional<size_t> Selection::select(const Member& member) {
    const std::string_view name = without_final_slashes(member.name);
    if (awaited_ && !start_.matches(name)) return std::nullopt;
    awaited_.reset();
    const std::optional<size_t> directories = names_.empty() ? directories_for_all_ : match(name);
    satisfied_ = occurrence_ != 0 && missing_ == 0 && name.size() == member.name.size() &&
                 !may_be_inside_a_name(name);
    if (!directories || (!list_.excluded.empty() && list_.excluded.find(name))) return std::nullopt;
    return directories;
}

// A name that has been found gives way to the next at the first member that it does not match.
std::optional<size_t> Selection::find_in_order(std::string_view name) {
    while (!names_.matches(name)) {
        if (counts_[current_] == 0 || current_ + 1 == counts_.size()) return std::nullopt;
        const NameList::Name& next = list_.names[++current_];
        names_ = {};
        names_.add(next.text, next.rules);
    }
    return current_;
}

// Only the first name that matches counts as found.
std::optional<size_t> Selection::match(std::string_view name) {
    const std::optional<size_t> index = same_order_ ? find_in_order(name) : names_.find(name);
    if (!index) return std::nullopt;
    const NameList::Name& wanted = list_.names[*index];
    uint64_t& count = counts_[*index];

    // A directory's contents belong to the same occurrence as the directory.
    const size_t length = wanted.text.size();
    const bool inside = wanted.rules.recursive && length < name.size() && name[length] == '/';
    if (!inside || count == 0) {
        if (++count == occurrence_) missing_--;
    }
    if (occurrence_ != 0 && count != occurrence_) return std::nullopt;
    return wanted.directories;
}

// GNU goes by the lengths alone, and where it stops decides which members it takes.
bool Selection::may_be_inside_a_name(std::string_view name) const {
    for (size_t at = 0; at < std::min(name.size(), lengths_.size()); at++) {
        if (name[at] == '/' && lengths_[at]) return true;
    }
    return false;
}

void Selection::finish() {
    if (awaited_ && counts_.empty())
        messages_.error(messages_.about(*awaited_, "Not found in archive"));
    for (size_t index = 0; index < counts_.size(); index++) {
        if (counts_[index] >= std::max<uint64_t>(occurrence_, 1)) continue;
        const std::string& name = list_.names[index].text;
        if (!list_.wildcards_chosen && !fs::as_literal(name)) {
            messages_.notice("Pattern matching characters used in file names");
            messages_.notice(
                "Use --wildcards to enable pattern matching, or --no-wildcards to suppress this "
                "warning");
        }
        messages_.error(messages_.about(name, counts_[index] == 0
                                                  ? "Not found in archive"
                                                  : "Required occurrence not found in archive"));
    }
}

}  // namespace ac::tarx
