#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <rowlens/view/special_columns.hpp>

namespace rowlens {

ROWLENS_DECL schema with_unknown_column(const schema& row) {
    for (const member& column : row.members()) {
        if (column.name == unknown_column_name) return row;
    }
    std::vector<member> columns{row.members().begin(), row.members().end()};
    detail::add_member(columns, unknown_column_name, schema::scalar(type_kind::json));
    return row.with_members(std::move(columns));
}

ROWLENS_COLD ROWLENS_DECL std::size_t detail::unknown_column_of(const schema& row) {
    const std::span<const member> columns = row.members();
    for (std::size_t index = 0; index != columns.size(); ++index) {
        if (columns[index].name == unknown_column_name && columns[index].type.kind() == type_kind::json) return index;
    }
    throw error{errc::usage, "to keep unknown members, the schema needs a column `$unknown` of the type json"};
}

}  // namespace rowlens
