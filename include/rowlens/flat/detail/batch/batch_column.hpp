#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <rowlens/flat/detail/batch/json_values.hpp>
#include <rowlens/flat/row.hpp>

namespace rowlens::detail {

/// The values that a column of flat rows has in a batch. They are those of one level (see `row_levels`), so a value
/// that several rows repeat is here once.
class batch_column {
public:
    enum class content : std::uint8_t {
        values,     ///< It has the records' own values. The cell of a container has its JSON text.
        positions,  ///< It has the position of each element in its array.
        json_text,  ///< It has the JSON text of each container, as a string.
    };

    /// `from` must outlive it.
    batch_column(content has, const column_view& from, std::size_t level) : has_{has}, from_{&from}, level_{level} {
        if (has != content::positions && !is_scalar(from.type().kind)) nested_.emplace(from);
    }

    [[nodiscard]] std::size_t level() const noexcept { return level_; }

    /// Returns the type of its values. That of a container's cell is `json`.
    [[nodiscard]] ROWLENS_DECL type_kind kind() const noexcept;

    /// Returns whether `append_to` can fill `column`.
    [[nodiscard]] ROWLENS_DECL bool fits(const arrow_column& column) const;

    /// Returns a bound on the bytes that `prepare` needs for JSON text.
    [[nodiscard]] std::size_t most_json_bytes() const noexcept { return nested_ ? nested_->most_bytes() : 0; }

    /// Gets the values of a new run ready, for `text` and `cell_at` if `as_text`, and else for `append_to`.
    ROWLENS_DECL void prepare(bool as_text);

    /// Returns the values as they are printed. A NULL is empty.
    [[nodiscard]] const text_values& text() const noexcept { return text_; }

    /// Returns 0 for each NULL, and 1 for each other value.
    [[nodiscard]] const std::uint8_t* present() const noexcept {
        return has_ == content::positions ? present_.data() : from_->present();
    }

    /// Returns a cell with no column.
    [[nodiscard]] ROWLENS_DECL flat_cell cell_at(std::size_t position) const noexcept;

    ROWLENS_DECL void append_to(arrow_column& column, std::span<const std::uint32_t> positions) const;

    /// Returns the bytes that `prepare` has added to those of the records.
    [[nodiscard]] std::size_t added_bytes() const noexcept { return nested_ && text_.count != 0 ? text_.bytes() : 0; }

private:
    ROWLENS_DECL void count_elements(bool as_text);

    content has_;
    const column_view* from_;
    std::size_t level_;
    text_values text_;
    text_store store_;
    std::optional<json_values> nested_;
    buffer<std::int32_t> numbers_;  // This and the next are for `content::positions`.
    buffer<std::uint8_t> present_;
};

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/flat/detail/batch/batch_column.ipp>
#endif
