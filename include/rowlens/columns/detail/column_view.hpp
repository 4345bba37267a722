#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <rowlens/columns/detail/segment.hpp>
#include <rowlens/columns/detail/stored_scalar.hpp>

namespace rowlens::detail {

/// Text is copied in blocks of this size, so a copy may read and write so many bytes past its end.
inline constexpr std::size_t copy_block = 32;

/// Copies at least `size` bytes, and at least one block.
ROWLENS_INLINE void copy_blocks(char* out, const char* text, std::size_t size) noexcept {
    std::memcpy(out, text, copy_block);
    for (std::size_t at = copy_block; at < size; at += copy_block) std::memcpy(out + at, text + at, copy_block);
}

/// Reads the values of a filled column, and of the columns below it, in any order.
///
/// A column of `size()` values also has a NULL at the position `size()`. So a row that has nothing in the column, such
/// as the row of an empty array, needs no case of its own.
class column_view {
public:
    /// `column` is of the type `type`, and has no union and no uuid. Both must outlive the view.
    column_view(const node& type, arrow_column& column) : type_{&type}, column_{&column} {
        children_.reserve(type.size);
        for (std::size_t at = 0; at < type.size; ++at) children_.emplace_back(type.children[at], column.children[at]);
    }

    /// Call it after the column has been filled, and before any other member.
    void prepare() {
        arrow_column& column = *column_;
        std::uint8_t* const present = present_.room(column.length + 1);
        std::fill_n(present, column.length, 1);
        present[column.length] = 0;
        for (const std::uint32_t position : column.nulls_in({0, column.length})) present[position] = 0;
        if (column.has_offsets()) {
            const std::int32_t end = column.values.offsets.back();
            *column.values.offsets.room(1) = end;
        }
        if (is_scalar(column.kind)) std::memset(column.values.data.room(column_slack), 0, column_slack);
        for (column_view& child : children_) {
            if (child.type().ignored) continue;
            if (column.has_fields()) child.column_->pad_to(column.length);
            child.prepare();
        }
    }

    [[nodiscard]] const node& type() const noexcept { return *type_; }

    /// After the last value of a scalar column, `column_slack` bytes may be read.
    [[nodiscard]] const arrow_column& column() const noexcept { return *column_; }
    [[nodiscard]] std::span<const column_view> children() const noexcept { return children_; }
    [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(column_->length); }

    /// Returns 0 for each NULL, and 1 for each other value.
    [[nodiscard]] const std::uint8_t* present() const noexcept { return present_.data(); }

    /// Returns the positions of the children that belong to an array or a map. A NULL has none.
    [[nodiscard]] position_range inner(std::size_t position) const noexcept {
        const std::int32_t* const offsets = column_->values.offsets.data() + position;
        return {static_cast<std::size_t>(offsets[0]), static_cast<std::size_t>(offsets[1])};
    }

private:
    const node* type_;
    arrow_column* column_;
    buffer<std::uint8_t> present_;
    std::vector<column_view> children_;
};

}  // namespace rowlens::detail
