#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include <rowlens/json/detail/columns/column_kernel.hpp>
#include <rowlens/json/detail/columns/condition.hpp>
#include <rowlens/json/detail/columns/text_source.hpp>
#include <rowlens/json/detail/text/writer.hpp>

namespace rowlens::json::detail {

/// What the last run has shown about one scalar column. It only chooses among loops that give the same result.
struct column_history {
    bool has_many_nulls = false;
    std::size_t string_sizes = 0;  ///< This keeps the last `string_output::sizes`, to choose the next copier.
};

/// Converts many scalars to one column. The loops of plain_values.hpp take what is spelt in the usual way, and the
/// source is asked for the rest. A token of 0 is NULL, and the token of any other NULL is overwritten with 0.
/// Each call returns the token at which the source reported a fault, or 0 if it appended them all.
class scalar_columns {
public:
    using values = std::span<std::uint32_t>;

    /// Appends booleans or numbers.
    template <class T>
    ROWLENS_OUTLINE std::uint32_t append_fixed(text_source& from, const node& type, values tokens,
                                               column_history& history, arrow_column& column) {
        const index::arrays in{from.tree().indexed()};
        const value_loop convert = value_loop_for<T>();
        char* const out = column.values.data.room(tokens.size() * sizeof(T));
        listed_rows rows = list_rows(in, tokens, history);
        if (nulls_ != 0) std::memset(out, 0, tokens.size() * sizeof(T));
        for (; (rows.first = convert(in, rows, out)) != rows.last; ++rows.first) {
            T scalar{};
            if (!read_other(from, type, tokens[*rows.first], scalar)) return tokens[*rows.first];
            std::memcpy(out + *rows.first * sizeof scalar, &scalar, sizeof scalar);
        }
        column.values.data.commit(out + tokens.size() * sizeof(T));
        end_rows(tokens, history, column);
        return 0;
    }

    ROWLENS_OUTLINE std::uint32_t append_strings(text_source& from, const node& type, values tokens,
                                                 column_history& history, arrow_column& column) {
        return append_text<std::string_view>(from, type, tokens, history, column,
                                             string_copier_for(history.string_sizes));
    }

    /// Appends booleans or numbers of the type `Kind`, which is read as `T`, to a column that `is_printed`.
    template <class T, type_kind Kind>
    ROWLENS_OUTLINE std::uint32_t append_printed(text_source& from, const node& type, values tokens,
                                                 column_history& history, arrow_column& column) {
        return append_text<T>(from, type, tokens, history, column, {copy_printed_values<Kind>, longest_printed_number});
    }

private:
    template <class T>
    ROWLENS_INLINE std::uint32_t append_text(text_source& from, const node& type, values tokens,
                                             column_history& history, arrow_column& column, string_copier copy) {
        const index::arrays in{from.tree().indexed()};
        rowlens::detail::text_buffer& data = column.values.data;
        string_output out{nullptr, data.size(), column.values.offsets.room(tokens.size()), 0};
        listed_rows rows = list_rows(in, tokens, history);
        if (nulls_ != 0) std::fill_n(out.ends, tokens.size(), 0);
        for (;; ++rows.first) {
            // The one more is for `repeated_key_finder`, which reads past the last key.
            data.room((static_cast<std::size_t>(rows.last - rows.first) + 1) * copy.width);
            out.data = data.data();
            rows.first = copy.loop(in, rows, out);
            data.set_size(out.size);
            if (rows.first == rows.last) break;
            T scalar{};
            if (!read_other(from, type, tokens[*rows.first], scalar)) return tokens[*rows.first];
            if (tokens[*rows.first] != 0) append_printed_text(data, scalar);
            out.sizes |= data.size() - out.size;
            out.size = data.size();
            out.ends[*rows.first] = static_cast<std::int32_t>(out.size);
        }
        if (out.size > INT32_MAX) return std::max(std::ranges::max(tokens), 1U);
        // A row that was not listed ends where the one before it does.
        if (nulls_ != 0) carry_forward({out.ends, tokens.size()}, column.values.offsets.back());
        column.values.offsets.commit(out.ends + tokens.size());
        history.string_sizes = out.sizes;
        end_rows(tokens, history, column);
        return 0;
    }

    /// Lists the rows that the loops should take. A NULL ends a loop, which costs a mispredicted branch, so a column
    /// that has had many has its NULLs left out first.
    listed_rows list_rows(const index::arrays& in, values tokens, const column_history& history) {
        nulls_ = 0;
        if (history.has_many_nulls) return rows_with_values(in, tokens);
        while (all_rows_.size() < tokens.size()) all_rows_.push_back(static_cast<std::uint32_t>(all_rows_.size()));
        return {tokens.data(), all_rows_.data(), all_rows_.data() + tokens.size()};
    }

    ROWLENS_OUTLINE listed_rows rows_with_values(const index::arrays in, values tokens) {
        using rowlens::detail::load_word;
        std::uint32_t* const first = some_rows_.room(tokens.size());
        std::uint32_t* last = first;
        for (std::uint32_t row = 0; row < tokens.size(); ++row) {
            // For a token of 0 any text will do, and that before token 2 is always there.
            const std::string_view text = after_one_space(in, std::max(tokens[row], 2U));
            const condition is_other{
                ((load_word<std::uint32_t>(text.data()) ^ load_word<std::uint32_t>("null")) | (text.size() ^ 4U)) != 0};
            tokens[row] = is_other.select(tokens[row], 0);
            *last = row;
            last += condition{tokens[row] != 0}.count();
        }
        nulls_ = tokens.size() - static_cast<std::size_t>(last - first);
        return {tokens.data(), first, last};
    }

    /// Reads a value that the loops have left, and returns false after a fault.
    template <class T>
    bool read_other(text_source& from, const node& type, std::uint32_t& token, T& scalar) {
        if (from.read(token, type, scalar)) return true;
        if (has_fault(from)) return false;
        scalar = {};
        token = 0;
        ++nulls_;
        return true;
    }

    static void carry_forward(std::span<std::int32_t> ends, std::int32_t end) noexcept {
        for (std::int32_t& each : ends) each = end = std::max(end, each);
    }

    void end_rows(values tokens, column_history& history, arrow_column& column) const {
        history.has_many_nulls = 16 * nulls_ > tokens.size();
        if (nulls_ != 0) {
            std::uint32_t* nulls = column.nulls.room(nulls_ + 1);
            auto row = static_cast<std::uint32_t>(column.length);
            for (const std::uint32_t token : tokens) {
                *nulls = row++;
                nulls += condition{token == 0}.count();
            }
            column.nulls.commit(nulls);
        }
        column.length += tokens.size();
    }

    buffer<std::uint32_t> all_rows_;  // This holds 0, 1, 2 and so on.
    buffer<std::uint32_t> some_rows_;
    std::size_t nulls_ = 0;  // Found so far in the current column.
};

}  // namespace rowlens::json::detail
