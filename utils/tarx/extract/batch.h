// A stretch of the archive that one thread writes, with all that must be said of it afterwards.
#pragma once

#include <functional>
#include <memory>

#include "utils/tarx/archive/input.h"
#include "utils/tarx/extract/script.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// What messages call a member.
struct Subject {
    std::string_view name;
    std::string_view link;
};

// A message, or the name of a member in case one of its operations fails.
struct Note {
    enum class About { nothing, directory, member };

    About about;
    Messages::Type type;  // of a message
    size_t first_op;      // in the script for what it is about
    size_t start;         // in the batch's words
    size_t size;
    size_t link_size;  // the link's text follows the name
};

struct Batch {
    uint64_t number = 0;       // from 1
    uint64_t after = 0;        // all batches up to this one must be done first
    uint64_t last_member = 0;  // those before it have nothing in later batches

    // The reading thread runs this before the batch is given out, so that every later member
    // finds its directory, whichever thread writes it.
    Script directories;
    Script members;
    // For a member that began in the batch before, and one that ends in the next.
    std::shared_ptr<Handover> from;
    std::shared_ptr<Handover> to;

    std::vector<uint64_t> keys;  // of the paths that the scripts use
    std::vector<Note> notes;
    std::string words;
    // Who wants to know the result of an operation in `members`.
    std::vector<std::pair<size_t, std::function<void(const unpack_op&)>>> callbacks;

    // What the operations point into.
    std::vector<Input::Chunk> chunks;
    size_t held_bytes = 0;

    uint64_t copied_bytes = 0;
};

}  // namespace ac::tarx
