#include "utils/tarx/encode/encoder.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace ac::tarx {

std::unique_ptr<Sink> make_encoder(std::string_view program, Sink& out, unsigned threads) {
    const auto is = [&](std::string_view name, auto... variables) {
        const auto is_set = [](const char* value) { return value != nullptr && *value != '\0'; };
        return program == name && std::ranges::none_of(std::array{getenv(variables)...}, is_set);
    };
    if (is("gzip", "GZIP")) return make_gzip_encoder(out, threads);
    if (is("bzip2", "BZIP2", "BZIP")) return make_bzip2_encoder(out, threads);
    if (is("xz", "XZ_OPT", "XZ_DEFAULTS")) return make_xz_encoder(out, threads);
    if (is("zstd", "ZSTD_CLEVEL")) return make_zstd_encoder(out, threads);
    return nullptr;
}

}  // namespace ac::tarx
