// A stretch of a plan that one thread runs, with all that must be reported of it afterwards.
#pragma once

#include <functional>
#include <memory>

#include "common/fs/ops/script.h"
#include "common/run/ordered_queue.h"

namespace ac::fs {

// A message, or the label of a file in case one of its operations fails.
struct Note {
    enum class About { nothing, directory, file };

    About about;
    int tag;          // of a message
    size_t first_op;  // in the script for what it is about
    size_t start;     // in the batch's note_text
    size_t size;
    size_t other_size;  // the label's other text follows the name
};

struct Batch {
    Ticket number = 0;
    Ticket after = 0;        // all batches up to this one must be done first
    uint64_t last_item = 0;  // those before it have nothing in later batches

    // The planning thread runs this before the batch is given out, so that every later file finds
    // its directory, whichever thread writes it.
    Script directories;
    Script files;
    // For a file that began in the batch before, and one that ends in the next.
    std::shared_ptr<ResumeState> from;
    std::shared_ptr<ResumeState> to;

    std::vector<uint64_t> keys;  // of the paths that the scripts use
    std::vector<Note> notes;
    std::string note_text;
    // Who wants to know the result of an operation in `files`.
    std::vector<std::pair<size_t, std::function<void(const unpack_op&)>>> callbacks;

    // What the operations point into.
    std::vector<std::shared_ptr<char[]>> buffers;
    size_t held_bytes = 0;

    uint64_t copied_bytes = 0;
};

}  // namespace ac::fs
