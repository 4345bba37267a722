#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <rowlens/schema/schema.hpp>

namespace rowlens::detail {

/// A name as `"name":`, ready for one copy of fixed size. Its size is 0 if it is too long or may need escapes.
struct label {
    std::array<char, 32> text{};
    std::uint8_t size = 0;

    explicit label(std::string_view name) noexcept;
};

inline std::string_view key_of(const member& field) noexcept { return field.key ? *field.key : field.name; }

/// A key that two of the written members of `type` have, or null.
const char* shared_key(const schema& type);

/// Throws `errc::schema` if `type`, or a struct in it, has a `shared_key`.
ROWLENS_DECL void require_distinct_keys(const schema& type);

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/view/detail/label.ipp>
#endif
