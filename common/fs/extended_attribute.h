#pragma once

#include <string>

namespace ac::fs {

struct ExtendedAttribute {
    std::string name;
    std::string value;
};

}  // namespace ac::fs
