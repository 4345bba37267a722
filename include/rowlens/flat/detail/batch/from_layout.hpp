#pragma once

#include <cstddef>
#include <vector>

#include <rowlens/flat/detail/batch/batch.hpp>
#include <rowlens/flat/detail/layout.hpp>

namespace rowlens::detail {

/// Finds where each column of a layout has its values in a batch.
class layout_columns {
public:
    /// It gives `batch`, which is of the layout's schema, a level for each array and map that is exploded.
    layout_columns(const flat_layout& layout, flat_batch& batch) {
        add(layout.root(), batch.root(), row_levels::of_records, batch.levels());
    }

    [[nodiscard]] batch_column make(std::size_t id) const {
        return {found_[id].has, *found_[id].from, found_[id].level};
    }

private:
    using content = batch_column::content;
    using treatment = flat_layout::treatment;

    struct origin {
        content has;
        const column_view* from;
        std::size_t level;
    };

    void add(const flat_layout::slot& at, const column_view& values, std::size_t level, row_levels& levels) {
        if (at.is == treatment::leaf || at.is == treatment::json_text) {
            return found_.push_back({at.is == treatment::leaf ? content::values : content::json_text, &values, level});
        }
        if (at.is == treatment::exploded) level = levels.add(values, level);
        if (values.type().kind == type_kind::array) found_.push_back({content::positions, &values, level});
        for (std::size_t index = 0; index < values.children().size(); ++index) {
            const column_view& child = values.children()[index];
            if (!child.type().ignored) add(at.children[index], child, level, levels);
        }
    }

    std::vector<origin> found_;  // This is indexed by column id.
};

}  // namespace rowlens::detail
