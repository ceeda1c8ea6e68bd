#include "tests/support/tar_builder.h"

namespace ac::test {
namespace {

constexpr size_t tar_block = 512;
constexpr size_t tar_record = 20 * tar_block;
constexpr size_t tar_name_width = 100;

void pad_to_multiple(std::string& bytes, size_t unit) {
    bytes.resize((bytes.size() + unit - 1) / unit * unit);
}

}  // namespace

std::string tar_number(int64_t value, size_t width) {
    std::string field(width, '\0');
    if (value >= 0 && value >> (3 * (width - 1)) == 0) {
        for (size_t i = width - 1; i-- > 0; value >>= 3) {
            field[i] = static_cast<char>('0' + (value & 7));
        }
    } else {
        for (size_t i = width; i-- > 0; value >>= 8) field[i] = static_cast<char>(value);
        field[0] |= '\x80';
    }
    return field;
}

std::string tar_header(const TarEntry& entry) {
    std::string header(tar_block, '\0');
    const auto put = [&](size_t offset, std::string_view text) {
        header.replace(offset, text.size(), text);
    };
    put(0, entry.name.substr(0, tar_name_width));
    put(tar_offset::mode, tar_number(entry.mode, 8));
    put(tar_offset::uid, tar_number(entry.uid, 8));
    put(tar_offset::gid, tar_number(entry.gid, 8));
    put(tar_offset::size, tar_number(entry.size.value_or(entry.data.size())));
    put(tar_offset::time, tar_number(entry.time));
    header[tar_offset::type] = entry.type;
    put(tar_offset::link, entry.link.substr(0, tar_name_width));
    if (entry.format != TarFormat::v7) {
        put(tar_offset::magic, entry.format == TarFormat::gnu ? "ustar  " : "ustar");
        if (entry.format == TarFormat::ustar) put(tar_offset::magic + 6, "00");
        put(tar_offset::user, entry.user.substr(0, 32));
        put(tar_offset::group, entry.group.substr(0, 32));
        put(tar_offset::device_major, tar_number(entry.device_major, 8));
        put(tar_offset::device_minor, tar_number(entry.device_minor, 8));
    }
    for (const auto& [offset, text] : entry.patches) put(offset, text);

    put(tar_offset::checksum, "        ");
    int64_t sum = 0;
    for (const unsigned char byte : header) sum += byte;
    put(tar_offset::checksum, tar_number(sum, 7));
    return header;
}

std::string pax_text(const PaxRecords& records) {
    std::string text;
    for (const auto& [key, value] : records) {
        const size_t rest = key.size() + value.size() + 3;
        size_t length = rest;
        while (length != rest + std::to_string(length).size()) ++length;
        text.append(std::to_string(length)).append(" ").append(key);
        text.append("=").append(value).append("\n");
    }
    return text;
}

TarBuilder& TarBuilder::add(const TarEntry& entry) {
    TarEntry own = entry;
    if (!own.pax.empty()) own.format = TarFormat::ustar;
    const auto lengthen = [&](const std::string& text, char type, const char* key) {
        if (text.size() <= tar_name_width) return;
        if (own.format == TarFormat::ustar) {
            own.pax.emplace(own.pax.begin(), key, text);
        } else {
            extension(type, text + '\0');
        }
    };
    lengthen(own.link, 'K', "linkpath");
    lengthen(own.name, 'L', "path");
    if (!own.pax.empty()) extension('x', pax_text(own.pax));
    return blocks(tar_header(own)).blocks(own.data);
}

TarBuilder& TarBuilder::extension(char type, const std::string& data) {
    const bool gnu = type == 'K' || type == 'L';
    const TarEntry entry{.name = gnu ? "././@LongLink" : "PaxHeader",
                         .type = type,
                         .size = data.size(),
                         .format = gnu ? TarFormat::gnu : TarFormat::ustar};
    return blocks(tar_header(entry)).blocks(data);
}

TarBuilder& TarBuilder::file(const std::string& name, const std::string& data, int mode) {
    return add({.name = name, .data = data, .mode = mode});
}

TarBuilder& TarBuilder::directory(const std::string& name, int mode) {
    return add({.name = name, .type = '5', .mode = mode});
}

TarBuilder& TarBuilder::symlink(const std::string& name, const std::string& target) {
    return add({.name = name, .type = '2', .link = target, .mode = 0777});
}

TarBuilder& TarBuilder::hard_link(const std::string& name, const std::string& target) {
    return add({.name = name, .type = '1', .link = target});
}

TarBuilder& TarBuilder::global(const PaxRecords& records) {
    return extension('g', pax_text(records));
}

TarBuilder& TarBuilder::blocks(std::string_view bytes) {
    pad_to_multiple(bytes_.append(bytes), tar_block);
    return *this;
}

TarBuilder& TarBuilder::zero_blocks(size_t count) {
    bytes_.append(count * tar_block, '\0');
    return *this;
}

std::string TarBuilder::finish() const {
    std::string whole = TarBuilder(*this).zero_blocks(2).bytes();
    pad_to_multiple(whole, tar_record);
    return whole;
}

}  // namespace ac::test
