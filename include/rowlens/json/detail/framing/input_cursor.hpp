#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/json/detail/binding/token_tree.hpp>
#include <rowlens/json/options.hpp>

namespace rowlens::json::detail {

/// Returns the position of the first LF or CR, or the size if there is none.
std::size_t find_line_end(std::string_view text) noexcept;

constexpr bool is_opener(int c) noexcept { return c == '{' || c == '['; }

/// The scanner's place in its input, and the part of the input that is in memory. It reads more on demand, and reports
/// syntax faults. All offsets count from the start of the input, so they stay valid when more is read.
class input_cursor {
public:
    /// What `peek` returns at the end of the input.
    static constexpr int no_byte = -1;

    /// Reading more input moves the text that `tree` has indexed, so the cursor then drops the tree's batch.
    input_cursor(token_tree& tree, const options& given) noexcept
        : tree_{tree}, max_bytes_{given.limits.max_record_bytes}, strict_{given.strict} {}

    ROWLENS_DECL void restart(std::string_view text) noexcept;
    ROWLENS_DECL void restart(byte_stream& stream) noexcept;

    /// `starts_line` says whether only blanks come before the range on its first line.
    ROWLENS_DECL void restart(rowlens::detail::input_range& range, bool starts_line) noexcept;

    /// Returns the input from `offset` on, as far as it is in memory.
    [[nodiscard]] std::string_view from(std::uint64_t offset) const noexcept {
        std::string_view text = window_.text();
        text.remove_prefix(kept_before(offset));
        return text;
    }

    /// Returns how much of the input before `offset` is in memory.
    [[nodiscard]] std::uint64_t kept_before(std::uint64_t offset) const noexcept {
        return offset - window_.offset_of(0);
    }

    /// Returns the first offset that stays in memory when more is read.
    [[nodiscard]] std::uint64_t kept_from() const noexcept {
        return pinned <= begin && begin - pinned <= max_bytes_ ? pinned : begin;
    }

    /// Reads more of the input. Returns false if there is no more.
    bool more();

    /// Returns the byte at `offset`, reading up to it if need be.
    int peek(std::uint64_t offset);

    /// Passes over a byte order mark and `header_lines` lines.
    ROWLENS_DECL void pass_head(std::size_t header_lines);

    /// Moves `begin` and `end` to the next byte that is not a blank, and returns that byte.
    int pass_spaces();

    /// Moves `end` past the end of its line. If the line is `kept`, it stays in memory as part of the current record.
    void pass_line(bool kept);

    /// Lets go of a bad record's text in a stream, once it is longer than a record may be.
    void release_if_too_large();

    /// Moves `offset` past blanks, but no further than a record may reach, and returns the byte there.
    int look_past_spaces(std::uint64_t& offset);

    /// Returns the number of blanks that the last `pass_spaces` passed on the line where it stopped.
    [[nodiscard]] std::size_t indentation() const noexcept { return indentation_; }

    /// Returns whether only blanks come before `offset` on its line.
    [[nodiscard]] bool starts_line(std::uint64_t offset) const noexcept;

    /// Returns whether a line ends between `begin` and `offset`.
    [[nodiscard]] bool spans_lines(std::uint64_t offset) const noexcept;

    /// Returns the number of lines that end between `begin` and `offset`.
    [[nodiscard]] std::uint64_t lines_before(std::uint64_t offset) const noexcept;

    ROWLENS_DECL std::uint64_t record_line() noexcept;

    /// Returns the offset from which records may belong to the next range of the input.
    [[nodiscard]] std::uint64_t stop() const noexcept { return stop_; }

    /// Asks the range whether it ends at a record boundary. Requires `reached.offset >= stop()`.
    ROWLENS_DECL bool range_ends_at(const rowlens::detail::record_boundary& reached);

    [[nodiscard]] bool in_split() const noexcept { return range_ != nullptr && range_->is_split; }
    [[nodiscard]] bool is_complete() const noexcept { return window_.complete(); }
    [[nodiscard]] std::size_t max_bytes() const noexcept { return max_bytes_; }
    [[nodiscard]] bool is_space(int c) const noexcept { return c != no_byte && is_space_in(strict_, c); }
    [[nodiscard]] bool is_separator(int c) const noexcept { return is_separator_in(strict_, c); }
    [[nodiscard]] bool is_strict() const noexcept { return strict_; }

    /// Reports that the text at `offset` is not what was `expected`. `advice` is added to the message.
    void fail_syntax(std::uint64_t offset, std::string_view expected, bool resumable, std::string_view advice = {});
    void fail_too_large(bool resumable);
    [[noreturn]] void refuse_split(std::string_view why) const;

    std::uint64_t begin = 0;  ///< The current record starts here. The input is kept from here on.
    std::uint64_t end = 0;    ///< Where all that has been scanned ends.
    std::uint64_t line = 0;   ///< The current record's line once its start is no longer kept; otherwise 0.
    /// The input is kept from here too, until `begin` is further on than a record may reach.
    std::uint64_t pinned = rowlens::detail::no_offset;

private:
    ROWLENS_DECL void start(rowlens::detail::input_range* range, bool starts_line) noexcept;

    std::uint64_t stop_ = rowlens::detail::no_offset;
    token_tree& tree_;
    std::size_t max_bytes_;
    rowlens::detail::input_window window_;
    rowlens::detail::input_range* range_ = nullptr;
    std::size_t indentation_ = 0;
    std::uint64_t mark_size_ = 0;  // The size of the input's byte order mark.
    bool window_starts_line_ = true;
    bool strict_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/framing/input_cursor.ipp>
#endif
