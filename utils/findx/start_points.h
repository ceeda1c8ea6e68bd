// The start points, from the command line or from -files0-from.
#pragma once

#include "common/io/descriptors.h"
#include "common/io/record_reader.h"
#include "utils/findx/settings.h"

namespace ac::findx {

class StartPoints {
  public:
    // Throws Error.
    StartPoints(const Settings& settings, Sinks& sinks);

    // Those that have arrived, or none at the end. They are good until the next call.
    std::vector<std::string_view> next();

  private:
    Sinks& sinks_;
    std::vector<std::string_view> given_;
    std::string file_name_;  // quoted
    UniqueFd file_;
    std::optional<RecordReader> reader_;
    std::vector<std::string> names_;
    bool met_empty_name_ = false;
};

}  // namespace ac::findx
