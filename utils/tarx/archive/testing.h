// What the reader's tests and its fuzzer share.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <string>

#include "common/io/descriptors.h"
#include "utils/tarx/archive/listing.h"
#include "utils/tarx/archive/reader.h"

namespace ac::test {

// Gives its bytes as a pipe would, at most PIECE at a time.
class MemorySource : public tarx::Source {
  public:
    explicit MemorySource(std::string_view bytes, size_t piece = SIZE_MAX)
        : rest(bytes), piece_(piece) {}

    size_t read(char* into, size_t size) override {
        if (rest.empty() && breaks) throw tarx::StreamError("broken");
        const size_t count = rest.copy(into, std::min(size, piece_));
        rest.remove_prefix(count);
        return count;
    }

    std::string_view rest;
    bool breaks = false;  // instead of ending

  private:
    size_t piece_;
};

class MemoryFile {
  public:
    explicit MemoryFile(std::string_view bytes)
        : fd_(memfd_create("archive", MFD_CLOEXEC)), size_(bytes.size()) {
        if (const int error = write_all(fd_, bytes)) throw Error(with_cause("memfd", error));
    }
    ~MemoryFile() { close(fd_); }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    tarx::Seekable from(uint64_t start = 0) const { return {fd_, start, size_ - start}; }

  private:
    int fd_;
    uint64_t size_;
};

// What `tar -t` would print, and its exit status.
class Transcript : public tarx::Messages {
  public:
    using Visitor = std::function<void(tarx::Member&, tarx::Reader&)>;

    Transcript() : Messages(tarx::Warnings().set(), {}) {}

    void say(Type type, std::string_view text) override {
        err.append(text) += '\n';
        if (type == Type::error) status = 2;
    }

    void list(tarx::Input& input, const tarx::ListingSettings& shown,
              const tarx::ReaderSettings& settings = {}, const Visitor& visit = {}) {
        tarx::Reader reader(input, settings, *this);
        tarx::Listing listing(shown, quoting());
        try {
            while (tarx::Member* member = reader.next()) {
                if (member->exceeded != nullptr) {
                    error(tarx::explain_refusal(*member, *this));
                    continue;
                }
                listing.append(out, *member, member->name);
                if (visit) visit(*member, reader);
            }
        } catch (const Error& failure) {
            error(failure.what());
        }
    }

    int status = 0;
    std::string out;
    std::string err;
};

}  // namespace ac::test
