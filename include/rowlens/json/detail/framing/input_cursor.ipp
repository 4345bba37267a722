#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <rowlens/json/detail/framing/input_cursor.hpp>

namespace rowlens::json::detail {

ROWLENS_OUTLINE ROWLENS_DECL std::size_t find_line_end(std::string_view text) noexcept {
    // The search goes in pieces, so that a file with only LF is not searched to its end for a CR on every line.
    constexpr std::size_t piece_size = 1024;
    for (std::size_t at = 0; at < text.size(); at += piece_size) {
        const std::string_view piece = text.substr(at, piece_size);
        const std::size_t feed = std::min(piece.find('\n'), piece.size());
        const std::size_t end = std::min(piece.substr(0, feed).find('\r'), feed);
        if (end < piece.size()) return at + end;
    }
    return text.size();
}

ROWLENS_DECL void input_cursor::restart(std::string_view text) noexcept {
    window_.reset(text);
    start(nullptr, true);
}

ROWLENS_DECL void input_cursor::restart(byte_stream& stream) noexcept {
    window_.reset(stream);
    start(nullptr, true);
}

ROWLENS_DECL void input_cursor::restart(rowlens::detail::input_range& range, bool starts_line) noexcept {
    range.show_in(window_);
    start(&range, starts_line);
}

ROWLENS_DECL void input_cursor::start(rowlens::detail::input_range* range, bool starts_line) noexcept {
    range_ = range;
    stop_ = range != nullptr ? range->stop : rowlens::detail::no_offset;
    begin = end = window_.offset_of(0);
    line = mark_size_ = indentation_ = 0;
    pinned = rowlens::detail::no_offset;
    window_starts_line_ = starts_line;
    tree_.drop_batch();
}

ROWLENS_OUTLINE ROWLENS_DECL bool input_cursor::more() {
    if (window_.complete()) return false;
    tree_.drop_batch();
    window_starts_line_ = starts_line(kept_from());
    window_.slide(kept_before(kept_from()));
    return true;
}

ROWLENS_OUTLINE ROWLENS_DECL int input_cursor::peek(std::uint64_t offset) {
    while (from(offset).empty()) {
        if (!more()) return no_byte;
    }
    return static_cast<unsigned char>(from(offset).front());
}

ROWLENS_DECL void input_cursor::pass_head(std::size_t header_lines) {
    if (peek(0) == 0xEF && peek(1) == 0xBB && peek(2) == 0xBF) end = mark_size_ = 3;
    for (; header_lines != 0 && peek(end) != no_byte; --header_lines) {
        begin = end;
        pass_line(false);
    }
}

ROWLENS_OUTLINE ROWLENS_DECL int input_cursor::pass_spaces() {
    // The indentation stays in memory, because a record's boundary comes before it. The limit keeps that bounded.
    constexpr std::size_t longest_indentation = 4096;
    begin = end;
    int c = peek(end);
    while (is_space(c)) {
        ++end;
        if (c == '\n' || c == '\r' || end - begin > longest_indentation) begin = end;
        c = peek(end);
    }
    indentation_ = end - begin;
    begin = end;
    return c;
}

ROWLENS_OUTLINE ROWLENS_DECL void input_cursor::pass_line(bool kept) {
    for (;;) {
        end += find_line_end(from(end));
        if (kept) {
            release_if_too_large();
        } else {
            begin = end;
        }
        if (!from(end).empty() || !more()) break;
    }
    if (peek(end) == '\r') ++end;
    if (peek(end) == '\n') ++end;
}

ROWLENS_OUTLINE ROWLENS_DECL void input_cursor::release_if_too_large() {
    if ((line == 0 && end - begin <= max_bytes_) || !window_.is_streamed()) return;
    line = record_line();
    tree_.state().counts().bytes_passed_over += end - begin;
    begin = end;
}

ROWLENS_OUTLINE ROWLENS_DECL int input_cursor::look_past_spaces(std::uint64_t& offset) {
    while (offset - begin <= max_bytes_ && is_space(peek(offset))) ++offset;
    return peek(offset);
}

ROWLENS_OUTLINE ROWLENS_DECL bool input_cursor::starts_line(std::uint64_t offset) const noexcept {
    for (; kept_before(offset) != 0 && offset > mark_size_; --offset) {
        const char before = from(offset - 1).front();
        if (before != ' ' && before != '\t') return before == '\n' || before == '\r';
    }
    return offset <= mark_size_ || window_starts_line_;
}

ROWLENS_OUTLINE ROWLENS_DECL bool input_cursor::spans_lines(std::uint64_t offset) const noexcept {
    return find_line_end(from(begin).substr(0, offset - begin)) != offset - begin;
}

ROWLENS_OUTLINE ROWLENS_DECL std::uint64_t input_cursor::lines_before(std::uint64_t offset) const noexcept {
    return rowlens::detail::count_line_ends(from(begin).substr(0, offset - begin), false);
}

ROWLENS_DECL std::uint64_t input_cursor::record_line() noexcept {
    return line != 0 ? line : window_.line_of(kept_before(begin));
}

ROWLENS_DECL bool input_cursor::range_ends_at(const rowlens::detail::record_boundary& reached) {
    const bool ends = range_->ends_at(reached, window_);
    stop_ = range_->stop;
    return ends;
}

ROWLENS_COLD ROWLENS_DECL void input_cursor::fail_syntax(std::uint64_t offset, std::string_view expected,
                                                         bool resumable, std::string_view advice) {
    using rowlens::detail::excerpt;
    // The excerpt is read in full first, so that the message does not depend on where a stream's pieces end.
    constexpr std::size_t shown = excerpt{}.limit + 4;
    while (from(offset).size() <= shown && from(offset).find('\n') == std::string_view::npos && more()) {
    }
    std::string_view found = from(offset).substr(0, shown);
    found = found.substr(0, find_line_end(found));
    rowlens::detail::record_state& state = tree_.state();
    const rowlens::detail::fault_site site{.offset = offset, .resumable = resumable};
    if (found.empty()) {
        state.fail(errc::syntax, site, "malformed JSON: expected {}, but the {} ends", expected,
                   from(offset).empty() ? "input" : "line");
    } else if (const std::uint64_t later = lines_before(offset); later != 0) {
        state.fail(errc::syntax, site, "malformed JSON: expected {}, found `{}` {} line{} further on", expected,
                   excerpt{found}, later, later == 1 ? "" : "s");
    } else {
        state.fail(errc::syntax, site, "malformed JSON: expected {}, found `{}`{}", expected, excerpt{found}, advice);
    }
}

ROWLENS_COLD ROWLENS_DECL void input_cursor::fail_too_large(bool resumable) {
    tree_.state().fail(errc::too_large, {.offset = begin, .resumable = resumable},
                       "the record is larger than the limit of {} bytes", max_bytes_);
}

ROWLENS_COLD ROWLENS_DECL void input_cursor::refuse_split(std::string_view why) const {
    throw error{errc::cannot_split,
                fmt::format("the input cannot be split: {}, and a split needs each record on one line", why),
                {rowlens::detail::unknown_line, begin}};
}

}  // namespace rowlens::json::detail
