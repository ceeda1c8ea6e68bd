// For --parents: the directories on the way to a destination.
#pragma once

#include "utils/cpx/metadata.h"

namespace ac::cpx {

class Parents {
  public:
    Parents(const Settings& settings, Report& report) : settings_(settings), report_(report) {}

    // Makes those that are missing, and sets copy.is_new if the last one was. Returns whether to go
    // on.
    bool make(Copy& copy);
    // After the copy, gives them the metadata of their sources.
    void finish();

  private:
    bool make_one(Copy& parent);
    bool finish_one(const Copy& parent);

    const Settings& settings_;
    Report& report_;
    std::vector<Copy> parents_;
};

}  // namespace ac::cpx
