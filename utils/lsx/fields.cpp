#include "utils/lsx/fields.h"

#include <sys/sysmacros.h>

#include <charconv>

#include "common/format/permissions.h"
#include "common/format/width.h"
#include "utils/lsx/text.h"

namespace ac::lsx {
namespace {

constexpr std::string_view unknown = "?";
constexpr size_t device_comma = 2;  // ", "

class Decimal {
  public:
    explicit Decimal(uint64_t value)
        : size_(std::to_chars(digits_, std::end(digits_), value).ptr - digits_) {}
    std::string_view text() const { return {digits_, size_}; }
    size_t size() const { return size_; }

  private:
    char digits_[20];
    size_t size_;
};

void append_right(std::string& out, std::string_view text, size_t text_width, size_t width) {
    append_padding(out, text_width, width);
    out.append(text).push_back(' ');
}

void append_left(std::string& out, std::string_view text, size_t text_width, size_t width) {
    out += text;
    append_padding(out, text_width, width);
    out += ' ';
}

void append_number(std::string& out, const File& file, uint64_t value, size_t width) {
    const Decimal number(value);
    const std::string_view text = file.has_status ? number.text() : unknown;
    append_right(out, text, text.size(), width);
}

// A number stands on the right, as a sign that it is not a name.
void append_account(std::string& out, const File& file, Accounts& accounts, uint32_t id,
                    size_t width) {
    if (!file.has_status) return append_left(out, unknown, 1, width);
    const Account& account = accounts[id];
    (account.named ? append_left : append_right)(out, account.text, account.width, width);
}

void append_mode(std::string& out, const File& file, bool with_mark) {
    out += type_letter(file.mode);
    if (file.has_status) {
        append_permissions(out, file.mode);
    } else {
        out += "?????????";
    }
    if (with_mark) out += file.has_status ? static_cast<char>(file.mark) : '?';
    out += ' ';
}

std::string_view context_of(const File& file) {
    return file.context != nullptr ? file.context : unknown;
}

}  // namespace

void Measures::include(const Measures& other) {
    for (int field = 0; field < fields; field++) widen(Field(field), other.widths[field]);
    total_blocks += other.total_blocks;
    any_mark |= other.any_mark;
    any_quotes |= other.any_quotes;
}

FieldWriter::FieldWriter(const Settings& settings)
    : settings_(settings),
      users_(Accounts::Kind::users, settings.numeric_ids),
      groups_(Accounts::Kind::groups, settings.numeric_ids) {
    if (settings.is_long()) times_.emplace(settings.time_style);
}

std::string_view FieldWriter::blocks_of(const File& file) {
    if (!file.has_status) return unknown;
    scratch_.clear();
    append_blocks(scratch_, file.blocks, settings_.block_unit);
    return scratch_;
}

std::string_view FieldWriter::size_of(const File& file) {
    if (!file.has_status) return unknown;
    scratch_.clear();
    append_size(scratch_, file.size, settings_.size_unit);
    return scratch_;
}

Measures FieldWriter::measure(Files files) {
    using enum Measures::Field;
    Measures measures;
    // Without -h, a larger size is never narrower, so most sizes need not be formatted here.
    const bool sizes_grow = settings_.size_unit.human_base == 0;
    std::optional<uint64_t> largest;
    for (const File* file : files) {
        if (!file->has_status) continue;
        measures.total_blocks += file->blocks;
        if (settings_.inode) measures.widen(inode, Decimal(file->inode).size());
        if (settings_.blocks) measures.widen(blocks, display_width(blocks_of(*file)));
        if (settings_.context) measures.widen(context, context_of(*file).size());
        if (!settings_.is_long()) continue;

        measures.any_mark |= file->mark != Mark::none;
        measures.widen(links, Decimal(file->links).size());
        if (settings_.owner || settings_.author) measures.widen(owner, users_[file->uid].width);
        if (settings_.group) measures.widen(group, groups_[file->gid].width);
        if (file->is_device()) {
            measures.widen(major, Decimal(gnu_dev_major(file->device)).size());
            measures.widen(minor, Decimal(gnu_dev_minor(file->device)).size());
        } else if (!sizes_grow || file->size > largest) {
            largest = file->size;
            measures.widen(size, display_width(size_of(*file)));
        }
    }
    return measures;
}

void FieldWriter::append_inode_and_blocks(std::string& out, const File& file,
                                          const Measures& measures) {
    if (settings_.inode) append_number(out, file, file.inode, measures.widths[Measures::inode]);
    if (settings_.blocks) {
        const std::string_view blocks = blocks_of(file);
        append_right(out, blocks, display_width(blocks), measures.widths[Measures::blocks]);
    }
}

void FieldWriter::append_short(std::string& out, const File& file, const Measures& measures) {
    append_inode_and_blocks(out, file, measures);
    if (settings_.context) {
        const std::string_view context = context_of(file);
        append_right(out, context, context.size(), measures.widths[Measures::context]);
    }
}

size_t FieldWriter::short_width(const File& file, const Measures& measures) {
    using enum Measures::Field;
    const bool padded = settings_.format != Format::commas;
    size_t width = 0;
    if (settings_.inode)
        width += 1 + (padded ? measures.widths[inode] : Decimal(file.inode).size());
    if (settings_.blocks) width += 1 + (padded ? measures.widths[blocks] : blocks_of(file).size());
    if (settings_.context)
        width += 1 + (padded ? measures.widths[context] : context_of(file).size());
    return width;
}

void FieldWriter::append_size_or_device(std::string& out, const File& file,
                                        const Measures& measures) {
    const size_t major_width = measures.widths[Measures::major];
    const size_t minor_width = measures.widths[Measures::minor];
    const size_t device_width = major_width != 0 ? major_width + device_comma + minor_width : 0;
    const size_t width = std::max(measures.widths[Measures::size], device_width);
    if (file.has_status && file.is_device()) {
        append_number(out, file, gnu_dev_major(file.device), width - device_comma - minor_width);
        out.insert(out.size() - 1, 1, ',');
        append_number(out, file, gnu_dev_minor(file.device), minor_width);
    } else {
        const std::string_view size = size_of(file);
        append_right(out, size, display_width(size), width);
    }
}

size_t FieldWriter::append_long(std::string& out, const File& file, const Measures& measures) {
    size_t start = out.size();
    append_inode_and_blocks(out, file, measures);
    append_mode(out, file, measures.any_mark);
    append_number(out, file, file.links, measures.widths[Measures::links]);

    const size_t before_names = out.size();
    const size_t owner_width = measures.widths[Measures::owner];
    if (settings_.owner) append_account(out, file, users_, file.uid, owner_width);
    if (settings_.group) {
        append_account(out, file, groups_, file.gid, measures.widths[Measures::group]);
    }
    if (settings_.author) append_account(out, file, users_, file.uid, owner_width);
    if (settings_.context) {
        const std::string_view context = context_of(file);
        append_left(out, context, display_width(context), measures.widths[Measures::context]);
    }
    if (out.size() != before_names) start = out.size();

    append_size_or_device(out, file, measures);
    if (file.has_time) {
        times_->append(out, file.time);
    } else {
        times_->append_unknown(out);
    }
    out += ' ';
    return out.size() - start;
}

}  // namespace ac::lsx
