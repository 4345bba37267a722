#pragma once

#include <cstdint>
#include <string_view>

#include <rowlens/core/date.hpp>
#include <rowlens/core/decimal.hpp>
#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/numbers/number.hpp>
#include <rowlens/core/detail/time/civil_time.hpp>
#include <rowlens/core/timestamp.hpp>

// Times as numbers of a declared unit since 1970, in UTC. `unit` is that unit's length in nanoseconds. A count may have
// up to nine places, and nothing is rounded.
namespace rowlens::detail {

/// Parses a count of `unit` since 1970. Returns false if `text` is no number, is finer than a nanosecond, or lies
/// outside the years 0001 to 9999.
ROWLENS_OUTLINE inline bool parse_epoch_count(std::string_view text, std::int64_t unit, timestamp& value) noexcept {
    scanned_number number;
    cut_number billionths;
    uint128 product = 0;
    if (!scan_number(text, number) || !cut_to_places(number, 9, billionths) || !billionths.exact ||
        __builtin_mul_overflow(billionths.magnitude, static_cast<uint128>(unit), &product) ||
        product % nanoseconds_per_second != 0 || product >= power_of_ten(30)) {
        return false;
    }
    const auto magnitude = static_cast<int128>(product / nanoseconds_per_second);
    const int128 nanoseconds = number.negative ? -magnitude : magnitude;
    const int128 rest = (nanoseconds % nanoseconds_per_second + nanoseconds_per_second) % nanoseconds_per_second;
    return fit_timestamp(static_cast<std::int64_t>((nanoseconds - rest) / nanoseconds_per_second),
                         static_cast<std::int32_t>(rest), value);
}

/// Parses a count of `unit` as a date. It also returns false if the time is not a midnight.
ROWLENS_OUTLINE inline bool parse_epoch_count(std::string_view text, std::int64_t unit, date& value) noexcept {
    timestamp time;
    if (!parse_epoch_count(text, unit, time) || time.nanoseconds != 0 || time.seconds % seconds_per_day != 0) {
        return false;
    }
    value.days = static_cast<std::int32_t>(time.seconds / seconds_per_day);
    return true;
}

/// Writes the count with the fewest places, into room for `max_decimal_size`. Returns null if nine do not hold it.
ROWLENS_OUTLINE inline char* print_epoch_count(char* out, timestamp value, std::int64_t unit) noexcept {
    int128 scaled = int128{value.seconds} * nanoseconds_per_second + value.nanoseconds;
    for (int places = 0; places <= 9; ++places, scaled *= 10) {
        if (scaled % unit == 0) return write_decimal(out, scaled / unit, places);
    }
    return nullptr;
}

}  // namespace rowlens::detail
