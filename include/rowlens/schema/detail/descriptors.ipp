#pragma once

#include <span>
#include <utility>
#include <vector>

#include <rowlens/schema/descriptors.hpp>

namespace rowlens::detail {

ROWLENS_COLD ROWLENS_DECL schema lower_struct(std::span<const field_recipe> recipes) {
    std::vector<member> fields;
    for (const field_recipe& recipe : recipes) recipe.annotate(add_member(fields, recipe.name, recipe.lower()));
    return schema::struct_(std::move(fields));
}

}  // namespace rowlens::detail
