#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <rowlens/flat/detail/batch/batch_column.hpp>
#include <rowlens/flat/detail/batch/marked_bytes.hpp>
#include <rowlens/flat/detail/cells.hpp>
#include <rowlens/sink/csv_field.hpp>

namespace rowlens::detail {

/// Makes CSV fields a column at a time. They are those that `csv_field_writer` makes of each cell.
class csv_columns {
public:
    /// Returns the fields of `column`, which is the one at `index`. They last until the next call with that index.
    /// In an ordinary dialect they have no delimiter, and in any other each has its own.
    text_values format(const batch_column& column, std::size_t index, const csv_field_writer& dialect) {
        if (stores_.size() <= index) stores_.resize(index + 1);
        const text_values& values = column.text();
        const bool is_text = holds_text(column.kind()) || column.kind() == type_kind::binary;
        const bool has_empty = is_text && survey(values, column.present());
        if (dialect.ordinary_delimiter() == '\0') {
            return stores_[index].append(values.count, [&](text_buffer& out, std::size_t position) {
                dialect.append(out, column.cell_at(position).kind, values[position]);
            });
        }
        if (!is_text) return values;
        const marked_bytes special = specials_.mark(values, csv_special_bytes{dialect.ordinary_delimiter()});
        return special.has_any || has_empty ? quote(values, column.present(), special, stores_[index]) : values;
    }

    /// Returns whether some text may have started with `=` since the last call.
    bool take_formula_mark() noexcept { return std::exchange(has_formula_, false); }

private:
    /// Looks for formulas, and returns whether some text is empty.
    bool survey(const text_values values, const std::uint8_t* present) noexcept {
        unsigned formulas = 0;
        for (std::size_t at = 0; at + 1 < values.count; ++at)
            formulas |= values.text[values.offset(at)] == '=' ? 1U : 0U;
        has_formula_ = has_formula_ || formulas != 0;
        unsigned empty = 0;
        for (std::size_t at = 0; at < values.count; ++at) {
            empty |= present[at] & (values.offsets[at] == values.offsets[at + 1] ? 1U : 0U);
        }
        return empty != 0;
    }

    text_values quote(const text_values values, const std::uint8_t* present, const marked_bytes special,
                      text_store& into) {
        const marked_bytes quotes = quotes_.mark(values, [](auto bytes) { return bytes == '"'; });
        return into.print(values.count, 2 * (values.bytes() + values.count), [=](char* out, std::size_t position) {
            const unsigned quoted = static_cast<unsigned>(special.any_of(values, position)) |
                                    (present[position] & static_cast<unsigned>(values[position].empty()));
            *out = '"';
            out += quoted;
            out = quotes.has_any && quoted != 0 ? copy_doubling(out, values, position, quotes)
                                                : values.copy(out, position);
            *out = '"';
            return out + quoted;
        });
    }

    /// Each copy ends with a quote, and the next one starts with the same quote.
    ROWLENS_INLINE static char* copy_doubling(char* out, const text_values& values, std::size_t position,
                                              const marked_bytes& quotes) noexcept {
        std::size_t at = values.offset(position);
        const std::size_t end = values.offset(position + 1);
        do {
            const std::size_t size = std::min(end - at, copy_block);
            std::size_t from = 0;
            std::memcpy(out, values.text + at, copy_block);
            for (std::uint64_t left = quotes.bits(at, size); left != 0; left &= left - 1) {
                const auto quote = static_cast<std::size_t>(std::countr_zero(left));
                out += quote + 1 - from;
                from = quote;
                std::memcpy(out, values.text + at + from, copy_block);
            }
            out += size - from;
            at += size;
        } while (at != end);
        return out;
    }

    std::vector<text_store> stores_;
    byte_marker specials_;
    byte_marker quotes_;
    bool has_formula_ = false;
};

}  // namespace rowlens::detail
