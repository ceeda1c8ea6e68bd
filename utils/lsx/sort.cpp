// strcoll is slow, and a sort calls it some log2(n) times a file. So files are first sorted by
// hints: strings of bytes that are cheap to make and to compare, and nearly always order as the
// files do. One true comparison of each neighbouring pair then proves the result. Where the proof
// fails, the true comparison sorts it all again, so a wrong hint costs only time.
#include "utils/lsx/sort.h"

#include <endian.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>
#include <utility>

#include "common/run/thread_pool.h"
#include "utils/lsx/slices.h"
#include "utils/lsx/version_order.h"

namespace ac::lsx {
namespace {

struct Item {
    uint64_t word;  // eight bytes of the hint, so that sorting seldom leaves this array
    const char* hint;
    uint32_t hint_size;
    uint32_t index;  // in the order given

    std::string_view whole_hint() const { return {hint, hint_size}; }

    void load_word(size_t offset) {
        word = 0;
        if (offset < hint_size)
            memcpy(&word, hint + offset, std::min(sizeof word, hint_size - offset));
        word = be64toh(word);
    }
};

template <typename T>
int three_way(T a, T b) {
    return a < b ? -1 : b < a ? 1 : 0;
}

void append_number(std::string& out, uint64_t number) {
    const uint64_t bytes = htobe64(number);
    out.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
}

const char* extension(const File& file) {
    const size_t dot = file.name.rfind('.');
    return dot == std::string_view::npos ? "" : &file.name[dot];
}

// Sorts ascending. For a reversed order, what must not be reversed is turned round here, and the
// result is read backwards.
class Sorter {
  public:
    Sorter(Files files, Order order, const Collation& collation,
           const std::function<size_t(const File&)>& width)
        : files_(files), order_(order), collation_(collation), items_(files.size()) {
        for (uint32_t index = 0; index < files.size(); index++) {
            items_[index].index = index;
            if (order.key == SortKey::width) widths_.push_back(width(*files[index]));
        }
    }

    std::vector<const File*> sorted(unsigned threads) {
        if (!collation_.prepare_hints_for(items_.size()) ||
            !sort_by_hints(Slices(items_.size(), threads)))
            sort_truly(items_);
        std::vector<const File*> result;
        result.reserve(items_.size());
        for (const Item& item : items_) result.push_back(files_[item.index]);
        if (order_.reverse) std::ranges::reverse(result);
        return result;
    }

  private:
    bool in_later_group(const File& file) const {
        const bool directory = S_ISDIR(file.mode) || S_ISDIR(file.target_mode);
        return order_.directories_first && directory == order_.reverse;
    }

    // The part of the order that is a number. Large and new files come first.
    std::pair<uint64_t, uint64_t> rank(const Item& item) const {
        const File& file = *files_[item.index];
        switch (order_.key) {
            case SortKey::size: return {~file.size, 0};
            case SortKey::time:
                return {INT64_MAX - static_cast<uint64_t>(file.time.tv_sec),
                        ~static_cast<uint64_t>(file.time.tv_nsec + 1)};
            case SortKey::width: return {widths_[item.index] + 1, 0};
            default: return {};
        }
    }

    int compare_names(const File& a, const File& b) const {
        if (order_.key == SortKey::version) {
            const int order = compare_versions(a.name, b.name);
            return order != 0 ? order : a.name.compare(b.name);
        }
        if (order_.key == SortKey::extension) {
            if (const int order = strcoll(extension(a), extension(b))) return order;
        }
        return strcoll(a.c_name(), b.c_name());
    }

    bool truly_before(const Item& a, const Item& b) const {
        const File& first = *files_[a.index];
        const File& second = *files_[b.index];
        int order = three_way(in_later_group(first), in_later_group(second));
        if (order == 0) order = three_way(rank(a), rank(b));
        if (order == 0) order = compare_names(first, second);
        if (order != 0) return order < 0;
        return order_.reverse ? b.index < a.index : a.index < b.index;
    }

    void sort_truly(std::span<Item> items) const {
        std::ranges::stable_sort(
            items, [this](const Item& a, const Item& b) { return truly_before(a, b); });
    }

    void append_hint(std::string& out, const Item& item) const {
        const File& file = *files_[item.index];
        if (order_.directories_first) out += in_later_group(file) ? '1' : '0';
        if (order_.key == SortKey::version) return;
        if (order_.key == SortKey::extension) {
            collation_.append_full_hint(out, extension(file));
            out += '\0';
        } else if (order_.key != SortKey::name) {
            const auto [major, minor] = rank(item);
            append_number(out, major);
            if (order_.key == SortKey::time) append_number(out, minor);
        }
        collation_.append_hint(out, file.c_name());
    }

    void make_hints(std::span<Item> items, std::string& store) const {
        store.reserve(items.size() * 32);
        for (Item& item : items) {
            const size_t start = store.size();
            append_hint(store, item);
            item.hint_size = static_cast<uint32_t>(store.size() - start);
        }
        const char* next = store.data();
        for (Item& item : items) item.hint = std::exchange(next, next + item.hint_size);
    }

    // Sorts items whose hints agree up to OFFSET, by eight bytes at a time.
    void sort_from(std::span<Item> items, size_t offset) const {
        bool more = false;
        for (Item& item : items) {
            item.load_word(offset);
            more |= item.hint_size > offset;
        }
        if (!more) return sort_truly(items);
        std::ranges::sort(items, {}, &Item::word);
        for (size_t begin = 0, end = 0; begin < items.size(); begin = end) {
            while (end < items.size() && items[end].word == items[begin].word) end++;
            if (end - begin > 1) sort_from(items.subspan(begin, end - begin), offset + 8);
        }
    }

    void merge(const Slices& slices) {
        const auto before = [this](const Item& a, const Item& b) {
            const int order = a.whole_hint().compare(b.whole_hint());
            return order != 0 ? order < 0 : truly_before(a, b);
        };
        const auto at = [&](size_t slice) {
            return items_.data() + slices.start(std::min(slice, slices.size()));
        };
        for (size_t run = 1; run < slices.size(); run *= 2) {
            parallel_for((slices.size() + run - 1) / (2 * run), [&](size_t pair) {
                const size_t first = pair * 2 * run;
                std::inplace_merge(at(first), at(first + run), at(first + 2 * run), before);
            });
        }
    }

    // Returns whether that gave the true order.
    bool sort_by_hints(const Slices& slices) {
        std::vector<std::string> stores(slices.size());
        slices.run([&](size_t slice, size_t begin, size_t end) {
            const std::span<Item> items = std::span(items_).subspan(begin, end - begin);
            make_hints(items, stores[slice]);
            sort_from(items, 0);
        });
        merge(slices);
        if (collation_.is_bytewise() || order_.key == SortKey::version) return true;

        std::atomic<bool> proven = true;
        slices.run([&](size_t, size_t begin, size_t end) {
            for (size_t at = std::max<size_t>(begin, 1); at < end; at++) {
                prefetch_files([&](size_t ahead) {
                    return files_[items_[std::min(at + ahead, end - 1)].index];
                });
                if (truly_before(items_[at], items_[at - 1])) return proven.store(false);
            }
        });
        return proven;
    }

    Files files_;
    Order order_;
    const Collation& collation_;
    std::vector<Item> items_;
    std::vector<size_t> widths_;
};

}  // namespace

void sort_files(std::vector<const File*>& files, Order order, const Collation& collation,
                unsigned threads, const std::function<size_t(const File&)>& width) {
    if (order.key == SortKey::none || files.size() < 2) return;
    files = Sorter(files, order, collation, width).sorted(threads);
}

}  // namespace ac::lsx
