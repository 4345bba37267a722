#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <rowlens/columns/detail/column_view.hpp>

// Arrow's "take": the values at some positions of one column, appended to another.
namespace rowlens::detail {

/// Returns whether `into` can take the values of `from` as they are stored, and a NULL too.
inline bool stores_alike(const arrow_column& into, const arrow_column& from, bool is_key = false) {
    const schema& type = into.declared->type;
    const bool is_alike = into.kind == from.kind && type.scale() == from.declared->type.scale() &&
                          type.precision() == from.declared->type.precision() && into.width == from.width &&
                          (into.nullable || is_key) && (into.kind != type_kind::timestamp || into.unit == from.unit) &&
                          into.children.size() == from.children.size();
    for (std::size_t at = 0; is_alike && at < into.children.size(); ++at) {
        const arrow_column& child = into.children[at];
        if (child.declared->ignored != from.children[at].declared->ignored) return false;
        if (child.declared->ignored) continue;
        if (!stores_alike(child, from.children[at], into.kind == type_kind::map && at == 0)) return false;
    }
    return is_alike;
}

/// Appends the values of `from` at `positions` to a column that `stores_alike`. They must take far less than 2 GiB.
class column_taker {
public:
    using positions = std::span<const std::uint32_t>;

    /// The buffers of a column, as a `column_view` has them.
    struct buffers {
        const char* data;
        const std::int32_t* offsets;
        const std::uint8_t* present;
    };

    static void append(arrow_column& into, const column_view& from, positions taken) {
        const buffers own{from.column().values.data.data(), from.column().values.offsets.data(), from.present()};
        if (is_scalar(into.kind)) return append_scalars(into, own, taken);
        append_nulls(into, own, taken);
        into.has_fields() ? append_children(into, from, taken, into.length) : append_lists(into, from, taken);
        into.length += taken.size();
    }

    static void append_scalars(arrow_column& into, buffers from, positions taken) {
        append_nulls(into, from, taken);
        into.width == 0 ? append_strings(into, from, taken) : append_fixed(into, from.data, taken);
        into.length += taken.size();
    }

private:
    static void append_nulls(arrow_column& into, buffers from, positions taken) {
        std::uint32_t* nulls = into.nulls.room(taken.size());
        auto row = static_cast<std::uint32_t>(into.length);
        for (const std::uint32_t position : taken) {
            *nulls = row++;
            nulls += 1 - from.present[position];
        }
        into.nulls.commit(nulls);
    }

    static void append_fixed(arrow_column& into, const char* values, positions taken) {
        constexpr std::size_t widest = sizeof(int128);
        const std::size_t width = into.width;
        char* out = into.values.data.room(taken.size() * width + widest);
        for (const std::uint32_t position : taken) {
            std::memcpy(out, values + position * width, widest);
            out += width;
        }
        into.values.data.commit(out);
    }

    /// Returns the bytes, or the children, that the values have in all.
    static std::size_t append_offsets(arrow_column& into, const std::int32_t* from, positions taken) {
        const auto before = static_cast<std::size_t>(into.values.offsets.back());
        std::int32_t* offsets = into.values.offsets.room(taken.size());
        std::size_t end = before;
        for (const std::size_t position : taken) {
            end += static_cast<std::size_t>(from[position + 1] - from[position]);
            *offsets++ = static_cast<std::int32_t>(end);
        }
        arrow_column::check_offset(end);
        into.values.offsets.commit(offsets);
        return end - before;
    }

    static void append_strings(arrow_column& into, buffers from, positions taken) {
        char* out = into.values.data.room(append_offsets(into, from.offsets, taken) + copy_block);
        for (const std::size_t position : taken) {
            const auto size = static_cast<std::size_t>(from.offsets[position + 1] - from.offsets[position]);
            copy_blocks(out, from.data + from.offsets[position], size);
            out += size;
        }
        into.values.data.commit(out);
    }

    static void append_lists(arrow_column& into, const column_view& from, positions taken) {
        const auto before = static_cast<std::size_t>(into.values.offsets.back());
        buffer<std::uint32_t> inside;
        std::uint32_t* last = inside.room(append_offsets(into, from.column().values.offsets.data(), taken));
        for (const std::uint32_t position : taken) {
            const position_range range = from.inner(position);
            for (std::size_t at = range.begin; at != range.end; ++at) *last++ = static_cast<std::uint32_t>(at);
        }
        append_children(into, from, {inside.data(), last}, before);
    }

    static void append_children(arrow_column& into, const column_view& from, positions taken, std::size_t before) {
        for (std::size_t at = 0; at < into.children.size(); ++at) {
            if (into.children[at].declared->ignored) continue;
            into.children[at].pad_to(before);
            append(into.children[at], from.children()[at], taken);
        }
    }
};

}  // namespace rowlens::detail
