// The files of one directory, or the operands, on their way from collected to rendered.
#pragma once

#include <memory>

#include "utils/lsx/renderer.h"

namespace ac::lsx {

// A big listing is measured, sorted and rendered on up to THREADS threads.
class Listing {
  public:
    // RENDERER is the calling thread's.
    Listing(const Settings& settings, const Collation& collation, Renderer& renderer,
            std::vector<const File*> files, unsigned threads);

    // In order. Those that are taken out before rendering still widen the columns, as operands
    // that are directories, or are missing, do in GNU ls.
    std::vector<const File*>& files() { return files_; }

    // Gives the text to SINK in pieces. PATH is empty for operands, which get no total.
    void render(std::string_view path, const std::function<void(Text&)>& sink);

  private:
    Renderer& renderer_for(size_t slice) { return slice == 0 ? renderer_ : *helpers_[slice - 1]; }

    Renderer& renderer_;
    std::vector<std::unique_ptr<Renderer>> helpers_;
    std::vector<const File*> files_;
    Measures measures_;
};

}  // namespace ac::lsx
