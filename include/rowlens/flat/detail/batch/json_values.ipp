#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <rowlens/flat/detail/batch/json_values.hpp>
#include <rowlens/flat/detail/cells.hpp>
#include <rowlens/flat/detail/json_text.hpp>

namespace rowlens::detail {

/// Each array has an entry for NULL, one for a value, and one for a value that brings its own quotes. Indexing them
/// spares a branch on what the value is.
struct json_framer::ends {
    static constexpr std::size_t bare = 2;

    std::array<std::string_view, 3> before;
    std::array<std::string_view, 3> after;

    [[nodiscard]] std::size_t most_bytes() const noexcept {
        return std::max(before[0].size(), before[1].size()) + after[1].size();
    }

    ROWLENS_INLINE static char* write(char* out, std::string_view text) noexcept {
        std::memcpy(out, text.data(), copy_block / 2);
        if (text.size() > copy_block / 2) copy_blocks(out, text.data(), text.size());
        return out + text.size();
    }
};

ROWLENS_DECL auto json_framer::make_ends(const json_frame& frame, std::string_view opener, std::string_view closer)
    -> ends {
    ends_.clear();
    const std::size_t around = frame.before.size() + frame.after.size();
    ends_.room(2 * around + frame.null.size() + opener.size() + closer.size() + copy_block);
    const auto joined = [this](std::string_view first, std::string_view second) {
        const std::size_t start = ends_.size();
        ends_.append(first);
        ends_.append(second);
        return ends_.view().substr(start);
    };
    const std::string_view start = joined(frame.before, opener);
    const std::string_view end = joined(closer, frame.after);
    return {{joined(frame.before, frame.null), start, start.substr(0, frame.before.size())},
            {end.substr(closer.size()), end, end.substr(closer.size())}};
}

ROWLENS_DECL text_values json_framer::scalars(const text_values& values, const std::uint8_t* present, type_kind kind,
                                              const json_frame& frame) {
    if (is_printed_as_string(kind)) return strings(values, present, frame);
    const ends around = make_ends(frame, "\"", "\"");
    const bool is_float = kind == type_kind::float32 || kind == type_kind::float64;
    return store_.print(values.count, values.bytes() + values.count * around.most_bytes(),
                        [=](char* out, std::size_t position) {
                            std::size_t which = present[position] * ends::bare;
                            if (is_float && is_non_finite(values[position])) [[unlikely]] {
                                which = 1;
                            }
                            out = values.copy(ends::write(out, around.before[which]), position);
                            return ends::write(out, around.after[which]);
                        });
}

ROWLENS_DECL text_values json_framer::strings(const text_values& values, const std::uint8_t* present,
                                              const json_frame& frame) {
    const ends around = make_ends(frame, "\"", "\"");
    const marked_bytes odd = marker_.mark(values, json::detail::needs_care);
    const std::size_t bytes = values.bytes() * (odd.has_any ? json::detail::max_escape_size : 1);
    return store_.print(values.count, bytes + values.count * around.most_bytes(),
                        [=, this](char* out, std::size_t position) {
                            std::size_t which = present[position];
                            if (odd.has_any && odd.any_of(values, position)) {
                                which = ends::bare;
                                escaped_.clear();
                                append_json_string(escaped_, values[position]);
                                out = std::ranges::copy(escaped_.view(), ends::write(out, around.before[which])).out;
                            } else {
                                out = values.copy(ends::write(out, around.before[which]), position);
                            }
                            return ends::write(out, around.after[which]);
                        });
}

ROWLENS_DECL text_values json_framer::containers(const column_view& values, const text_values& children,
                                                 const json_frame& frame) {
    const bool is_array = values.type().kind == type_kind::array;
    const ends around = make_ends(frame, is_array ? "[" : "{", is_array ? "]" : "}");
    const std::size_t count = values.size() + 1;
    const std::uint8_t* const present = values.present();
    const std::int32_t* const lists = values.column().has_fields() ? nullptr : values.column().values.offsets.data();
    return store_.print(count, children.bytes() + count * around.most_bytes(), [=](char* out, std::size_t position) {
        const std::size_t which = present[position];
        const std::size_t begin = children.offset(lists ? static_cast<std::size_t>(lists[position]) : position);
        const std::size_t end =
            children.offset(lists ? static_cast<std::size_t>(lists[position + 1]) : position + which);
        // The comma after the last child is left out.
        const std::size_t size = end - begin - (end != begin ? 1 : 0);
        out = ends::write(out, around.before[which]);
        copy_blocks(out, children.text + begin, size);
        return ends::write(out + size, around.after[which]);
    });
}

ROWLENS_DECL json_values::json_values(const column_view& values) : values_{&values} {
    if (values.type().role == node_role::field) {
        text_buffer label;
        append_json_key(label, values.type().declared->name);
        label_ = label.view();
    }
    for (const column_view& child : values.children()) {
        if (!child.type().ignored) children_.emplace_back(child);
    }
}

ROWLENS_DECL auto json_values::bounds() const noexcept -> byte_bounds {
    const arrow_column& column = values_->column();
    const std::size_t each = label_.size() + (column.width != 0 ? max_scalar_size : sizeof "null,");
    std::size_t own = (values_->size() + 1) * each + column.values.data.size() * json::detail::max_escape_size;
    std::size_t below = 0;
    for (const json_values& child : children_) {
        const byte_bounds inner = child.bounds();
        own += inner.own;
        below += inner.with_children;
    }
    return {own, own + below};
}

ROWLENS_DECL text_values json_values::print(const json_frame& frame) {
    const node& type = values_->type();
    if (is_scalar(type.kind)) {
        const type_kind kind = type.role == node_role::map_key ? type_kind::string : type.kind;
        return framer_.scalars(store_.of_scalars(*values_), values_->present(), kind, frame);
    }
    parts_.clear();
    for (json_values& child : children_) {
        parts_.push_back(child.print({child.label_, child.values_->type().role == node_role::map_key ? ":" : ","}));
    }
    if (parts_.empty()) parts_.push_back(store_.append(values_->size() + 1, [](text_buffer&, std::size_t) {}));
    return framer_.containers(*values_, parts_.size() == 1 ? parts_.front() : store_.join(parts_), frame);
}

}  // namespace rowlens::detail
