#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>

#include <rowlens/core/detail/compiler.hpp>

namespace rowlens::detail {

/// Checks a position in the builds in which libstdc++ checks those of a std::vector.
ROWLENS_INLINE void check_position([[maybe_unused]] std::size_t at, [[maybe_unused]] std::size_t size) noexcept {
#ifdef _GLIBCXX_ASSERTIONS
    if (at >= size) __builtin_trap();
#endif
}

/// The memory of a `buffer`, whatever its elements are, so that all buffers share one copy of this code.
class buffer_memory {
public:
    buffer_memory() = default;
    buffer_memory(buffer_memory&& other) noexcept { take(other); }
    buffer_memory& operator=(buffer_memory&& other) noexcept {
        if (this == &other) return *this;
        free_data();
        take(other);
        return *this;
    }
    ~buffer_memory() { free_data(); }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    void clear() noexcept { size_ = 0; }
    void pop_back() noexcept { size_ = last(); }

    /// Requires `size <= capacity()`. New elements are whatever was written there.
    void set_size(std::size_t size) noexcept { size_ = size; }

protected:
    [[nodiscard]] ROWLENS_INLINE std::size_t last() const noexcept {
        check_position(0, size_);
        return size_ - 1;
    }

    /// Makes room for `count` more elements of `width` bytes, and for at least `least` in all.
    ROWLENS_OUTLINE void grow(std::size_t count, std::size_t width, std::size_t least) {
        const std::size_t capacity = std::max(size_ + count, std::max(capacity_ * 2, least));
        std::size_t bytes = 0;
        if (capacity < count || __builtin_mul_overflow(capacity, width, &bytes)) throw std::bad_array_new_length{};
        void* const larger = ::operator new(bytes);
        if (size_ != 0) std::memcpy(larger, data_, size_ * width);
        free_data();
        data_ = larger;
        capacity_ = capacity;
    }

    ROWLENS_OUTLINE void copy(const buffer_memory& other, std::size_t width) {
        size_ = 0;
        if (capacity_ < other.size_) grow(other.size_, width, 0);
        if (other.size_ != 0) std::memcpy(data_, other.data_, other.size_ * width);
        size_ = other.size_;
    }

    void* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;

private:
    /// Most of a reader's buffers are never used, and this spares them a call.
    void free_data() noexcept {
        if (data_ != nullptr) ::operator delete(data_);
    }

    void take(buffer_memory& other) noexcept {
        data_ = other.data_;
        size_ = other.size_;
        capacity_ = other.capacity_;
        other.data_ = nullptr;
        other.size_ = other.capacity_ = 0;
    }
};

/// A growable array that, unlike std::vector, lets its owner write past the end first and say how much afterwards.
template <class T>
    requires std::is_trivially_copyable_v<T>
class buffer : public buffer_memory {
    static_assert(alignof(T) <= alignof(std::max_align_t));

public:
    buffer() = default;
    buffer(std::size_t size, T value) { assign(size, value); }
    buffer(const buffer& other) : buffer{} { copy(other, sizeof(T)); }
    buffer(buffer&&) noexcept = default;
    buffer& operator=(const buffer& other) {
        if (this != &other) copy(other, sizeof(T));
        return *this;
    }
    buffer& operator=(buffer&&) noexcept = default;

    [[nodiscard]] T* data() noexcept { return static_cast<T*>(data_); }
    [[nodiscard]] const T* data() const noexcept { return static_cast<const T*>(data_); }
    [[nodiscard]] T* begin() noexcept { return static_cast<T*>(data_); }
    [[nodiscard]] const T* begin() const noexcept { return static_cast<const T*>(data_); }
    [[nodiscard]] T* end() noexcept { return static_cast<T*>(data_) + size_; }
    [[nodiscard]] const T* end() const noexcept { return static_cast<const T*>(data_) + size_; }
    T& operator[](std::size_t at) noexcept { return static_cast<T*>(data_)[at]; }
    const T& operator[](std::size_t at) const noexcept { return static_cast<const T*>(data_)[at]; }
    [[nodiscard]] T& back() noexcept { return static_cast<T*>(data_)[last()]; }
    [[nodiscard]] const T& back() const noexcept { return static_cast<const T*>(data_)[last()]; }

    /// The end, with room for `count` more elements. Growing moves the elements.
    ROWLENS_INLINE T* room(std::size_t count) {
        if (capacity_ - size_ < count) [[unlikely]] {
            grow(count, sizeof(T), 64 / sizeof(T));
        }
        return static_cast<T*>(data_) + size_;
    }

    /// Takes in what was written from `room()` up to `end`.
    void commit(const T* end) noexcept { size_ = static_cast<std::size_t>(end - static_cast<T*>(data_)); }

    void push_back(T value) {
        *room(1) = value;
        ++size_;
    }

    void assign(std::size_t size, T value) {
        size_ = 0;
        T* const first = room(size);
        for (std::size_t at = 0; at != size; ++at) first[at] = value;
        size_ = size;
    }
};

/// A buffer whose positions are all below its size. It stands in for a std::vector in what every JSON reader compiles,
/// since it compiles many times faster.
template <class T>
class plain_vector : public buffer<T> {
public:
    using buffer<T>::buffer;

    ROWLENS_INLINE T& operator[](std::size_t at) noexcept {
        check_position(at, this->size());
        return this->data()[at];
    }

    ROWLENS_INLINE const T& operator[](std::size_t at) const noexcept {
        check_position(at, this->size());
        return this->data()[at];
    }
};

/// Text being written.
class text_buffer : public buffer<char> {
public:
    using value_type = char;

    [[nodiscard]] std::string_view view() const noexcept { return {data(), size()}; }

    /// `text` must not lie in this buffer.
    void append(std::string_view text) { commit(std::copy_n(text.data(), text.size(), room(text.size()))); }
};

}  // namespace rowlens::detail
