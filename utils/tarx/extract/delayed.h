// The metadata of directories, which is set last: their contents would change the time, and their
// mode might keep the contents out.
#pragma once

#include <map>

#include "utils/tarx/extract/metadata.h"

namespace ac::tarx {

class DelayedDirectories {
  public:
    struct Record {
        std::string name;
        Metadata metadata;
        bool can_open = true;
    };

    explicit DelayedDirectories(Plan& plan) : plan_(plan) {}

    // In place of an earlier record.
    void add(const Place& place, Record record);
    Record* find(const Place& place);
    // For a directory that has been removed, with all that it held.
    void forget(const Place& place);

    bool is_too_large() const;
    // Sets them all, but for SPARED and those on the way to it, and drains the plan.
    void restore(const Place& spared = {});

  private:
    using Records = std::map<Place, Record>;

    void restore_one(const Place& place, const Record& record);
    Records::iterator erase(Records::iterator record);

    Plan& plan_;
    Records records_;
    size_t bytes_ = 0;
};

}  // namespace ac::tarx
