#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/detail/memory/derived_text.hpp>
#include <rowlens/core/detail/text/repeated.hpp>

#include "support/catch.hpp"

namespace memory_test {

using rowlens::detail::buffer;

std::vector<int> elements_of(const buffer<int>& numbers) { return {numbers.begin(), numbers.end()}; }

TEST_CASE("a buffer keeps its elements when it grows, is copied or is moved") {
    buffer<int> first(3, 7);
    std::vector<int> wanted(3, 7);
    for (int number = 0; number != 100; ++number) {
        first.push_back(number);
        wanted.push_back(number);
    }
    buffer<int> copy = first;
    first[0] = 0;
    CHECK(elements_of(copy) == wanted);
    first = copy;
    const buffer<int> moved = std::move(first);
    CHECK(elements_of(moved) == wanted);
    copy = buffer<int>{};
    CHECK(copy.empty());
    CHECK_THROWS_AS(copy.room(SIZE_MAX / 2), std::bad_alloc);
}

TEST_CASE("an arena's texts stay where they are when it grows or is moved") {
    rowlens::detail::arena first;
    const std::string_view kept = first.copy("kept");
    first.copy(std::string(100'000, 'x'));
    rowlens::detail::arena second = std::move(first);
    first = {};
    CHECK(second.copy("more") == "more");
    CHECK(kept == "kept");
}

TEST_CASE("of two equal texts, the later one is found, wherever they are") {
    struct item {
        std::string_view text;
        std::size_t position;
    };
    const std::string_view letters = "qwertyuiopasdfghjkl";
    for (std::size_t size = 0; size <= letters.size(); ++size) {
        buffer<item> distinct;
        for (std::size_t at = 0; at != size; ++at) distinct.push_back({letters.substr(at, 1), at});
        for (std::size_t later = 1; later < size; ++later) {
            for (std::size_t earlier = 0; earlier != later; ++earlier) {
                buffer<item> items = distinct;
                items[later].text = items[earlier].text;
                const item* const twice = rowlens::detail::find_repeated(items);
                REQUIRE((twice != nullptr && twice->position == later));
            }
        }
        CHECK(rowlens::detail::find_repeated(distinct) == nullptr);
    }
}

}  // namespace memory_test
