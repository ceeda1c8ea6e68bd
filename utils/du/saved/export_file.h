// Where --export writes. A regular file is written beside its name and renamed when it is whole, so
// a full disk or a signal leaves the earlier one as it was. All of these throw Error.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

#include "common/io/descriptors.h"

namespace ac::du {

class ExportFile {
  public:
    // Only checks that NAME can be written, so a scan that follows finds no file of ours.
    explicit ExportFile(std::string name);
    ~ExportFile();
    ExportFile(const ExportFile&) = delete;
    ExportFile& operator=(const ExportFile&) = delete;

    bool is_stdout() const { return kind_ == Kind::standard_output; }

    void write(std::string_view bytes);
    void commit();

  private:
    enum class Kind { standard_output, special, regular };

    void open_output();
    void create_temporary();
    void copy_access();
    void check(bool done) const;

    const std::string name_;
    Kind kind_ = Kind::regular;
    std::string target_;  // of a regular file, behind any links
    std::optional<struct stat> earlier_;
    std::string temporary_;
    UniqueFd fd_;
};

}  // namespace ac::du
