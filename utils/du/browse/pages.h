// The browser's longer texts.
#pragma once

#include "utils/du/browse/view.h"

namespace ac::du {

std::string size_text(const View& view, uint64_t bytes);
// "1 entry", "2 entries"
// Empty without --since.
std::string growth_text(const View& view, NodeId id);
std::string entries_text(uint64_t count);
// Empty for no_time.
std::string time_text(int64_t seconds);

// Messages about what could not be done. Only the first ones are kept.
class ErrorLog {
  public:
    void add(std::string_view message);
    uint64_t count() const { return count_; }
    Page page(std::string title) const;

  private:
    std::vector<std::string> lines_;
    uint64_t count_ = 0;
};

Page help_page();
Page info_page(const View& view, NodeId id);
Page confirmation_page(const View& view, const Selection& selection);

}  // namespace ac::du
