#include "utils/du/operands.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/format/quote.h"
#include "common/fs/path.h"

namespace ac::du {
namespace {

// Far past any path that can exist, yet a bound on what a file without NULs can cost.
constexpr size_t max_name = 16 << 20;

}  // namespace

Operands::Operands(const Settings& settings) : given_(settings.operands) {
    if (!settings.files_from) return;
    list_name_ = *settings.files_from;
    if (list_name_ != "-") {
        file_.reset(open(list_name_.c_str(), O_RDONLY | O_CLOEXEC));
        const int error = errno;
        if (!file_) {
            throw Error(
                with_cause("cannot open " + quote_name(list_name_) + " for reading", error));
        }
    }
    list_.emplace(file_ ? file_.get() : STDIN_FILENO, '\0', max_name);
}

std::optional<Operands::Batch> Operands::next() {
    if (list_) return next_from_list();
    if (given_.empty()) return std::nullopt;
    Batch batch;
    for (; !given_.empty() && batch.problem.empty(); given_ = given_.subspan(1)) {
        if (given_.front().empty()) {
            batch.problem = "invalid zero-length file name";
        } else {
            batch.paths.push_back(fs::trim_slashes(given_.front()));
        }
    }
    return batch;
}

std::string Operands::fault_in(const RecordReader::Record& record) const {
    if (record.bytes == "-" && list_name_ == "-") {
        return "when reading file names from standard input, no file name of '-' allowed";
    }
    if (!record.bytes.empty()) return "";
    return quote_if_needed(list_name_) + ":" + std::to_string(list_->number()) +
           ": invalid zero-length file name";
}

std::optional<Operands::Batch> Operands::next_from_list() {
    Batch batch;
    while (batch.problem.empty()) {
        if (const auto record = list_->next()) {
            batch.problem = fault_in(*record);
            if (batch.problem.empty()) batch.paths.push_back(fs::trim_slashes(record->bytes));
        } else if (!batch.paths.empty()) {
            break;
        } else if (!list_->refill()) {
            const int error = list_->error();
            list_.reset();
            if (error == 0) return std::nullopt;
            batch.problem = with_cause(quote_if_needed(list_name_) + ": read error", error);
        }
    }
    return batch;
}

}  // namespace ac::du
