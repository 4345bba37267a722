#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <rowlens/core/date.hpp>
#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/core/detail/time/civil_time.hpp>
#include <rowlens/core/detail/time/parse_date.hpp>
#include <rowlens/core/epoch_unit.hpp>
#include <rowlens/core/time_zone.hpp>
#include <rowlens/core/timestamp.hpp>

namespace rowlens::detail {

/// Reads timestamps and dates: by a table's patterns, in order, and then by the built-in forms. See
/// docs/reference/values.md.
class timestamp_parser {
public:
    /// Makes a parser that has no patterns and uses UTC.
    timestamp_parser() = default;

    /// `formats` is the `timestamp.formats` property. Throws an `error` with `errc::schema` on a bad pattern.
    timestamp_parser(std::string_view formats, time_zone zone, epoch_unit unit = epoch_unit::automatic);

    bool parse(std::string_view text, timestamp& value) const {
        civil_time time;
        if (!formats_ && read_iso(text, time)) return to_timestamp(time, zone_, value);
        return parse_any(text, value);
    }

    /// The day as it is written: a zone in the text does not move it.
    bool parse_day(std::string_view text, date& value) const {
        return (formats_ && match_day(text, value)) || parse_date(text, value);
    }

    /// Why `parse` refused `text`, and the cure. It is empty if the text looks like no time at all.
    [[nodiscard]] std::string_view why_no_timestamp(std::string_view text) const noexcept;

    /// Returns why `parse_day` refused `text`, as `why_no_timestamp` does for `parse`.
    [[nodiscard]] static std::string_view why_no_date(std::string_view text) noexcept;

private:
    struct format_list;

    /// The common spelling, in which every field has its full width. Returns false for any other.
    ROWLENS_INLINE static bool read_iso(std::string_view text, civil_time& time) noexcept {
        constexpr std::size_t size = iso_day_size + 9;
        std::uint64_t clock = 0;
        if (text.size() < size || !read_iso_day(text.data(), time) ||
            (text[iso_day_size] != 'T' && text[iso_day_size] != ' ') ||
            !digit_layout{"00:00:00"}.read(text.data() + iso_day_size + 1, clock)) {
            return false;
        }
        time.hour = digit_layout::pair_at(clock, 0);
        time.minute = digit_layout::pair_at(clock, 3);
        time.second = digit_layout::pair_at(clock, 6);
        text.remove_prefix(size);
        if (take_char(text, '.') && !take_fraction(text, 1, 9, time.nanosecond)) return false;
        time.zoned = !text.empty();
        return !time.zoned || (take_zone(text, any_zone_form, time.offset) && text.empty());
    }

    void read_formats(std::string_view formats);
    bool parse_any(std::string_view text, timestamp& value) const;
    bool match_day(std::string_view text, date& value) const;

    std::shared_ptr<const format_list> formats_;  ///< This is null if there are no patterns.
    time_zone zone_;
    epoch_unit unit_ = epoch_unit::automatic;
};

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/core/detail/time/parse_timestamp.ipp>
#endif
