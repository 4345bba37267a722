#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <string_view>

#include <rowlens/io/byte_stream.hpp>

namespace rowlens::detail {

ROWLENS_OUTLINE ROWLENS_DECL std::uint64_t count_line_ends(std::string_view text, bool after_cr) noexcept {
    if (text.empty()) return 0;
    const auto ends_line = [](char before, char c) { return (c == '\r') | ((c == '\n') & (before != '\r')); };
    std::uint64_t count = static_cast<std::uint64_t>(ends_line(after_cr ? '\r' : ' ', text[0]));
    std::size_t at = 1;
    // A fixed trip count and a byte-wide sum let the compiler use vectors even at -O2.
    constexpr std::size_t run = 128;
    for (; at + run <= text.size(); at += run) {
        std::uint8_t in_run = 0;
        for (std::size_t i = 0; i < run; ++i) {
            in_run = static_cast<std::uint8_t>(in_run + ends_line(text[at + i - 1], text[at + i]));
        }
        count += in_run;
    }
    for (; at < text.size(); ++at) count += static_cast<std::uint64_t>(ends_line(text[at - 1], text[at]));
    return count;
}

ROWLENS_DECL void input_window::slide(std::size_t count) {
    if (failure_) std::rethrow_exception(failure_);
    line_of(count);
    start_ = counted_;
    counted_to_ = 0;
    dropped_ += count;
    const std::size_t kept = text_.size() - count;
    if (text_.data() != storage_.data()) {
        storage_.clear();
        storage_.append(text_.substr(count));
    } else if (kept != 0 && count != 0) {
        std::memmove(storage_.data(), storage_.data() + count, kept);
    }
    storage_.set_size(kept);
    const std::size_t goal = std::max(piece, 2 * kept);
    storage_.room(goal - kept);
    text_ = storage_.view();
    do {
        std::size_t got = 0;
        try {
            got = stream_->read({storage_.data() + storage_.size(), goal - storage_.size()});
        } catch (const error&) {
            // The records before a failure must not depend on how far ahead the window reads.
            if (storage_.size() == kept) throw;
            failure_ = std::current_exception();
            return;
        }
        if (got == 0) stream_ = nullptr;
        storage_.set_size(storage_.size() + got);
        text_ = storage_.view();
    } while (stream_ != nullptr && kept > short_remainder && storage_.size() < 2 * kept);
}

}  // namespace rowlens::detail
