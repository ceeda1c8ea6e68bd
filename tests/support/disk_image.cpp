#include "tests/support/disk_image.h"

#include "tests/support/every_mode.h"

namespace ac::test {

Result mount_image(const std::string& directory, const std::string& mkfs) {
    std::string script = "PATH=$PATH:/usr/sbin:/sbin\n";
    // Tests load no module on the host.
    if (emulated()) script += "modprobe loop\n";
    script += R"(trap 'rm "$0.img"' EXIT; truncate -s 320M "$0.img"; )" + mkfs +
              R"( -q "$0.img"; mount -o loop "$0.img" "$0")";
    return run({.argv = {"sh", "-ec", script, directory}});
}

}  // namespace ac::test
