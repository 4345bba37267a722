#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/memory/buffer.hpp>

namespace rowlens::detail {

/// Bytes in blocks that never move, and that are used again after `clear()`.
class arena {
public:
    arena() = default;
    arena(arena&& other) noexcept { swap(other); }
    arena& operator=(arena&& other) noexcept {
        swap(other);
        return *this;
    }
    ROWLENS_OUTLINE ~arena() {
        for (const block& each : blocks_) delete[] each.data;
    }

    /// Room for `size` bytes, which stays the caller's as far as it is committed.
    char* room(std::size_t size) {
        if (current_ == blocks_.size() || blocks_[current_].size - used_ < size) [[unlikely]] {
            find_block(size);
        }
        return blocks_[current_].data + used_;
    }

    /// Keeps what was written from the last `room()` up to `end`.
    std::string_view commit(const char* end) noexcept {
        const char* begin = blocks_[current_].data + used_;
        const auto size = static_cast<std::size_t>(end - begin);
        used_ += size;
        return {begin, size};
    }

    std::string_view copy(std::string_view text) {
        return commit(std::copy_n(text.data(), text.size(), room(text.size())));
    }

    void clear() noexcept { current_ = used_ = 0; }

private:
    static constexpr std::size_t first_block = 4096;

    struct block {
        char* data;
        std::size_t size;
    };

    ROWLENS_OUTLINE void find_block(std::size_t size) {
        while (current_ < blocks_.size() && blocks_[current_].size - used_ < size) {
            ++current_;
            used_ = 0;
        }
        if (current_ != blocks_.size()) return;
        const std::size_t block_size = std::max(size, blocks_.empty() ? first_block : 2 * blocks_.back().size);
        blocks_.room(1);  // The new block would be lost if this threw after it was made.
        blocks_.push_back({new char[block_size], block_size});
    }

    void swap(arena& other) noexcept {
        std::swap(blocks_, other.blocks_);
        std::swap(current_, other.current_);
        std::swap(used_, other.used_);
    }

    plain_vector<block> blocks_;
    std::size_t current_ = 0;
    std::size_t used_ = 0;
};

/// Text made from one record (decoded, lower-cased, joined...), remembered so that a repeated read takes no more room.
class derived_text {
public:
    /// The text known by `key`. The first time, `make(arena&)` is called to put it in the arena and return it.
    /// `make` may itself ask for other texts, but not between `room` and `commit`.
    template <class Make>
    std::string_view get(std::uint64_t key, Make make) {
        if (const entry& known = place_of(key); known.generation == generation_) return known.text;
        const std::string_view text = make(arena_);
        remember(key, text);
        return text;
    }

    /// Forgets all texts, in constant time.
    void clear() noexcept {
        ++generation_;
        count_ = 0;
        arena_.clear();
    }

private:
    struct entry {
        std::uint64_t key = 0;
        std::uint64_t generation = 0;  // An entry of another generation is free.
        std::string_view text;
    };

    entry& place_of(std::uint64_t key) noexcept {
        const std::size_t mask = entries_.size() - 1;
        std::size_t at = ((key * 0x9E3779B97F4A7C15U) >> 32U) & mask;
        while (entries_[at].generation == generation_ && entries_[at].key != key) at = (at + 1) & mask;
        return entries_[at];
    }

    ROWLENS_OUTLINE void remember(std::uint64_t key, std::string_view text) {
        if (2 * ++count_ > entries_.size()) grow();
        place_of(key) = {key, generation_, text};
    }

    ROWLENS_COLD void grow() {
        plain_vector<entry> larger(2 * entries_.size(), {});
        const plain_vector<entry> old = std::move(entries_);
        entries_ = std::move(larger);
        for (const entry& each : old) {
            if (each.generation == generation_) place_of(each.key) = each;
        }
    }

    arena arena_;
    plain_vector<entry> entries_{64, {}};
    std::size_t count_ = 0;
    std::uint64_t generation_ = 1;
};

}  // namespace rowlens::detail
