#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>

#include <rowlens/view/detail/place.hpp>

// In libstdc++ and libc++, <algorithm> declares the little that the views need of <ranges>, which is slow to parse.
namespace rowlens::detail {

/// A forward iterator over an array's elements or a map's entries. `Step` has the `value_type`, and says how to
/// `start`, how to move to the `next` key and item, and how to `read` them.
template <class Source, class Step>
class child_iterator {
public:
    using value_type = typename Step::value_type;
    using reference = value_type;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;

    /// The end.
    child_iterator() = default;

    ROWLENS_INLINE explicit child_iterator(const place<Source>& parent) : parent_{parent}, at_{Step::start(parent)} {
        ++*this;
    }

    ROWLENS_INLINE value_type operator*() const {
        parent_.require_current();
        return Step::read(parent_, key_, item_);
    }

    /// Holds the value for as long as the expression that uses `->` lasts.
    struct arrow {
        value_type value;
        const value_type* operator->() const noexcept { return &value; }
    };

    arrow operator->() const { return {**this}; }

    ROWLENS_INLINE child_iterator& operator++() {
        ordinal_ = Step::next(parent_, at_, key_, item_) ? ordinal_ + 1 : 0;
        return *this;
    }

    child_iterator operator++(int) {
        const child_iterator before = *this;
        ++*this;
        return before;
    }

    /// The current child's key and item, not yet read.
    [[nodiscard]] place<Source> key() const noexcept { return parent_.child(0, key_); }
    [[nodiscard]] place<Source> item() const noexcept { return parent_.child(parent_.type->size - 1, item_); }

    friend bool operator==(const child_iterator& a, const child_iterator& b) noexcept {
        return a.ordinal_ == b.ordinal_;
    }

private:
    place<Source> parent_;
    typename Source::cursor at_{};
    typename Source::handle key_{};
    typename Source::handle item_{};
    std::size_t ordinal_ = 0;  // This counts from 1, and is 0 at the end.
};

/// Steps through an array. `Read::from(place)` makes an element's value.
template <class Source, class Read>
struct element_step {
    using handle = typename Source::handle;
    using value_type = typename Read::type;

    ROWLENS_INLINE static auto start(const place<Source>& array) {
        return array.from().elements(array.value, *array.type);
    }

    ROWLENS_INLINE static bool next(const place<Source>& array, typename Source::cursor& at, handle&, handle& item) {
        return array.from().next_element(at, *array.type, item);
    }

    ROWLENS_INLINE static value_type read(const place<Source>& array, handle, handle item) {
        return Read::from(array.child(0, item));
    }
};

/// Steps through a map.
template <class Source, class ReadKey, class ReadValue>
struct entry_step {
    using handle = typename Source::handle;
    using value_type = std::pair<typename ReadKey::type, typename ReadValue::type>;

    ROWLENS_INLINE static auto start(const place<Source>& map) { return map.from().entries(map.value, *map.type); }

    ROWLENS_INLINE static bool next(const place<Source>& map, typename Source::cursor& at, handle& key, handle& item) {
        return map.from().next_entry(at, *map.type, key, item);
    }

    ROWLENS_INLINE static value_type read(const place<Source>& map, handle key, handle item) {
        auto name = ReadKey::from(map.child(0, key));
        auto value = ReadValue::from(map.child(1, item));
        // Copied whole, an optional is loaded wider than it was just stored, which stalls the processor.
        if constexpr (requires { value.has_value(); }) {
            return value ? value_type{name, *value} : value_type{name, std::nullopt};
        } else {
            return {name, value};
        }
    }
};

/// The children of a container as a standard forward range. Iterators outlive it, but not the row.
template <class Source, class Step>
class child_range : public view_base<Source>, public std::ranges::view_base {
public:
    using iterator = child_iterator<Source, Step>;
    using value_type = typename Step::value_type;
    using detail::view_base<Source>::view_base;

    [[nodiscard]] ROWLENS_INLINE iterator begin() const { return iterator{this->at_}; }
    [[nodiscard]] static iterator end() noexcept { return {}; }
    [[nodiscard]] bool empty() const { return begin() == end(); }

    /// Linear in the number of children, none of which is converted.
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(std::ranges::distance(begin(), end())); }

protected:
    /// The item at `index`, or NULL past the end.
    [[nodiscard]] place<Source> item_at(std::size_t index) const {
        auto at = begin();
        for (; index != 0 && at != end(); --index) ++at;
        return at != end() ? at.item() : null_item();
    }

    [[nodiscard]] place<Source> null_item() const noexcept { return this->at_.child(this->at_.type->size - 1, {}); }
};

}  // namespace rowlens::detail

template <class Source, class Step>
inline constexpr bool std::ranges::enable_borrowed_range<rowlens::detail::child_range<Source, Step>> = true;
