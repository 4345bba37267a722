#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/memory/buffer.hpp>

namespace rowlens::detail {

/// An item for `find_repeated` that is nothing but its text.
struct plain_item {
    std::string_view text;
};

/// Returns the second item with the least `text` that two items have, or null if all differ. It lasts until `items`
/// is changed, and their order is lost. This merge sort compiles in a fraction of the time that std::sort takes.
template <class Item>
ROWLENS_OUTLINE const Item* find_repeated(buffer<Item>& items) {
    const std::size_t size = items.size();
    Item* to = items.room(size);
    Item* from = items.data();
    for (std::size_t run = 1; run < size; run *= 2) {
        for (std::size_t at = 0; at != size;) {
            const std::size_t middle = std::min(at + run, size);
            const std::size_t end = std::min(middle + run, size);
            for (std::size_t left = at, right = middle; at != end; ++at) {
                const bool takes_left =
                    right == end || (left != middle && from[left].text.compare(from[right].text) <= 0);
                to[at] = from[takes_left ? left++ : right++];
            }
        }
        std::swap(from, to);
    }
    for (std::size_t at = 1; at < size; ++at) {
        if (from[at - 1].text == from[at].text) return from + at;
    }
    return nullptr;
}

}  // namespace rowlens::detail
