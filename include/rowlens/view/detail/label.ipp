#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/detail/text/repeated.hpp>
#include <rowlens/view/detail/label.hpp>

namespace rowlens::detail {

ROWLENS_COLD ROWLENS_DECL label::label(std::string_view name) noexcept {
    if (name.size() + 3 > text.size()) return;
    for (const char c : name) {
        if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '/') return;
    }
    text[size++] = '"';
    for (const char c : name) text[size++] = c;
    text[size++] = '"';
    text[size++] = ':';
}

ROWLENS_COLD ROWLENS_DECL const char* shared_key(const schema& type) {
    buffer<plain_item> keys;
    for (const member& each : type.members()) {
        if (!each.ignored && !each.supplied) keys.push_back({key_of(each)});
    }
    const plain_item* const twice = find_repeated(keys);
    return twice != nullptr ? twice->text.data() : nullptr;
}

ROWLENS_DECL void require_distinct_keys(const schema& type) {
    if (const char* key = shared_key(type)) {
        throw error{errc::schema, fmt::format("two fields would be written under the key \"{}\"", excerpt{key})};
    }
    for (const member& each : type.members()) require_distinct_keys(each.type);
}

}  // namespace rowlens::detail
