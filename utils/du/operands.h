#pragma once

#include "common/io/descriptors.h"
#include "common/io/record_reader.h"
#include "utils/du/settings.h"

namespace ac::du {

// The operands, from the command line or from --files0-from, in batches that one walk can take.
class Operands {
  public:
    struct Batch {
        std::vector<std::string_view> paths;  // good until the next batch
        std::string problem;                  // to report after them
    };

    // Throws Error if the list cannot be opened.
    explicit Operands(const Settings& settings);

    // Waits only if no name at all has arrived. Nothing at the end.
    std::optional<Batch> next();

  private:
    std::optional<Batch> next_from_list();
    std::string fault_in(const RecordReader::Record& record) const;

    std::span<const std::string_view> given_;
    std::string list_name_;
    UniqueFd file_;
    std::optional<RecordReader> list_;
};

}  // namespace ac::du
