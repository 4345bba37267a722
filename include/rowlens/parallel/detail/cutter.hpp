#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/io/detail/transcode.hpp>
#include <rowlens/parallel/detail/piece.hpp>

namespace rowlens::io::detail {

/// Reads a stream, and cuts it into pieces at guessed record boundaries.
///
/// Only a piece's tail is needed to find its cut. So where the stream allows that, the rest of a piece is read, and its
/// lines are counted, by the thread that parses it.
class cutter {
public:
    /// Takes over from a reader that has stopped at `start`. Nothing is cut from `limit` on.
    cutter(const rowlens::detail::record_boundary& start, rowlens::detail::input_window& window,
           std::size_t piece_bytes, std::uint64_t limit)
        : from_{window.stream()}, failure_{window.failure()}, piece_bytes_{piece_bytes}, limit_{limit}, next_{start} {
        const std::size_t position = start.offset - window.offset_of(0);
        line_ = start.line != 0 ? start.line : window.line_of(position);
        taken_over_.append(window.text().substr(position));
        unread_ = taken_over_.view();
        if (failure_) from_ = nullptr;
    }

    /// Returns whether it is worth cutting a piece before it is needed.
    [[nodiscard]] bool is_ready() const noexcept { return !ended_ && !is_slow_ && next_.offset < limit_; }

    /// Returns what reading threw. It counts only once all the bytes before it have been used.
    [[nodiscard]] const std::exception_ptr& failure() const noexcept { return failure_; }

    /// Makes `into` the next piece. `latest` is the state at the last record boundary that is certain. The call waits
    /// for a first byte only if `may_wait` is set. If `into` has been used before, its `load` must have been called.
    void cut(piece& into, const rowlens::detail::framing_state& latest, bool may_wait) {
        into.start = next_;
        set_line(into);
        into.text.clear();
        // The bytes that are carried over differ from piece to piece, and should not make the buffer grow again.
        into.text.room(std::min(piece_bytes_ + piece_bytes_ / 8, most_reserved));
        into.text.append(carried_.view());
        const std::size_t body_start = into.text.size();
        rowlens::detail::record_boundary found;
        deferred_read body = cut_in_tail(into.text, latest, found);
        for (std::size_t goal = body_start + piece_bytes_; !body && fill(into.text, goal, may_wait); goal *= 2) {
            const std::string_view text = into.text.view();
            if (next_.offset < limit_) found = latest.last_cut(text.substr(0, limit_ - next_.offset));
            if (found.offset != 0 || text.size() >= most_pieces * piece_bytes_ ||
                next_.offset + text.size() >= limit_) {
                break;
            }
        }
        into.ends_at_cut = found.offset != 0;
        into.is_last = ended_;
        const std::string_view own = into.text.view().substr(0, into.ends_at_cut ? found.offset : into.text.size());
        into.end = next_.offset + own.size();
        next_ = {into.end, into.ends_at_cut ? found.state : nullptr};
        carried_.clear();
        carried_.append(into.text.view().substr(own.size()));
        into.own_load = nullptr;
        if (body) {
            into.own_load =
                std::make_shared<piece_load>([body = std::move(body), gap = into.text.data() + body_start, own,
                                              state = latest.shared_from_this(), after_cr = after_cr_] {
                    body(gap);
                    return state->line_ends(own, after_cr);
                });
            uncounted_.push_back(into.own_load);
        } else if (line_ != rowlens::detail::unknown_line) {
            line_ += latest.line_ends(own, after_cr_);
        }
        if (!own.empty()) after_cr_ = own.back() == '\r';
    }

private:
    using clock = std::chrono::steady_clock;

    /// A piece grows to this many times its size to hold a large record. A larger record is read in order.
    static constexpr std::size_t most_pieces = 8;

    static constexpr std::size_t most_reserved = std::size_t{4} << 20U;

    /// A stream that takes longer than this for a piece is slower than one thread, and its rows should not wait.
    static constexpr std::chrono::milliseconds patience{200};

    void set_line(piece& next) {
        std::erase_if(uncounted_, [this](const std::shared_ptr<piece_load>& earlier) {
            if (!earlier->has_succeeded()) return false;
            if (line_ != rowlens::detail::unknown_line) line_ += earlier->finish();
            return true;
        });
        next.counted_line = line_;
        next.uncounted = uncounted_;
    }

    /// Reads only the piece's tail into `text`, and leaves a gap for the bytes before it. If the tail has a cut, this
    /// sets `found` and returns the read that fills the gap. Otherwise it fills the gap itself, and returns nothing.
    deferred_read cut_in_tail(rowlens::detail::text_buffer& text, const rowlens::detail::framing_state& latest,
                              rowlens::detail::record_boundary& found) {
        const std::size_t gap_start = text.size();
        const std::size_t goal = gap_start + piece_bytes_;
        const std::size_t tail_size =
            std::max({piece_bytes_ / 32, std::min<std::size_t>(piece_bytes_ / 2, 4096), latest.tail_size()});
        if (from_ == nullptr || !unread_.empty() || next_.offset + goal >= limit_ || tail_size >= piece_bytes_)
            return {};
        const std::size_t tail_start = goal - tail_size;
        deferred_read body = from_->read_later(tail_start - gap_start);
        if (!body) return {};
        text.room(piece_bytes_);
        text.set_size(tail_start);
        if (fill(text, goal, false)) found = latest.last_cut(text.view().substr(tail_start));
        if (found.offset != 0) {
            found.offset += tail_start;
            return body;
        }
        try {
            body(text.data() + gap_start);
        } catch (...) {
            failure_ = std::current_exception();
            from_ = nullptr;
            text.set_size(gap_start);
        }
        return {};
    }

    /// Reads until `text` has `goal` bytes. Returns false if the stream ends first, or is slow.
    bool fill(rowlens::detail::text_buffer& text, std::size_t goal, bool may_wait) {
        const clock::time_point deadline = clock::now() + patience;
        is_slow_ = false;
        while (text.size() < goal) {
            const std::span<char> room{text.room(goal - text.size()), goal - text.size()};
            std::size_t got = rowlens::detail::hand_over(unread_, room);
            if (got == 0 && from_ != nullptr) {
                is_slow_ = !(may_wait && text.empty()) && (clock::now() > deadline || from_->would_wait());
                if (is_slow_) return false;
                got = read(room);
            }
            ended_ = got == 0;
            if (ended_) return false;
            text.set_size(text.size() + got);
        }
        return true;
    }

    std::size_t read(std::span<char> into) {
        std::size_t got = 0;
        try {
            got = from_->read(into);
        } catch (...) {
            failure_ = std::current_exception();
        }
        if (got == 0) from_ = nullptr;
        return got;
    }

    byte_stream* from_;
    std::exception_ptr failure_;
    std::size_t piece_bytes_;
    std::uint64_t limit_;
    rowlens::detail::record_boundary next_;  // The next piece starts here.
    std::uint64_t line_ = 0;                 // Adding the lines of `uncounted_` to this gives the line of `next_`.
    std::vector<std::shared_ptr<piece_load>> uncounted_;
    bool after_cr_ = false;
    bool ended_ = false;
    bool is_slow_ = false;
    rowlens::detail::text_buffer taken_over_;  // The first reader had read these bytes ahead.
    std::string_view unread_;                  // This part of `taken_over_` is in no piece yet.
    rowlens::detail::text_buffer carried_;     // These bytes follow the last cut, and start the next piece.
};

}  // namespace rowlens::io::detail
