#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/memory/buffer.hpp>

namespace rowlens::json::detail {

/// A hash table from keys to the positions of the fields that take them.
class key_table {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    struct key {
        std::string text;
        std::uint32_t field;
    };

    /// Adds `text` unless it is there already, and returns the field that takes it.
    std::uint32_t add(std::string_view text, std::uint32_t field);

    /// Returns the field that takes `text`, or `none`.
    [[nodiscard]] std::uint32_t find(std::string_view text) const noexcept {
        const std::uint32_t at = keys_.empty() ? none : places_[place_of(text)];
        return at == none ? none : keys_[at].field;
    }

    /// Returns the keys in the order in which they were added.
    [[nodiscard]] const std::vector<key>& keys() const noexcept { return keys_; }

private:
    [[nodiscard]] ROWLENS_OUTLINE std::size_t place_of(std::string_view text) const noexcept {
        const std::size_t mask = places_.size() - 1;
        std::size_t at = std::hash<std::string_view>{}(text)&mask;
        while (places_[at] != none && keys_[places_[at]].text != text) at = (at + 1) & mask;
        return at;
    }

    rowlens::detail::plain_vector<std::uint32_t> places_;
    std::vector<key> keys_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/binding/key_table.ipp>
#endif
