#pragma once

#include <string_view>

#include <rowlens/view/path.hpp>

namespace rowlens {

ROWLENS_DECL path::path(const schema& type, const field_path& field) : root_{type} {
    for (const resolved_step& step : resolve(type, field)) steps_.push_back(step.index);
}

ROWLENS_DECL path::path(const schema& type, std::string_view text) : path{type, field_path{text}} {}

}  // namespace rowlens
