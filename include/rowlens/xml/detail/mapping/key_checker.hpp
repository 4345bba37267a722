#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/xml/detail/mapping/scalars.hpp>

namespace rowlens::xml::detail {

/// Makes the keys of a map's entries valid, not NULL and distinct.
class key_checker {
public:
    key_checker(slot_table& slots, scalar_reader& scalars) noexcept : slots_{slots}, scalars_{scalars} {}

    /// Checks the entries from slot `first` to the last slot. An entry whose key is NULL or invalid is dropped. Of
    /// equal keys, the first keeps its place and takes the last one's value. Gives the first fault, with its key in
    /// `bad`.
    [[gnu::flatten]] key_fault check(std::uint32_t first, const node& type, slot& bad) {
        const std::uint32_t last = slots_.next_index();
        if (type.kind == type_kind::string && are_distinct_names(first, last)) [[likely]] {
            return key_fault::none;
        }
        keys_.clear();
        key* out = keys_.room((last - first) / 2);
        bool dropped = false;
        key_fault fault = key_fault::none;
        for (std::uint32_t at = first; at != last; at += 2) {
            std::string_view text;
            const scalar_status found = scalars_.identify(slots_[at], type, text);
            if (found == scalar_status::value) [[likely]] {
                *out++ = {text.data(), text.size(), at};
                continue;
            }
            if (found != scalar_status::null && fault == key_fault::none) {
                fault = key_fault::invalid;
                bad = slots_[at];
            }
            slots_[at] = slot::null();
            dropped = true;
        }
        keys_.commit(out);
        const auto text_at = [this](std::size_t index) { return keys_[index].text(); };
        const std::uint32_t repeated = may_repeat(keys_.size(), text_at) ? merge_repeats() : 0;
        if (repeated != 0 && fault == key_fault::none) {
            fault = key_fault::repeated;
            bad = slots_[repeated];
        }
        if (repeated != 0 || dropped) close_gaps(first, last);
        return fault;
    }

private:
    struct key {
        const char* data;
        std::size_t size;
        std::uint32_t at;

        [[nodiscard]] std::string_view text() const noexcept { return {data, size}; }
    };

    /// Returns true only if all keys are texts already, as the names of elements are, and no two are equal.
    [[nodiscard]] bool are_distinct_names(std::uint32_t first, std::uint32_t last) const noexcept {
        const slot* const entries = slots_.from(first);
        const std::size_t count = (last - first) / 2;
        for (std::size_t index = 0; index != count; ++index) {
            if (entries[2 * index].is != origin::text) return false;
        }
        return !may_repeat(count, [entries](std::size_t index) { return entries[2 * index].text(); });
    }

    /// Most maps are small and have no repeats, and that is seen without sorting.
    template <class TextAt>
    [[nodiscard]] static bool may_repeat(std::size_t count, TextAt text_at) noexcept {
        if (count > 32) return true;
        std::uint64_t seen[4]{};
        for (std::size_t index = 0; index < count; ++index) {
            const std::string_view text = text_at(index);
            const auto byte = [text](std::size_t at) { return std::size_t{static_cast<unsigned char>(text[at])}; };
            const std::size_t hash = text.empty() ? 0 : text.size() * 37 + byte(0) * 11 + byte(text.size() - 1);
            const std::uint64_t bit = std::uint64_t{1} << (hash & 63U);
            std::uint64_t& word = seen[(hash >> 6U) & 3U];
            if ((word & bit) != 0) [[unlikely]] {
                for (std::size_t earlier = 0; earlier != index; ++earlier) {
                    if (text_at(earlier) == text) return true;
                }
            }
            word |= bit;
        }
        return false;
    }

    /// Gives the slot of a key that came more than once; 0 if none did.
    ROWLENS_OUTLINE std::uint32_t merge_repeats() {
        std::sort(keys_.data(), keys_.data() + keys_.size(),
                  [](const key& a, const key& b) { return std::pair{a.text(), a.at} < std::pair{b.text(), b.at}; });
        std::uint32_t merged = 0;
        for (std::size_t index = 1, kept = 0; index < keys_.size(); ++index) {
            if (keys_[index].text() != keys_[kept].text()) {
                kept = index;
                continue;
            }
            slots_[keys_[kept].at + 1] = slots_[keys_[index].at + 1];
            slots_[keys_[index].at] = slot::null();
            merged = keys_[kept].at;
        }
        return merged;
    }

    void close_gaps(std::uint32_t first, std::uint32_t last) noexcept {
        std::uint32_t kept = first;
        for (std::uint32_t at = first; at != last; at += 2) {
            if (slots_[at].is == origin::none) continue;
            slots_[kept++] = slots_[at];
            slots_[kept++] = slots_[at + 1];
        }
        slots_.drop_from(kept);
    }

    slot_table& slots_;
    scalar_reader& scalars_;
    buffer<key> keys_;
};

}  // namespace rowlens::xml::detail
