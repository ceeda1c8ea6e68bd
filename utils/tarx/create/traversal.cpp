#include "utils/tarx/create/traversal.h"

#include <unistd.h>

#include "common/fs/path.h"
#include "common/fs/stat.h"
#include "common/fs/walk.h"
#include "utils/tarx/create/ignores.h"
#include "utils/tarx/create/read_ahead.h"

namespace ac::tarx {
namespace {

fs::WalkOptions walk_options(const Settings& settings, const NameList& list,
                             const NameList::Name& first) {
    const CreateSettings& create = settings.create;
    fs::WalkOptions options = {
        .fields = STATX_BASIC_STATS,
        // A regular file gets its status when it is opened, which may be much later.
        .stat_types = create.newer ? ~0U : ~(1U << DT_REG),
        .flags = WALK_HIDDEN | WALK_LINK_TARGET,
        .follow = settings.extract.dereference ? fs::Follow::always : fs::Follow::never,
        .order = fs::Order::as_read,
        .max_depth = first.rules.recursive ? UINT_MAX : 0,
        .one_file_system = create.one_file_system,
        .only_half_of_descriptors = true,
    };
    if (create.atime == AtimePreserve::system) options.flags |= WALK_NO_ATIME;
    // A directory whose time is not going to be restored must not be read.
    if (create.atime == AtimePreserve::replace) options.read_ahead = fs::ReadAhead::none;
    if (first.excludes == 0) return options;
    options.excluder_for = [&list, count = first.excludes](const fs::DirRef& directory, int) {
        return [&list, count, path = directory->path()](std::string_view name, unsigned) {
            return list.excluded.find(fs::join_path(path, name)).value_or(count) < count;
        };
    };
    return options;
}

Item item_for(const fs::Visit& visit, Item::Type type) {
    Item item = {.type = type, .path = visit.path};
    item.name_start = item.path.size() - visit.name().size();
    if (fs::has_status(*visit.entry)) item.status = fs::stat_of(visit);
    return item;
}

void mark_failed(Item& item, const char* failure, int error) {
    item.failure = failure;
    item.error = error;
}

void add_note(Item& item, Warning type, std::string text) {
    item.note_type = type;
    item.note = std::move(text);
}

class Traversal {
  public:
    Traversal(Engine& engine, const Settings& settings, const NameList& list,
              const NameList::Name& first, const std::function<void(Item&)>& take)
        : settings_(settings),
          options_(std::span(list.directory_options).first(first.directory_options)),
          walk_(engine, walk_options(settings, list, first)),
          read_ahead_(engine, settings, take) {}

    void run(std::span<const std::string_view> operands) {
        walk_.start(operands);
        while (const fs::Visit* visit = walk_.next()) {
            Item item = visit->event == fs::Event::entry ? file(*visit)
                        : visit->event == fs::Event::pre ? directory(*visit)
                                                         : directory_end(*visit);
            read_ahead_.add(std::move(item), visit->parent());
        }
        read_ahead_.finish();
    }

  private:
    Item file(const fs::Visit& visit) const;
    Item directory(const fs::Visit& visit);
    Item directory_end(const fs::Visit& visit);
    void schedule(const std::vector<fs::BatchPtr>& batches, const auto& is_wanted);
    bool is_ignored(std::string_view directory, std::string_view name) const;

    const Settings& settings_;
    const std::span<const NameArgument> options_;
    std::vector<std::pair<unsigned, IgnoreRules>> ignores_;  // with their directories' depths
    fs::Walk walk_;
    ReadAhead read_ahead_;
};

Item Traversal::file(const fs::Visit& visit) const {
    const fs::Entry& entry = *visit.entry;
    const CreateSettings& create = settings_.create;
    Item item = item_for(visit, Item::Type::file);
    item.must_open = fs::type_of(entry) == DT_REG;
    if (const char* target = visit.batch->link_target(entry)) item.link_target = target;

    if (entry.error != 0) {
        mark_failed(item, "Cannot stat", entry.error);
    } else if (visit.cycle != fs::Cycle::none) {
        mark_failed(item, "Cannot stat", ELOOP);
    } else if (create.newer && item.status.st_mtim < *create.newer &&
               (!create.newer_by_ctime_too || item.status.st_ctim < *create.newer)) {
        item.is_left_out = true;
        add_note(item, Warning::file_unchanged, "file is unchanged; not dumped");
    } else if (entry.target_error != 0) {
        mark_failed(item, "Cannot readlink", entry.target_error);
    }
    return item;
}

Item Traversal::directory(const fs::Visit& visit) {
    Item item = item_for(visit, Item::Type::directory);
    std::vector<fs::BatchPtr> batches;
    while (fs::BatchPtr batch = walk_.next_batch()) batches.push_back(std::move(batch));

    if (!batches.empty() && !batches[0]->opened) {
        mark_failed(item, "Cannot open", batches[0]->error);
        return item;
    }
    // GNU opens even a directory that it does not enter.
    UniqueFd fd;
    if (batches.empty() || !options_.empty()) {
        const fs::FdLease parent = visit.parent()->lease();
        fd.reset(openat(parent.fd(), visit.c_name(), open_flags(settings_) | O_DIRECTORY));
        if (!fd) {
            mark_failed(item, "Cannot open", parent.error() != 0 ? parent.error() : errno);
            return item;
        }
    }

    using enum NameArgument::Type;
    const NameArgument* found = find_tag(fd.get(), options_);
    const bool is_elsewhere =
        settings_.create.one_file_system && visit.entry->dev != visit.operand_dev;
    if (found != nullptr && (found->type == tag_all || !batches.empty())) {
        const std::string file = tag_name(*found);
        item.is_left_out = found->type == tag_all;
        add_note(item, Warning::cachedir,
                 "contains a cache directory tag " + quote(file, QuotingStyle::escape) +
                     (item.is_left_out ? "; directory not dumped" : "; contents not dumped"));
        schedule(batches, [&](std::string_view one) { return found->type == tag && one == file; });
    } else if (is_elsewhere) {
        add_note(item, Warning::xdev, "file is on a different filesystem; not dumped");
    } else {
        if (IgnoreRules rules(fd.get(), options_); !rules.empty()) {
            ignores_.emplace_back(visit.depth, std::move(rules));
        }
        schedule(batches, [&](std::string_view one) { return !is_ignored(visit.path, one); });
    }
    return item;
}

Item Traversal::directory_end(const fs::Visit& visit) {
    if (!ignores_.empty() && ignores_.back().first == visit.depth) ignores_.pop_back();
    Item item = item_for(visit, Item::Type::directory_end);
    if (visit.contents.error != 0) mark_failed(item, "Cannot savedir", visit.contents.error);
    return item;
}

bool Traversal::is_ignored(std::string_view directory, std::string_view name) const {
    return std::ranges::any_of(ignores_, [&](const auto& one) {
        return one.second.excludes(fs::join_path(directory, name));
    });
}

void Traversal::schedule(const std::vector<fs::BatchPtr>& batches, const auto& is_wanted) {
    using Place = std::pair<const fs::BatchPtr*, const fs::Entry*>;
    std::vector<Place> places;
    for (const fs::BatchPtr& batch : batches) {
        for (const fs::Entry& entry : batch->entries) {
            if (is_wanted(batch->name(entry))) places.emplace_back(&batch, &entry);
        }
    }
    if (settings_.create.sort == SortOrder::name) {
        std::ranges::sort(places, {}, [](Place one) { return (*one.first)->name(*one.second); });
    } else if (settings_.create.sort == SortOrder::inode) {
        std::ranges::stable_sort(places, {}, [](Place one) { return one.second->ino; });
    }
    for (const auto& [batch, entry] : places) {
        walk_.schedule(*batch, entry - (*batch)->entries.data());
    }
}

}  // namespace

bool have_same_options(const NameList::Name& one, const NameList::Name& other) {
    return one.directories == other.directories && one.excludes == other.excludes &&
           one.directory_options == other.directory_options &&
           one.rules.recursive == other.rules.recursive;
}

void traverse(Engine& engine, const Settings& settings, const NameList& list,
              std::span<const NameList::Name> names, const std::function<void(Item&)>& take) {
    std::vector<std::string_view> operands;
    for (const NameList::Name& name : names) operands.emplace_back(name.text);
    Traversal(engine, settings, list, names.front(), take).run(operands);
}

}  // namespace ac::tarx
