#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include <rowlens/columns/detail/column_view.hpp>
#include <rowlens/json/detail/text/writer.hpp>

namespace rowlens::detail {

/// Shows a text for each value of a column, and for the NULL after them. The texts lie end to end, and `column_slack`
/// bytes may be read after them.
struct text_values {
    const char* text = nullptr;
    const std::int32_t* offsets = nullptr;  ///< There is one more than there are texts. The first is 0.
    std::size_t count = 0;
    std::size_t longest = 0;

    [[nodiscard]] std::size_t bytes() const noexcept { return offset(count); }

    [[nodiscard]] ROWLENS_INLINE std::size_t offset(std::size_t position) const noexcept {
        return static_cast<std::uint32_t>(offsets[position]);
    }

    ROWLENS_INLINE std::string_view operator[](std::size_t position) const noexcept {
        return {text + offset(position), offset(position + 1) - offset(position)};
    }

    /// Returns the end of the copy, and may scribble on `column_slack` bytes after it. Short texts are all copied as
    /// if they were the longest, so that no branch depends on their sizes.
    ROWLENS_INLINE char* copy(char* out, std::size_t position) const noexcept {
        const std::string_view value = (*this)[position];
        if (longest <= copy_block / 2) {
            std::memcpy(out, value.data(), copy_block / 2);
        } else if (longest <= column_slack) {
            copy_blocks(out, value.data(), longest);
        } else {
            std::memcpy(out, value.data(), value.size());
        }
        return out + value.size();
    }
};

/// Holds `text_values`. They last until it is written again.
class text_store {
public:
    /// Calls `print(out, position)` for each of `count` values. That writes a text and returns its end, and may
    /// scribble on `column_slack` bytes after it. The texts take at most `most_bytes` in all.
    template <class Print>
    ROWLENS_INLINE text_values print(std::size_t count, std::size_t most_bytes, Print print) {
        std::int32_t* const ends = start(count);
        char* const first = text_.room(most_bytes + column_slack);
        char* out = first;
        for (std::size_t position = 0; position < count; ++position) {
            out = print(out, position);
            ends[position] = static_cast<std::int32_t>(out - first);
        }
        return measured(first, offsets_.data(), count);
    }

    /// Calls `append(text, position)` for each of `count` values. It is slower than `print`, but needs no bound.
    template <class Append>
    text_values append(std::size_t count, Append append) {
        std::int32_t* const ends = start(count);
        for (std::size_t position = 0; position < count; ++position) {
            append(text_, position);
            ends[position] = static_cast<std::int32_t>(text_.size());
        }
        text_.room(column_slack);
        return measured(text_.data(), offsets_.data(), count);
    }

    /// Returns the values of a scalar column as they are printed. A NULL is empty. They may lie in the column itself.
    text_values of_scalars(const column_view& values) {
        const arrow_column& column = values.column();
        const std::size_t count = values.size() + 1;
        if (column.is_printed || holds_text(column.kind)) {
            return measured(column.values.data.data(), column.values.offsets.data(), count);
        }
        return with_scalar_type(column.kind, [&]<class T>(T /*tag*/) {
            return append(count, [&](text_buffer& out, std::size_t position) {
                if (values.present()[position] == 0) return;
                json::detail::append_printed_text(out, stored_scalar<T>(column, position));
            });
        });
    }

    /// Returns the texts of some columns side by side, with `separator` after each unless it is 0.
    text_values join(std::span<const text_values> columns, char separator = '\0') {
        const std::size_t count = columns.front().count;
        const std::size_t gap = separator != '\0' ? 1 : 0;
        std::size_t bytes = 0;
        for (const text_values& column : columns) bytes += column.bytes() + gap * count;
        return print(count, bytes, [=](char* out, std::size_t position) {
            for (const text_values& column : columns) {
                out = column.copy(out, position);
                *out = separator;
                out += gap;
            }
            return out;
        });
    }

private:
    static text_values measured(const char* text, const std::int32_t* offsets, std::size_t count) noexcept {
        std::int32_t longest = 0;
        for (std::size_t at = 0; at < count; ++at) longest = std::max(longest, offsets[at + 1] - offsets[at]);
        return {text, offsets, count, static_cast<std::size_t>(longest)};
    }

    std::int32_t* start(std::size_t count) {
        text_.clear();
        std::int32_t* const offsets = offsets_.room(count + 1);
        offsets[0] = 0;
        return offsets + 1;
    }

    text_buffer text_;
    buffer<std::int32_t> offsets_;
};

}  // namespace rowlens::detail
