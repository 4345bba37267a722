#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <rowlens/json/detail/binding/key_table.hpp>

namespace rowlens::json::detail {

ROWLENS_COLD ROWLENS_DECL std::uint32_t key_table::add(std::string_view text, std::uint32_t field) {
    if (const std::uint32_t earlier = find(text); earlier != none) return earlier;
    keys_.push_back({std::string{text}, field});
    std::size_t first_new = keys_.size() - 1;
    if (2 * keys_.size() >= places_.size()) {
        places_.assign(std::max<std::size_t>(32, 2 * places_.size()), none);
        first_new = 0;
    }
    for (std::size_t at = first_new; at < keys_.size(); ++at) {
        places_[place_of(keys_[at].text)] = static_cast<std::uint32_t>(at);
    }
    return field;
}

}  // namespace rowlens::json::detail
