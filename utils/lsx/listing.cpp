#include "utils/lsx/listing.h"

#include "utils/lsx/slices.h"

namespace ac::lsx {

Listing::Listing(const Settings& settings, const Collation& collation, Renderer& renderer,
                 std::vector<const File*> files, unsigned threads)
    : renderer_(renderer), files_(std::move(files)) {
    const Slices slices(files_.size(), threads);
    while (helpers_.size() + 1 < slices.size()) {
        helpers_.push_back(std::make_unique<Renderer>(settings));
    }
    std::vector<Measures> measures(slices.size());
    slices.run([&](size_t slice, size_t begin, size_t end) {
        measures[slice] = renderer_for(slice).measure(Files(files_).subspan(begin, end - begin));
    });
    for (const Measures& some : measures) measures_.include(some);

    sort_files(files_, settings.order, collation, threads,
               [this](const File& file) { return renderer_.name_width(file, measures_); });
}

void Listing::render(std::string_view path, const std::function<void(Text&)>& sink) {
    constexpr size_t usual_line = 64;
    std::vector<Text> texts(renderer_.has_independent_lines() ? helpers_.size() + 1 : 1);
    if (!path.empty()) renderer_.append_total(texts[0], measures_);

    // A round at a time, so that the whole text of a big directory is never in memory.
    const size_t round_size =
        renderer_.has_independent_lines() ? texts.size() * Slices::min_items : files_.size();
    Files rest = files_;
    do {
        const Files round = rest.first(std::min(round_size, rest.size()));
        rest = rest.subspan(round.size());
        const Slices slices(round.size(), static_cast<unsigned>(texts.size()));
        slices.run([&](size_t slice, size_t begin, size_t end) {
            Text text = std::move(texts[slice]);  // not on a cache line with the others
            text.bytes.reserve(std::min(end - begin + 1, Slices::min_items) * usual_line);
            renderer_for(slice).append_files(text, round.subspan(begin, end - begin), measures_,
                                             path);
            texts[slice] = std::move(text);
        });
        for (Text& text : std::span(texts).first(slices.size())) {
            sink(text);
            text.clear();
        }
    } while (!rest.empty());
}

}  // namespace ac::lsx
