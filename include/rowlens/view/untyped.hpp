#pragma once

#include <string_view>
#include <utility>

#include <rowlens/view/detail/children.hpp>
#include <rowlens/view/detail/place.hpp>

namespace rowlens {

/// In place of a descriptor: the reader has no schema, and its rows are `untyped_view`s.
struct untyped {};

/// A value as the input has it: an object, an array or a scalar. Keys keep their letter case, numbers their digits,
/// and a key that comes twice is seen twice. The lifetime is that of the typed views (typed.hpp).
template <class Tree>
class untyped_view {
    using place = detail::place<Tree>;
    using handle = typename Tree::handle;

    struct element_step {
        using value_type = untyped_view;
        static auto start(const place& array) { return array.from().children(array.value); }
        static bool next(const place& array, typename Tree::cursor& at, handle&, handle& item) {
            return array.from().next_child(at, item);
        }
        static value_type read(const place& array, handle, handle item) { return untyped_view{array.with(item)}; }
    };

    struct member_step : element_step {
        using value_type = std::pair<std::string_view, untyped_view>;
        static bool next(const place& object, typename Tree::cursor& at, handle& key, handle& item) {
            return object.from().next_member(at, key, item);
        }
        static value_type read(const place& object, handle key, handle item) {
            return {object.from().text(key), untyped_view{object.with(item)}};
        }
    };

public:
    untyped_view() = default;
    explicit untyped_view(place at) noexcept : at_{at} {}

    /// A row that stands for a bad record is null.
    [[nodiscard]] value_kind kind() const { return at_.from().kind(at_.value); }
    [[nodiscard]] bool is_null() const { return kind() == value_kind::null; }

    /// Returns a string's decoded text, a number as it is spelt, or `true` or `false`. The text is empty for any other
    /// kind.
    [[nodiscard]] std::string_view text() const {
        const value_kind is = kind();
        return is == value_kind::null || is >= value_kind::array ? std::string_view{} : at_.from().text(at_.value);
    }

    /// Returns an array's elements, as a forward range. Any other kind has none.
    [[nodiscard]] auto elements() const { return children<element_step>(value_kind::array); }

    /// Returns an object's keys and values, as a forward range of pairs. Any other kind has none.
    [[nodiscard]] auto members() const { return children<member_step>(value_kind::object); }

    /// Returns the value's text in the input.
    [[nodiscard]] std::string_view raw() const
        requires detail::keeps_text<Tree>
    {
        return at_.from().raw(at_.value);
    }

    friend const place& place_in(const untyped_view& view) noexcept { return view.at_; }

private:
    template <class Step>
    [[nodiscard]] auto children(value_kind wanted) const {
        using iterator = detail::child_iterator<Tree, Step>;
        return std::ranges::subrange<iterator>{iterator{kind() == wanted ? at_ : at_.with({})}, iterator{}};
    }

    place at_;
};

namespace detail {

/// Its `type` is null.
template <class Tree>
const place<Tree>& place_of(const untyped_view<Tree>& view) noexcept {
    return place_in(view);
}

}  // namespace detail
}  // namespace rowlens
