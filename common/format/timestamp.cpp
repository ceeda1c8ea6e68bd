#include "common/format/timestamp.h"

#include "common/format/quote.h"

namespace ac {

TimestampFormatter::TimestampFormatter(std::string_view format, Zone zone) : zone_(zone) {
    while (!format.empty()) {
        if (format[0] == '%' && !format.starts_with("%%")) {
            parts_.push_back({parse_time_field(format), {}});
            format.remove_prefix(parts_.back().field.source.size());
        } else {
            (parts_.empty() ? prefix_ : parts_.back().literal) += format[0];
            format.remove_prefix(format[0] == '%' ? 2 : 1);
        }
    }
}

bool TimestampFormatter::remember(time_t second) {
    tm local{};
    if ((zone_ == Zone::utc ? gmtime_r : localtime_r)(&second, &local) == nullptr) return false;
    second_ = second;
    text_ = prefix_;
    gaps_.clear();
    for (size_t i = 0; i < parts_.size(); ++i) {
        if (parts_[i].field.conversion == 'N') {
            gaps_.push_back({text_.size(), i});
        } else {
            append_time_field(text_, parts_[i].field, second, local);
        }
        text_ += parts_[i].literal;
    }
    return true;
}

bool TimestampFormatter::append(std::string& out, timespec time) {
    if (second_ != time.tv_sec && !remember(time.tv_sec)) {
        out += std::to_string(time.tv_sec);
        return false;
    }
    size_t done = 0;
    for (const Gap& gap : gaps_) {
        out.append(text_, done, gap.offset - done);
        append_nanoseconds(out, parts_[gap.part].field, time.tv_nsec);
        done = gap.offset;
    }
    out.append(text_, done);
    return true;
}

std::string time_range_error(time_t seconds) {
    return std::string("time ").append(quote_value(std::to_string(seconds))) + " is out of range";
}

}  // namespace ac
