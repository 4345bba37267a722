#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/core/detail/numbers/digits.hpp>
#include <rowlens/core/detail/numbers/number.hpp>
#include <rowlens/core/detail/time/civil_time.hpp>
#include <rowlens/core/epoch_unit.hpp>

// Numbers as timestamps.
namespace rowlens::detail {

/// Whether a number is written as `yyyyMMdd` or `yyyyMMddHHmmss`.
ROWLENS_OUTLINE inline bool spells_a_day(const scanned_number& number) noexcept {
    std::string_view text = number.whole;
    if (number.negative || number.has_point || number.has_exponent || (text.size() != 8 && text.size() != 14)) {
        return false;
    }
    civil_time time;
    date day;
    return take_field(text, 4, 4, time.year) && take_field(text, 2, 2, time.month) &&
           take_field(text, 2, 2, time.day) && time.year != 0 && to_date(time, day);
}

/// The unit that a number's size implies, or `automatic` if that is ambiguous.
inline epoch_unit implied_unit(const scanned_number& number) noexcept {
    const std::int64_t digits =
        number.has_exponent ? significant_digits{number}.point() : static_cast<std::int64_t>(number.whole.size());
    if (digits <= 10) return spells_a_day(number) ? epoch_unit::automatic : epoch_unit::seconds;
    if (digits == 13) return epoch_unit::millis;
    if (digits == 16) return epoch_unit::micros;
    return digits == 19 ? epoch_unit::nanos : epoch_unit::automatic;
}

/// A number that is finer than a nanosecond is refused.
ROWLENS_OUTLINE inline bool epoch_to_timestamp(const scanned_number& number, epoch_unit unit, const time_zone& zone,
                                               timestamp& value) {
    if (unit == epoch_unit::automatic) unit = implied_unit(number);
    if (unit == epoch_unit::automatic) return false;
    const int places = unit == epoch_unit::seconds  ? 9
                       : unit == epoch_unit::millis ? 6
                       : unit == epoch_unit::micros ? 3
                                                    : 0;
    cut_number cut;
    // 10^21 nanoseconds are far past the year 9999, and their seconds fit 64 bits.
    if (!cut_to_places(number, places, cut) || !cut.exact || cut.magnitude >= power_of_ten(21)) return false;
    const auto seconds = static_cast<std::int64_t>(cut.magnitude / nanoseconds_per_second);
    const auto rest = static_cast<std::int32_t>(cut.magnitude % nanoseconds_per_second);
    if (number.negative && rest != 0) return fit_instant(-seconds - 1, nanoseconds_per_second - rest, zone, value);
    return fit_instant(number.negative ? -seconds : seconds, rest, zone, value);
}

/// The fast path, for 10 digits of seconds and 13 of milliseconds. Returns false for any other text.
inline bool read_usual_epoch(std::string_view text, epoch_unit unit, std::int64_t& seconds,
                             std::int32_t& nanoseconds) noexcept {
    const bool millis = text.size() == 13;
    const epoch_unit usual = millis ? epoch_unit::millis : epoch_unit::seconds;
    std::uint64_t count = 0;
    if ((!millis && text.size() != 10) || (unit != epoch_unit::automatic && unit != usual) ||
        !read_digits(text.data(), text.size(), count)) {
        return false;
    }
    seconds = static_cast<std::int64_t>(millis ? count / 1000 : count);
    nanoseconds = millis ? static_cast<std::int32_t>(count % 1000) * 1'000'000 : 0;
    return true;
}

}  // namespace rowlens::detail
