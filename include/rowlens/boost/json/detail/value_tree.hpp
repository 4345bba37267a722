#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include <rowlens/core/detail/numbers/print.hpp>
#include <rowlens/json/detail/binding/token_tree.hpp>

namespace rowlens::json::detail {

/// Boost.JSON values, with the calls that `token_tree` has for indexed text.
class value_tree {
    using json_value = boost::json::value;
    using json_member = boost::json::key_value_pair;

public:
    /// A value, or a member's key.
    struct handle {
        const json_value* value = nullptr;
        const json_member* key = nullptr;

        explicit operator bool() const noexcept { return value != nullptr || key != nullptr; }
        friend bool operator==(const handle&, const handle&) = default;
    };

    struct cursor {
        std::span<const json_value> elements{};
        std::span<const json_member> members{};
    };

    explicit value_tree(rowlens::detail::record_state& state) noexcept : state_{state} {}

    [[nodiscard]] rowlens::detail::record_state& state() const noexcept { return state_; }

    [[nodiscard]] static value_kind kind(handle at) noexcept {
        if (at.value == nullptr) return at.key != nullptr ? value_kind::string : value_kind::null;
        switch (at.value->kind()) {
        case boost::json::kind::null: return value_kind::null;
        case boost::json::kind::bool_: return value_kind::boolean;
        case boost::json::kind::string: return value_kind::string;
        case boost::json::kind::array: return value_kind::array;
        case boost::json::kind::object: return value_kind::object;
        // A double that is not finite is a string, as in text, where NaN is a bare word but no number.
        case boost::json::kind::double_:
            return std::isfinite(at.value->get_double()) ? value_kind::number : value_kind::string;
        default: return value_kind::number;
        }
    }

    std::string_view text(handle at) {
        if (std::string_view found; plain_string(at, found)) return found;
        if (at.value->is_bool()) return at.value->get_bool() ? "true" : "false";
        return state_.derived().get(
            derived_key(identity(at), purpose::decoded), [&number = *at.value](rowlens::detail::arena& into) {
                char* const room = into.room(rowlens::detail::max_scalar_size);
                if (number.is_int64()) return into.commit(rowlens::detail::print(room, number.get_int64()));
                if (number.is_uint64()) return into.commit(rowlens::detail::write_unsigned(room, number.get_uint64()));
                return into.commit(rowlens::detail::print(room, number.get_double()));
            });
    }

    [[nodiscard]] static cursor children(handle at) noexcept {
        if (!at) return {};
        if (const auto* array = at.value->if_array()) return {.elements = {array->begin(), array->end()}};
        return {.members = {at.value->get_object().begin(), at.value->get_object().end()}};
    }

    [[nodiscard]] static cursor only(handle at) noexcept { return {.elements = {at.value, 1}}; }

    static bool next_child(cursor& at, handle& value) noexcept {
        if (at.elements.empty()) return false;
        value = {.value = at.elements.data()};
        at.elements = at.elements.subspan(1);
        return true;
    }

    static bool next_member(cursor& at, handle& key, handle& value) noexcept {
        if (at.members.empty()) return false;
        key = {.key = at.members.data()};
        value = {.value = &at.members.front().value()};
        at.members = at.members.subspan(1);
        return true;
    }

    [[nodiscard]] static bool is_object(handle at) noexcept { return at.value->is_object(); }
    [[nodiscard]] static bool is_array(handle at) noexcept { return at.value->is_array(); }

    static bool plain_string(handle at, std::string_view& found) noexcept {
        if (at.key == nullptr && !at.value->is_string()) return false;
        const boost::json::string_view held = at.key != nullptr ? at.key->key() : at.value->get_string().subview();
        found = {held.data(), held.size()};
        return true;
    }

    static bool as_written(handle, std::string_view&) noexcept { return false; }
    [[nodiscard]] static std::uint64_t offset(handle) noexcept { return 0; }

    /// A member starts with its value, so a key goes by the address after that, which no value is aligned to.
    [[nodiscard]] static std::uint64_t identity(handle at) noexcept {
        return at.key != nullptr ? reinterpret_cast<std::uintptr_t>(at.key) + 1
                                 : reinterpret_cast<std::uintptr_t>(at.value);
    }

    /// Tells a value from all others that this tree has had.
    struct value_stamp {
        std::uint64_t generation = 0;
        const json_value* value = nullptr;

        friend bool operator==(const value_stamp&, const value_stamp&) = default;
    };

    [[nodiscard]] value_stamp stamp(handle at) const noexcept { return {state_.generation(), at.value}; }

private:
    rowlens::detail::record_state& state_;
};

}  // namespace rowlens::json::detail
