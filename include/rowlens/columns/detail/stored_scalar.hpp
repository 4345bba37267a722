#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <rowlens/columns/detail/column.hpp>
#include <rowlens/core/detail/numbers/print.hpp>

// Reads back what filler.hpp has appended to a column.
namespace rowlens::detail {

/// Returns the timestamp whose stored bytes are at `from`.
ROWLENS_INLINE timestamp stored_timestamp(const char* from, time_unit unit) noexcept {
    std::int64_t ticks = 0;
    std::memcpy(&ticks, from, sizeof ticks);
    if (unit == time_unit::int96) {
        std::int32_t julian_day = 0;
        std::memcpy(&julian_day, from + sizeof ticks, sizeof julian_day);
        return {(julian_day - julian_day_of_1970) * seconds_per_day + ticks / nanoseconds_per_second,
                static_cast<std::int32_t>(ticks % nanoseconds_per_second)};
    }
    const floor_division split{ticks, ticks_per_second(unit)};
    return {split.quotient,
            static_cast<std::int32_t>(split.remainder * (nanoseconds_per_second / ticks_per_second(unit)))};
}

/// Returns a value of a scalar column that is no uuid. `T` is the type that `with_scalar_type` gives for the column.
/// Text lasts as long as the column's buffers.
template <class T>
ROWLENS_INLINE T stored_scalar(const arrow_column& column, std::size_t position) noexcept {
    const char* const data = column.values.data.data();
    T scalar{};
    if constexpr (requires { scalar.size(); }) {
        const std::int32_t* const offsets = column.values.offsets.data() + position;
        scalar = {reinterpret_cast<decltype(scalar.data())>(data + offsets[0]),
                  static_cast<std::size_t>(offsets[1] - offsets[0])};
    } else if constexpr (std::same_as<T, decimal_value>) {
        std::memcpy(&scalar.unscaled, data + position * sizeof(int128), sizeof(int128));
        scalar.scale = column.declared->type.scale();
    } else if constexpr (std::same_as<T, timestamp>) {
        scalar = stored_timestamp(data + position * column.width, column.unit);
    } else {
        std::memcpy(static_cast<void*>(&scalar), data + position * sizeof scalar, sizeof scalar);
    }
    return scalar;
}

}  // namespace rowlens::detail
