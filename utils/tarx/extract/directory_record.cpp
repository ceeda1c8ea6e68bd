// The bytes never leave the process, so each value is in the machine's own form.
#include "utils/tarx/extract/directory_record.h"

#include <utility>

namespace ac::tarx {
namespace {

class Encoder {
  public:
    void value(const auto& plain) {
        bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
    }
    void value(const std::string& text) {
        value(text.size());
        bytes += text;
    }
    void value(const fs::ExtendedAttribute& attribute) {
        value(attribute.name);
        value(attribute.value);
    }
    template <typename T>
    void value(const std::optional<T>& maybe) {
        value(maybe.has_value());
        if (maybe) value(*maybe);
    }
    template <typename T>
    void value(const std::vector<T>& list) {
        value(list.size());
        for (const T& item : list) value(item);
    }

    std::string bytes;
};

class Decoder {
  public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    void value(auto& plain) {
        take(sizeof plain).copy(reinterpret_cast<char*>(&plain), sizeof plain);
    }
    void value(std::string& text) { text = take(next<size_t>()); }
    void value(fs::ExtendedAttribute& attribute) {
        value(attribute.name);
        value(attribute.value);
    }
    template <typename T>
    void value(std::optional<T>& maybe) {
        if (next<bool>()) value(maybe.emplace());
    }
    template <typename T>
    void value(std::vector<T>& list) {
        list.resize(next<size_t>());
        for (T& item : list) value(item);
    }

  private:
    template <typename T>
    T next() {
        T result{};
        value(result);
        return result;
    }
    std::string_view take(size_t size) {
        return std::exchange(rest_, rest_.substr(size)).substr(0, size);
    }

    std::string_view rest_;
};

void visit_fields(auto& record, auto& coder) {
    coder.value(record.name);
    coder.value(record.metadata.owner);
    coder.value(record.metadata.mode);
    coder.value(record.metadata.time);
    coder.value(record.metadata.attributes);
    coder.value(record.can_open);
    coder.value(record.serial);
    coder.value(record.working_mode);
    coder.value(record.working_owner);
    coder.value(record.working_acls);
}

}  // namespace

std::string DirectoryRecord::encode() const {
    Encoder encoder;
    visit_fields(*this, encoder);
    return std::move(encoder.bytes);
}

DirectoryRecord DirectoryRecord::decode(std::string_view bytes) {
    DirectoryRecord record;
    Decoder decoder(bytes);
    visit_fields(record, decoder);
    return record;
}

}  // namespace ac::tarx
