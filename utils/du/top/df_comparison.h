// For operands that are mount points: how much of what df calls used the scan did not find.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/fs/walk.h"
#include "utils/du/settings.h"

namespace ac::du {

class DfComparison {
  public:
    explicit DfComparison(const Settings& settings) : settings_(settings) {}

    // Null without --top, for JSON, and where -l counts space more than once.
    static std::unique_ptr<DfComparison> make_if_wanted(const Settings& settings) {
        if (!settings.top || settings.json || settings.count_links) return nullptr;
        return std::make_unique<DfComparison>(settings);
    }

    // For each visit that counts, and for the totals at each Event::post.
    void add(const fs::Visit& visit);

    // Sentences for the user, each a line. None if no operand is a mount point.
    std::vector<std::string> lines() const;

  private:
    void compare(const std::string& mount_point, uint32_t dev,
                 std::vector<std::string>& lines) const;
    void list_deleted(dev_t device, std::vector<std::string>& lines) const;
    std::string amount_text(uint64_t amount) const;

    const Settings& settings_;
    // Both are by device. The amounts are inodes, or else bytes on disk.
    std::vector<std::pair<uint32_t, std::string>> operands_;
    std::unordered_map<uint32_t, uint64_t> found_;
};

}  // namespace ac::du
