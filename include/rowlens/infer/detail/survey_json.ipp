#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <fmt/format.h>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/infer/detail/survey_json.hpp>

namespace rowlens::detail {

ROWLENS_DECL void json_surveyor::fail_duplicate(const shape& owner, std::string_view key) {
    throw error{errc::duplicate_key, fmt::format("the key \"{}\" comes twice in one object", excerpt{key}),
                location{.path = fmt::format("{}", excerpt{path_below(owner.path(), key), 200})}, true};
}

ROWLENS_DECL void json_surveyor::count_listed() {
    for (const listed_value& each : listed_) {
        const auto [at, text, size, kind, says] = each;
        if (says == remark::capital_key) [[unlikely]] {
            at->capital_keys = true;
            continue;
        }
        if (survey_.count_value(*at) && at->depth > 1 && at->parent->live_members == most_struct_keys + 1) {
            crowded_.push_back(at->parent);
        }
        at->add_kind(kind);
        if (kind == value_kind::string) {
            if (says == remark::non_finite) {
                at->texts.add_form(text_summary::form::non_finite);
            } else if (at->texts.shared_form() != text_summary::form::other) {
                studies_text_ ? at->texts.add({text, size}) : at->texts.add_form(text_summary::form::other);
            }
        } else if (kind == value_kind::number) {
            at->numbers.add({text, size});
        } else if (kind == value_kind::object) {
            ++at->objects;
        }
    }
}

ROWLENS_DECL void json_surveyor::make_maps() {
    // The deepest go first, since making a map destroys the shapes of its members.
    std::sort(crowded_.begin(), crowded_.end(), [](auto* a, auto* b) { return a->depth > b->depth; });
    for (shape* each : crowded_) each->become_map();
    crowded_.clear();
}

}  // namespace rowlens::detail
