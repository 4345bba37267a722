#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include <rowlens/flat/detail/batch/batch.hpp>
#include <rowlens/sink/output.hpp>

namespace rowlens::detail {

/// The text of each value of a column, or of several columns side by side.
class printed_values {
public:
    /// Calls `print(text, position)` to append the text of each of `count` values.
    template <class Print>
    ROWLENS_INLINE void print_each(std::size_t count, Print print) {
        std::uint32_t* const ends = start(count);
        for (std::size_t position = 0; position < count; ++position) {
            print(text_, position);
            ends[position] = static_cast<std::uint32_t>(text_.size());
        }
        finish(count);
    }

    /// This is the same for `print(out, position)`, which returns the end of its text. All of the text, with what is
    /// scribbled after it, takes at most `most_bytes`.
    template <class Print>
    ROWLENS_INLINE void print_within(std::size_t count, std::size_t most_bytes, Print print) {
        std::uint32_t* const ends = start(count);
        char* const first = text_.room(most_bytes);
        char* out = first;
        for (std::size_t position = 0; position < count; ++position) {
            out = print(out, position);
            ends[position] = static_cast<std::uint32_t>(out - first);
        }
        text_.commit(out);
        finish(count);
    }

    /// Copies values quickly. It lasts until they are printed again.
    struct copier {
        static constexpr std::size_t block = 32;

        /// Up to this size, all values are copied as if they were the longest, so that no branch depends on them.
        static constexpr std::size_t widest = 128;

        const char* text;
        const std::uint32_t* offsets;
        std::size_t longest;

        /// Returns the end of the copy. It needs room for `longest + block` bytes.
        ROWLENS_INLINE char* copy(char* out, std::size_t position) const noexcept {
            const char* const value = text + offsets[position];
            const std::size_t size = offsets[position + 1] - offsets[position];
            const std::size_t copied = longest <= widest ? longest : size;
            std::size_t at = 0;
            do std::memcpy(out + at, value + at, block);
            while ((at += block) < copied);
            return out + size;
        }
    };

    [[nodiscard]] copier values() const noexcept { return {text_.data(), offsets_.data(), longest_}; }
    [[nodiscard]] std::size_t bytes() const noexcept { return text_.size(); }

private:
    std::uint32_t* start(std::size_t count) {
        text_.clear();
        std::uint32_t* const offsets = offsets_.room(count + 1);
        offsets[0] = 0;
        return offsets + 1;
    }

    void finish(std::size_t count) {
        const std::uint32_t* const offsets = offsets_.data();
        std::uint32_t longest = 0;
        for (std::size_t at = 0; at < count; ++at) longest = std::max(longest, offsets[at + 1] - offsets[at]);
        longest_ = longest;
        text_.room(copier::widest);
    }

    text_buffer text_;
    buffer<std::uint32_t> offsets_;
    std::size_t longest_ = 0;
};

/// Prints the rows of a `flat_batch`. A format prints each column's values once. Neighbouring columns of one level are
/// then joined, so that a row costs one copy for each such group.
class batch_printer {
public:
    /// How the text of a row's values becomes a line.
    struct line_form {
        std::string_view opener;
        std::size_t trimmed;  ///< So many bytes are taken off the last value.
        std::string_view closer;
    };

    /// `print(index, into)` prints all values of the column at `index`, and the NULL after them.
    template <class Print>
    void print(const flat_batch& batch, const line_form& form, pending_text& out, Print print) {
        columns_.resize(batch.columns().size());
        for (std::size_t index = 0; index < columns_.size(); ++index) print(index, columns_[index]);
        join_groups(batch);
        print_lines(batch.size(), form, out);
    }

private:
    using copier = printed_values::copier;

    /// What one copy in each row is made from.
    struct part {
        copier values;
        const std::uint32_t* positions;
    };

    void join_groups(const flat_batch& batch) {
        const std::span<const batch_column> columns = batch.columns();
        groups_.resize(columns.size());
        parts_.clear();
        for (std::size_t first = 0, last = 0; first < columns.size(); first = last) {
            while (last < columns.size() && columns[last].level() == columns[first].level()) ++last;
            const std::uint32_t* const positions = batch.positions(columns[first]).data();
            const std::size_t count = columns[first].values().size();
            // Joining is one more copy, which pays only where rows repeat the values.
            if (last - first > 1 && 4 * batch.size() > 5 * count) {
                join(std::span{columns_}.subspan(first, last - first), count + 1, groups_[first]);
                parts_.push_back({groups_[first].values(), positions});
            } else {
                for (std::size_t at = first; at != last; ++at) parts_.push_back({columns_[at].values(), positions});
            }
        }
    }

    void join(std::span<const printed_values> columns, std::size_t count, printed_values& into) {
        std::size_t bytes = copier::widest + copier::block;
        joined_.clear();
        for (const printed_values& column : columns) {
            joined_.push_back(column.values());
            bytes += column.bytes();
        }
        into.print_within(count, bytes, [all = std::span{joined_}](char* out, std::size_t position) {
            for (const copier& column : all) out = column.copy(out, position);
            return out;
        });
    }

    void print_lines(std::size_t rows, const line_form form, pending_text& out) const {
        const std::span<const part> parts = parts_;
        std::size_t longest = form.opener.size() + form.closer.size() + copier::block;
        for (const part& each : parts) longest += each.values.longest;
        for (std::size_t row = 0; row < rows; ++row) {
            char* at = out.room(longest);
            for (const char c : form.opener) *at++ = c;
            for (const part& each : parts) at = each.values.copy(at, each.positions[row]);
            at -= form.trimmed;
            for (const char c : form.closer) *at++ = c;
            out.commit(at);
            out.end_row();
        }
        out.flush();
    }

    std::vector<printed_values> columns_;
    std::vector<printed_values> groups_;  // A group's text is at the index of its first column.
    std::vector<copier> joined_;
    std::vector<part> parts_;
};

/// Prints a column whose values are scalars, and the NULL after them, with `format(text, cell)`.
template <class Format>
void print_cells(const batch_column& column, printed_values& into, arena& scratch, Format format) {
    into.print_each(column.values().size() + 1, [&](text_buffer& out, std::size_t position) {
        scratch.clear();
        format(out, column.cell_at(position, scratch));
    });
}

}  // namespace rowlens::detail
