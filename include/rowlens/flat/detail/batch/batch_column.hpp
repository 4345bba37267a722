#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>


#include <rowlens/columns/detail/column_view.hpp>
#include <rowlens/flat/detail/cells.hpp>
#include <rowlens/flat/detail/json_text.hpp>

namespace rowlens::detail {

/// The values that a column of flat rows has in a batch. They are those of one level (see `row_levels`), so a value
/// that several rows repeat is here once.
class batch_column {
public:
    enum class content : std::uint8_t {
        values,       ///< It has the records' own values.
        positions,    ///< It has the position of each element in its array.
        json_text,    ///< It has the JSON text of each container, as a string.
        nested_text,  ///< It has the same text, in cells of the kind `array` or `object`.
    };

    /// `from` must outlive it.
    batch_column(content has, const column_view& from, std::size_t level) : has_{has}, from_{&from}, level_{level} {
        if (has == content::values) return;
        own_ = std::make_unique<own_column>(has == content::positions ? type_kind::int32 : type_kind::string);
    }

    /// Works out the values that the records do not hold as such. Returns false if they take more than `most_bytes`.
    bool derive(std::size_t most_bytes) {
        if (!own_) return true;
        own_->column.restart();
        has_ == content::positions ? count_elements(own_->column) : write_json(own_->column, most_bytes);
        own_->view.prepare();
        return derived_bytes() <= most_bytes;
    }

    [[nodiscard]] std::size_t derived_bytes() const noexcept { return own_ ? own_->column.stored_bytes() : 0; }
    [[nodiscard]] const column_view& values() const noexcept { return own_ ? own_->view : *from_; }
    [[nodiscard]] std::size_t level() const noexcept { return level_; }

    /// Returns the cell, with no column, of a scalar of `values()`. It is like those of `printed_cell`.
    template <class T>
    ROWLENS_INLINE flat_cell cell_of(const T& scalar, arena& text) const {
        flat_cell cell = printed_cell(values().type().kind, scalar, text);
        if (has_ == content::nested_text) {
            cell.kind = from_->type().kind == type_kind::array ? value_kind::array : value_kind::object;
        }
        return cell;
    }

    /// Requires that `values()` are scalars.
    [[nodiscard]] flat_cell cell_at(std::size_t position, arena& text) const {
        if (values().present()[position] == 0) return {};
        return with_scalar_type(values().type().kind, [&]<class T>(T /*tag*/) {
            return cell_of(stored_scalar<T>(values().column(), position), text);
        });
    }

private:
    struct own_column {
        explicit own_column(type_kind kind) : type{schema::scalar(kind)} {}

        plan type;
        arrow_column column{*type.root().declared, {}};
        column_view view{type.root(), column};
    };

    void count_elements(arrow_column& into) const {
        const std::size_t count = from_->inner(from_->size()).begin;
        char* out = into.values.data.room(count * sizeof(std::int32_t));
        for (std::size_t array = 0; array < from_->size(); ++array) {
            const auto size = static_cast<std::int32_t>(from_->inner(array).size());
            for (std::int32_t at = 0; at < size; ++at, out += sizeof at) std::memcpy(out, &at, sizeof at);
        }
        into.values.data.commit(out);
        into.length = count;
    }

    void write_json(arrow_column& into, std::size_t most_bytes) const {
        text_buffer& text = into.values.data;
        json_text_writer writer{text, from_->type()};
        for (std::size_t position = 0; position < from_->size() && text.size() <= most_bytes; ++position) {
            if (from_->present()[position] == 0) {
                into.push_null();
                continue;
            }
            from_->walk(position, writer);
            writer.finish();
            into.push_offset(text.size());
        }
    }

    content has_;
    const column_view* from_;
    std::size_t level_;
    std::unique_ptr<own_column> own_;
};

}  // namespace rowlens::detail
