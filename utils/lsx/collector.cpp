#include "utils/lsx/collector.h"

#include <dirent.h>

#include <climits>
#include <ranges>

#include "common/fs/attributes.h"
#include "common/fs/path.h"
#include "common/io/canonical_path.h"
#include "utils/lsx/needs.h"
#include "utils/lsx/paths.h"

namespace ac::lsx {
namespace {

void copy_status(File& file, const fs::Entry& entry, TimeKind time) {
    file.has_status = true;
    file.mode = entry.mode;
    file.inode = entry.ino;
    file.size = entry.size;
    file.blocks = entry.blocks;
    file.links = entry.nlink;
    file.uid = entry.uid;
    file.gid = entry.gid;
    if (entry.rdev != 0) file.device = fs::device_of(entry.rdev);
    file.has_time = time != TimeKind::birth || (entry.flags & WALK_HAS_BIRTH) != 0;
    // A missing birth sorts as the moment before 1970.
    file.time = file.has_time ? timespec{entry.seconds, entry.nanoseconds} : timespec{-1, -1};
}

bool means_no_attributes(int error) {
    return error == ENOTSUP || error == ENOSYS || error == EINVAL || error == EBUSY ||
           error == ENODATA || error == ENOENT;
}

}  // namespace

// The collecting of one batch.
class Collector::Scan {
  public:
    Scan(const Collector& collector, fs::DirBatch& batch, const std::string& path)
        : collector_(collector), settings_(collector.settings_), batch_(batch), path_(path) {
        if (settings_.hyperlinks) location_ = canonical_path(collector.working_directory_, path);
    }

    std::unique_ptr<Collected> run() {
        std::vector<fs::Entry> subdirectories;
        collected_->files.reserve(batch_.entries.size());
        for (fs::Entry& entry : batch_.entries) {
            File file = {.name = batch_.name(entry)};
            fill_in(file, entry);
            collected_->files.push_back(file);
            if (!will_be_listed(file)) continue;
            // One without a status takes its turn too, to draw a complaint there.
            entry.flags |= WALK_SUBDIRECTORY;
            subdirectories.push_back(entry);
            collected_->subdirectories.push_back(&collected_->files.back());
        }
        batch_.entries = std::move(subdirectories);
        return std::move(collected_);
    }

  private:
    bool has_operands() const { return path_.empty(); }

    bool will_be_listed(const File& file) const {
        if (!S_ISDIR(file.mode)) return false;
        if (has_operands()) return !settings_.directories_as_files;
        return settings_.recursive && !file.is_dot_or_dot_dot();
    }

    void complain(std::string_view what, const File& file, int error) {
        const std::string name = quote_name(path_in_message(path_, file.name));
        collected_->problems.push_back({with_cause(std::string(what) + " " + name, error),
                                        has_operands() ? exit_serious : exit_minor,
                                        collected_->files.size()});
    }

    int status_error(const File& file, const fs::Entry& entry) const {
        const bool link_will_do = has_operands() &&
                                  settings_.follow == Follow::operands_to_directories &&
                                  (entry.error == ENOENT || entry.error == ELOOP);
        if (link_will_do && (entry.flags & WALK_BROKEN_LINK) != 0) return 0;
        // GNU asks by the whole path, which the kernel refuses past a length.
        const bool too_long = path_.size() + 1 + file.name.size() >= PATH_MAX &&
                              path_in_message(path_, file.name).size() >= PATH_MAX;
        return too_long ? ENAMETOOLONG : entry.error;
    }

    void fill_in(File& file, const fs::Entry& entry) {
        file.mode = static_cast<uint16_t>(DTTOIF(entry.type));
        if (!has_operands() && (collector_.stat_types_ >> entry.type & 1) == 0) return;
        if (settings_.hyperlinks) locate(file, entry);
        if (const int error = status_error(file, entry)) {
            return complain("cannot access", file, error);
        }
        copy_status(file, entry, settings_.time);
        take_attributes(file, entry);
        file.target = batch_.link_target(entry);
        if (entry.target_error != 0)
            complain("cannot read symbolic link", file, entry.target_error);
        file.target_mode = entry.target_mode;
    }

    void take_attributes(File& file, const fs::Entry& entry) {
        const fs::Attributes attributes = attributes_of(file, entry);
        file.has_capability = (attributes.found & WALK_HAS_CAPABILITY) != 0;
        file.context = attributes.context;
        if (file.context != nullptr && std::string_view(file.context) != "unlabeled") {
            file.mark = Mark::context;
        }
        if ((attributes.found & WALK_HAS_ACL) != 0) file.mark = Mark::acl;
        if ((attributes.found & WALK_BAD_ACL) != 0 && settings_.is_detailed()) warn(file, EINVAL);

        const int error = attributes.error;
        if (error == 0 || means_no_attributes(error)) return;
        if (error == EACCES && file.mark == Mark::none) file.mark = Mark::unknown;
        if (settings_.context || (settings_.is_detailed() && error != EACCES)) warn(file, error);
    }

    fs::Attributes attributes_of(const File& file, const fs::Entry& entry) {
        if (fs::needs_path(entry.attribute_error)) {
            const bool follow = settings_.follow != Follow::never && !S_ISLNK(entry.mode);
            return fs::read_attributes(path_in_message(path_, file.name), follow,
                                       collected_->strings);
        }
        return {entry.attributes, entry.attribute_error, batch_.security_context(entry)};
    }

    void warn(const File& file, int error) {
        const std::string name = quote_if_needed(path_in_message(path_, file.name));
        collected_->problems.push_back({with_cause(name, error), 0, collected_->files.size()});
    }

    void locate(File& file, const fs::Entry& entry) {
        const bool relative = !(has_operands() ? file.name : path_).starts_with('/');
        const int error = file.name.empty() ? ENOENT
                          : relative        ? collector_.working_directory_error_
                                            : 0;
        if (error != 0) return complain("error canonicalizing", file, error);

        std::string& location = collected_->strings.emplace_front(location_);
        if (entry.type == DT_LNK || entry.type == DT_UNKNOWN || file.is_dot_or_dot_dot()) {
            location = canonical_path(location_, file.name);
        } else {
            fs::append_component(location, file.name);
        }
        file.location = location.c_str();
    }

    const Collector& collector_;
    const Settings& settings_;
    fs::DirBatch& batch_;
    const std::string& path_;
    std::string location_;
    std::unique_ptr<Collected> collected_ = std::make_unique<Collected>();
};

size_t Collected::bytes() const {
    size_t total = files.capacity() * sizeof(File) + (text ? text->bytes.capacity() : 0);
    for (const std::string& string : strings) total += string.capacity();
    for (const Problem& problem : problems) total += sizeof problem + problem.message.capacity();
    return total;
}

Collector::Collector(const Settings& settings)
    : settings_(settings), stat_types_(walk_options_for(settings).stat_types) {
    if (!settings.hyperlinks) return;
    if (auto path = working_directory()) {
        working_directory_ = std::move(*path);
    } else {
        working_directory_error_ = errno;
    }
}

std::unique_ptr<Collected> Collector::collect(fs::DirBatch& batch, const std::string& path) const {
    return Scan(*this, batch, path).run();
}

std::string path_of(const fs::Directory& directory) {
    std::vector<const fs::Directory*> chain;
    for (const auto* one = &directory; one->parent() != nullptr; one = one->parent().get()) {
        chain.push_back(one);
    }
    std::string path;
    for (const fs::Directory* one : chain | std::views::reverse) descend(path, one->name());
    return path;
}

}  // namespace ac::lsx
