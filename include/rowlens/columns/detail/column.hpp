#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include <rowlens/columns/options.hpp>
#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/detail/text/uuid.hpp>
#include <rowlens/schema/detail/annotations.hpp>
#include <rowlens/view/source.hpp>

namespace rowlens::detail {

/// Positions in a column.
struct position_range {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::size_t size() const noexcept { return end - begin; }
};

/// The bytes of a timestamp in `time_unit::int96`: the nanoseconds of its day, and then its Julian day number.
inline constexpr std::size_t int96_size = 12;
inline constexpr std::int64_t julian_day_of_1970 = 2'440'588;

/// About the bytes that a NULL takes in a column. One that is left out counts too, since a later value may add it.
inline constexpr std::size_t null_weight = 8;

/// A wider table is not worked on a column at a time. It is usually sparse, and a row need not touch what it lacks.
inline constexpr std::size_t most_batch_columns = 2048;

/// Returns whether the values of a type are read as text.
constexpr bool holds_text(type_kind kind) noexcept {
    return (kind >= type_kind::string && kind <= type_kind::char_) || kind == type_kind::json;
}

/// One place of a schema, and its values so far, laid out as Arrow has them but for two things that make appending
/// and taking back cheap: NULLs are a list of positions, and a boolean is a byte. A union is a struct of its members.
///
/// A field that `may_be_short` can have fewer values than its struct: the rest are NULL. So a row of a sparse table
/// need not write to the columns that it lacks. Whoever appends to a field first pads it to its struct's length.
struct arrow_column {
    /// What the values of a column are kept in.
    struct storage {
        text_buffer data;
        buffer<std::int32_t> offsets;  ///< One more than there are values: into `data`, or the children.
    };

    const member* declared;
    type_kind kind;
    bool nullable;
    bool is_uuid;
    bool is_printed = false;  ///< It stores each number, time or other scalar as its printed text.
    bool truncates;           ///< This is `arrow_options::truncate_timestamps`.
    time_unit unit;
    /// This is the size of each value in `data`. It is 0 if sizes differ or the values are in the children.
    std::size_t width = 0;
    std::size_t length = 0;
    storage values;
    buffer<std::uint32_t> nulls;
    /// There is a child for each of the type's members. The child of an ignored member stays empty.
    std::vector<arrow_column> children;
    arrow_column* parent = nullptr;  ///< While a value is being appended to it.

    /// `from` must outlive it.
    arrow_column(const member& from, const arrow_options& options, bool is_key = false)
        : declared{&from},
          kind{from.type.kind()},
          nullable{!is_key && (options.all_nullable || !is_not_null(from))},
          is_uuid{kind == type_kind::string && format_of(from) == formats::uuid},
          truncates{options.truncate_timestamps},
          unit{options.timestamp_unit} {
        if (unit != time_unit::int96 && format_of(from) == formats::date_time) unit = time_unit::millis;
        if (is_scalar(kind)) width = is_uuid ? uuid_size : with_scalar_type(kind, [](auto as) { return width_of(as); });
        if (kind == type_kind::timestamp && unit == time_unit::int96) width = int96_size;
        children.reserve(from.type.members().size());
        for (const member& each : from.type.members()) {
            children.emplace_back(each, options, kind == type_kind::map && children.empty());
            if (kind == type_kind::union_) children.back().nullable = true;
        }
        restart();
    }

    /// Makes this empty column, and those below it, store all scalars as text. It must have no uuid.
    void store_as_text() {
        is_printed = is_scalar(kind) && !holds_text(kind);
        width = 0;
        restart();
        for (arrow_column& child : children) child.store_as_text();
    }

    [[nodiscard]] bool has_fields() const noexcept { return kind >= type_kind::struct_; }
    [[nodiscard]] bool has_offsets() const noexcept { return width == 0 && !has_fields(); }
    [[nodiscard]] bool may_be_short() const noexcept { return nullable && !has_fields(); }

    /// The part of `range` that has values, or listed NULLs.
    [[nodiscard]] position_range stored(position_range range) const noexcept {
        return {std::min(range.begin, length), std::min(range.end, length)};
    }

    /// What a stored range takes of the children, or of a string column's `data`.
    [[nodiscard]] position_range inner(position_range range) const noexcept {
        if (!has_offsets()) return range;
        return {static_cast<std::size_t>(values.offsets[range.begin]),
                static_cast<std::size_t>(values.offsets[range.end])};
    }

    [[nodiscard]] std::span<const std::uint32_t> nulls_in(position_range range) const noexcept {
        const std::uint32_t* const last = nulls.data() + nulls.size();
        const std::uint32_t* const first =
            range.begin == 0 ? nulls.data() : std::lower_bound(nulls.data(), last, range.begin);
        return {first, range.end >= length ? last : std::lower_bound(first, last, range.end)};
    }

    template <class T>
    ROWLENS_INLINE void push(const T& fixed) {
        char* out = values.data.room(sizeof fixed);
        std::memcpy(out, &fixed, sizeof fixed);
        values.data.commit(out + sizeof fixed);
        ++length;
    }

    /// Throws unless `end` fits in `offsets`.
    ROWLENS_INLINE static void check_offset(std::size_t end) {
        if (end > INT32_MAX) [[unlikely]] {
            throw error{errc::too_large, "one column of an Arrow batch is past the limit of 2 GiB"};
        }
    }

    /// Ends a value that reaches to `end` in `data`, or in the children.
    ROWLENS_INLINE void push_offset(std::size_t end) {
        check_offset(end);
        values.offsets.push_back(static_cast<std::int32_t>(end));
        ++length;
    }

    /// Appends a NULL or, under a NULL parent where none is allowed, a zero that nothing reads. Gives the bytes taken.
    std::size_t push_null() {
        if (nullable) nulls.push_back(static_cast<std::uint32_t>(length));
        if (has_offsets()) {
            push_offset(static_cast<std::size_t>(values.offsets.back()));
            return null_weight;
        }
        if (width != 0) values.data.commit(std::fill_n(values.data.room(width), width, '\0'));
        ++length;
        return sizeof(std::int32_t) + width + fill_fields();
    }

    /// Appends NULLs to a column that `may_be_short`, until it has `count` values.
    ROWLENS_INLINE void pad_to(std::size_t count) {
        if (length < count) push_nulls(count - length);
    }

    /// Gives a NULL to each field that is a value short and may not be. Gives the bytes taken.
    std::size_t fill_fields() {
        std::size_t bytes = 0;
        for (arrow_column& child : children) {
            if (child.length == length || child.declared->ignored) continue;
            bytes += child.may_be_short() ? null_weight : child.push_null();
        }
        return bytes;
    }

    /// Appends some values of `other`, a column of the same type.
    void append(const arrow_column& other, position_range range) {
        range = other.stored(range);
        if (range.size() == 0) return;
        const std::size_t start = length;
        for (const std::uint32_t at : other.nulls_in(range))
            nulls.push_back(static_cast<std::uint32_t>(at - range.begin + start));
        const position_range inside = other.inner(range);
        if (has_offsets()) {
            const std::size_t shift = static_cast<std::size_t>(values.offsets.back()) - inside.begin;
            for (std::size_t at = range.begin; at != range.end; ++at) {
                push_offset(static_cast<std::size_t>(other.values.offsets[at + 1]) + shift);
            }
        } else {
            length += range.size();
        }
        if (is_scalar(kind)) {
            const std::size_t size = std::max<std::size_t>(width, 1);
            values.data.append(other.values.data.view().substr(inside.begin * size, inside.size() * size));
        }
        for (std::size_t at = 0; at < children.size(); ++at) {
            if (children[at].declared->ignored) continue;
            if (has_fields() && other.children[at].length > inside.begin) children[at].pad_to(start);
            children[at].append(other.children[at], inside);
        }
    }

    /// Keeps the first `count` values, and nothing of one that was begun after them.
    void truncate(std::size_t count) noexcept {
        count = std::min(count, length);
        length = count;
        while (!nulls.empty() && nulls.back() >= count) nulls.set_size(nulls.size() - 1);
        std::size_t inner = count;
        if (has_offsets()) {
            values.offsets.set_size(count + 1);
            inner = static_cast<std::size_t>(values.offsets.back());
        }
        if (is_scalar(kind)) values.data.set_size(width != 0 ? count * width : inner);
        for (arrow_column& child : children) {
            if (!child.declared->ignored) child.truncate(inner);
        }
    }

    /// Empties this column alone, whose `values` may have been moved away.
    void restart() {
        length = 0;
        nulls.clear();
        values.data.clear();
        values.offsets.clear();
        if (has_offsets()) values.offsets.push_back(0);
    }

    /// Returns the bytes that this column and those below it hold.
    [[nodiscard]] std::size_t stored_bytes() const noexcept {
        std::size_t bytes = values.data.size() + 4 * (values.offsets.size() + nulls.size());
        for (const arrow_column& child : children) bytes += child.stored_bytes();
        return bytes;
    }

    /// Frees the buffers of an empty column, and of those below it, if they have far more room than `needed` bytes.
    /// Otherwise, where the rows move from one column to another, each would keep the most that it ever held.
    void limit_room(std::size_t needed) {
        if (reserved_bytes() > 4 * needed + (std::size_t{2} << 20U)) free_buffers();
    }

private:
    [[nodiscard]] std::size_t reserved_bytes() const noexcept {
        std::size_t bytes = values.data.capacity() + 4 * (values.offsets.capacity() + nulls.capacity());
        for (const arrow_column& child : children) bytes += child.reserved_bytes();
        return bytes;
    }

    /// The smallest buffers are kept, since a wide table has very many.
    void free_buffers() {
        constexpr std::size_t kept_bytes = 256;
        if (values.data.capacity() > kept_bytes) values.data = {};
        if (4 * values.offsets.capacity() > kept_bytes) values.offsets = {};
        if (4 * nulls.capacity() > kept_bytes) nulls = {};
        restart();
        for (arrow_column& child : children) child.free_buffers();
    }

    ROWLENS_OUTLINE void push_nulls(std::size_t count) {
        std::uint32_t* const positions = nulls.room(count);
        std::iota(positions, positions + count, static_cast<std::uint32_t>(length));
        if (has_offsets()) {
            const std::int32_t end = values.offsets.back();
            values.offsets.commit(std::fill_n(values.offsets.room(count), count, end));
        } else {
            values.data.commit(std::fill_n(values.data.room(count * width), count * width, '\0'));
        }
        nulls.commit(positions + count);
        length += count;
    }

    template <class T>
    static constexpr std::size_t width_of(const T& scalar) noexcept {
        if constexpr (requires { scalar.size(); }) return 0;
        if (std::is_same_v<T, decimal_value>) return sizeof(int128);
        return std::is_same_v<T, timestamp> ? sizeof(std::int64_t) : sizeof(T);
    }
};

}  // namespace rowlens::detail
