#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <system_error>

#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "utils/du/saved/format.h"
#include "utils/du/saved/json_events.h"

namespace ac::du {
namespace {

using namespace std::string_view_literals;

// Enough of a stranger's text to recognise it by.
std::string excerpt(std::string_view text) {
    constexpr size_t max_bytes = 60;
    return quote_value(text.substr(0, max_bytes)) + (text.size() > max_bytes ? "..." : "");
}

// A program that passes numbers through floating point writes 4096 as 4096.0.
std::string_view without_zero_fraction(std::string_view number) {
    const size_t last = number.find_last_not_of('0');
    return last != std::string_view::npos && number[last] == '.' ? number.substr(0, last) : number;
}

// The fields of an entry, as they come.
class EntryFields {
  public:
    void start(bool is_directory, uint64_t parent_dev) {
        entry_ = {.type = is_directory ? FileType::directory : FileType::regular,
                  .dev = parent_dev};
        name_.clear();
        has_inode_ = false;
    }

    // Returns false for a key that we do not know.
    bool set(std::string_view key, const JsonEvent& value) {
        if (key == "name") {
            name_ = text(key, value);
        } else if (key == "asize") {
            entry_.apparent_size = number(key, value, INT64_MAX);
        } else if (key == "dsize") {
            entry_.disk_size = number(key, value, INT64_MAX);
        } else if (key == "mtime") {
            entry_.mtime = time(key, value);
        } else if (key == "dev") {
            entry_.dev = number(key, value, UINT64_MAX);
        } else if (key == "ino") {
            entry_.ino = number(key, value, UINT64_MAX);
            has_inode_ = true;
        } else if (key == "nlink") {
            entry_.nlink = static_cast<uint32_t>(number(key, value, UINT32_MAX));
            entry_.hard_link |= entry_.nlink > 1;
        } else {
            return set_kind(key, value);
        }
        return true;
    }

    TreeEntry finish(bool is_root) {
        if (name_.empty()) throw JsonError("an entry has no name");
        if (!is_root && (name_ == "." || name_ == ".." || name_.find('/') != std::string::npos)) {
            throw JsonError(excerpt(name_) + " cannot be the name of a file");
        }
        entry_.name = name_;
        // Without a number, all would be taken for one file.
        entry_.hard_link &= has_inode_;
        return entry_;
    }

    static int64_t time(std::string_view key, const JsonEvent& value) {
        // ncdu writes one before 1970 as an unsigned number.
        if (!value.text.starts_with('-'))
            return static_cast<int64_t>(number(key, value, UINT64_MAX));
        return -static_cast<int64_t>(number(key, {value.kind, value.text.substr(1)}, INT64_MAX));
    }

  private:
    bool set_kind(std::string_view key, const JsonEvent& value) {
        if (key == "hlnkc") {
            entry_.hard_link |= flag(key, value);
        } else if (key == "read_error") {
            entry_.read_error = flag(key, value);
        } else if (key == "repeated") {
            entry_.repeated = flag(key, value);
        } else if (key == "notreg") {
            if (flag(key, value) && entry_.type == FileType::regular) entry_.type = FileType::other;
        } else if (key == "symlink" || key == "mode") {
            const bool is_link =
                key == "mode" ? S_ISLNK(number(key, value, UINT32_MAX)) : flag(key, value);
            if (is_link && entry_.type != FileType::directory) entry_.type = FileType::symlink;
        } else if (key == "excluded") {
            entry_.excluded = exclusion(text(key, value));
        } else {
            return false;
        }
        return true;
    }

    static Excluded exclusion(std::string_view name) {
        if (name == "othfs") return Excluded::other_file_system;  // as ncdu 1 spells it
        const auto* found = std::ranges::find(exclusion_names, name);
        if (found == std::end(exclusion_names)) return Excluded::pattern;
        return static_cast<Excluded>(found - exclusion_names);
    }

    static std::string_view text(std::string_view key, const JsonEvent& value) {
        if (value.kind != JsonEvent::string) throw JsonError(excerpt(key) + " is not a string");
        return value.text;
    }

    static bool flag(std::string_view key, const JsonEvent& value) {
        if (value.kind != JsonEvent::boolean)
            throw JsonError(excerpt(key) + " is not true or false");
        return value.text == "true";
    }

    static uint64_t number(std::string_view key, const JsonEvent& value, uint64_t max) {
        if (value.kind != JsonEvent::number) throw JsonError(excerpt(key) + " is not a number");
        uint64_t result = 0;
        const std::string_view digits = without_zero_fraction(value.text);
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), result);
        if (error != std::errc() || end != digits.end() || result > max) {
            throw JsonError(excerpt(key) + " is " + excerpt(value.text) +
                            ", not a whole number from 0 to " + std::to_string(max));
        }
        return result;
    }

    TreeEntry entry_;
    std::string name_;
    bool has_inode_ = false;
};

class ScanParser {
  public:
    explicit ScanParser(Tree& tree) : tree_(tree) {}

    void take(const JsonEvent& event) {
        if (skipped_depth_ > 0) return skip(event);
        switch (state_) {
            case State::start: return expect(event, JsonEvent::start_array, State::major, "");
            case State::major:
                major_ = without_zero_fraction(event.text);
                return expect(event, JsonEvent::number, State::minor, "");
            case State::minor: return expect(event, JsonEvent::number, State::header, "");
            case State::header:
                expect(event, JsonEvent::start_object, State::in_header, "");
                return check_version();
            case State::in_header: return take_header(event);
            case State::root:
                return expect(event, JsonEvent::start_array, State::directory,
                              "no directory follows the header");
            case State::directory:
                expect(event, JsonEvent::start_object, State::fields, "a directory has no name");
                return fields_.start(true, devices_.back());
            case State::fields: return take_field(event);
            case State::entries: return take_entry(event);
            case State::rest: return skip(event);
        }
    }

    // Whether the file has begun as a saved scan does.
    bool recognised() const { return state_ > State::header; }
    const ScanInfo& info() const { return info_; }

  private:
    enum class State {
        start,
        major,
        minor,
        header,
        in_header,
        root,
        directory,
        fields,
        entries,
        rest
    };

    void expect(const JsonEvent& event, JsonEvent::Kind kind, State next, const char* otherwise) {
        if (event.kind != kind) throw JsonError(otherwise);
        state_ = next;
    }

    void check_version() const {
        if (major_ == std::to_string(scan_major_version)) return;
        throw Error("it has version " + excerpt(major_) +
                    " of ncdu's format, and du-ac reads only " +
                    std::to_string(scan_major_version));
    }

    // Passes over a value that a later version may have added.
    void skip(const JsonEvent& event) {
        if (event.kind == JsonEvent::start_object || event.kind == JsonEvent::start_array) {
            skipped_depth_++;
        } else if (event.kind == JsonEvent::end_object || event.kind == JsonEvent::end_array) {
            skipped_depth_--;
        }
    }

    void take_header(const JsonEvent& event) {
        if (event.kind == JsonEvent::key) {
            key_ = event.text;
        } else if (event.kind == JsonEvent::end_object) {
            state_ = State::root;
        } else if (key_ == "timestamp" && event.kind == JsonEvent::number) {
            info_.time = EntryFields::time(key_, event);
        } else {
            skip(event);
        }
    }

    void take_field(const JsonEvent& event) {
        if (event.kind == JsonEvent::key) {
            key_ = event.text;
        } else if (event.kind == JsonEvent::end_object) {
            const TreeEntry entry = fields_.finish(tree_.empty());
            if (tree_.empty()) info_.root = entry.name;
            tree_.add(entry);
            if (entry.type == FileType::directory) devices_.push_back(entry.dev);
            state_ = State::entries;
        } else if (!fields_.set(key_, event)) {
            skip(event);
        }
    }

    void take_entry(const JsonEvent& event) {
        if (event.kind == JsonEvent::start_array) {
            state_ = State::directory;
        } else if (event.kind == JsonEvent::end_array) {
            tree_.close();
            devices_.pop_back();
            if (tree_.open_count() == 0) state_ = State::rest;
        } else {
            expect(event, JsonEvent::start_object, State::fields,
                   "an entry is not an object or array");
            fields_.start(false, devices_.back());
        }
    }

    Tree& tree_;
    ScanInfo info_;
    State state_ = State::start;
    int64_t skipped_depth_ = 0;
    std::string major_;
    std::string key_;
    EntryFields fields_;
    std::vector<uint64_t> devices_ = {0};  // of the open directories
};

// For files that hold a scan, but not as we read it.
void check_start(std::string_view start) {
    if (start.empty()) throw Error("it is empty");
    constexpr std::pair<std::string_view, std::string_view> compressors[] = {
        {"\x1f\x8b", "gzip"},
        {"\x28\xb5\x2f\xfd", "zstd"},
        {"\xfd\x37zXZ", "xz"},
        {"BZh", "bzip2"},
        {"\x04\x22\x4d\x18", "lz4"}};
    for (const auto& [magic, name] : compressors) {
        if (!start.starts_with(magic)) continue;
        throw Error("it is compressed; pipe it through '" + std::string(name) +
                    " -dc', and give - as the file");
    }
    if (start.starts_with("\xbfncduEX")) {
        throw Error("it has ncdu's binary format; 'ncdu -f FILE -o NEW' converts it to JSON");
    }
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
        start.starts_with("[\0"sv) || start.starts_with("\0["sv)) {
        throw Error("it is in UTF-16; 'iconv -f UTF-16 -t UTF-8' converts it");
    }
}

ScanInfo parse_scan(int fd, Tree& tree) {
    JsonFile file(fd);
    check_start(file.start());
    const std::string start = quote_value(file.start().substr(0, 12));
    ScanParser parser(tree);
    try {
        file.parse([&](const JsonEvent& event) { parser.take(event); });
    } catch (const JsonError& error) {
        const std::string offset = std::to_string(file.offset());
        if (!parser.recognised()) {
            throw Error("it is not a scan in ncdu's JSON format: it starts with " + start +
                        ", not with " + quote_value("[1,2,{"));
        }
        if (file.ran_out()) throw Error("it is cut short, after " + offset + " bytes");
        throw Error("it is damaged at byte " + offset + ": " + error.what());
    }
    return parser.info();
}

}  // namespace

ScanInfo read_scan(const std::string& name, Tree& tree) {
    const bool from_stdin = name == "-";
    const std::string what =
        "cannot read the saved scan " + (from_stdin ? "on standard input" : quote_name(name));
    const UniqueFd file(from_stdin ? -1 : open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
    if (!from_stdin && !file) throw Error(with_cause(what, errno));
    try {
        return parse_scan(from_stdin ? STDIN_FILENO : file.get(), tree);
    } catch (const std::runtime_error& error) {
        throw Error(what + ": " + error.what());
    }
}

}  // namespace ac::du
