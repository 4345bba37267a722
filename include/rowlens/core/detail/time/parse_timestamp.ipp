#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/core/detail/numbers/number.hpp>
#include <rowlens/core/detail/time/epoch.hpp>
#include <rowlens/core/detail/time/parse_timestamp.hpp>
#include <rowlens/core/detail/time/timestamp_pattern.hpp>

namespace rowlens::detail {

/// Removes one entry, and the comma after it, from the front of `timestamp.formats`. A comma is part of the entry if it
/// is in quotes or in an optional section, or follows a backslash as in Hive.
ROWLENS_COLD inline std::string take_format(std::string_view& formats) {
    std::string entry;
    bool quoted = false;
    for (int depth = 0; !formats.empty() && (quoted || depth > 0 || formats.front() != ','); formats.remove_prefix(1)) {
        if (formats.starts_with("\\,")) formats.remove_prefix(1);
        const char c = formats.front();
        if (c == '\'') quoted = !quoted;
        if (!quoted && (c == '[' || c == ']')) depth += c == '[' ? 1 : -1;
        entry += c;
    }
    take_char(formats, ',');
    return std::string{trim_blanks(entry)};
}

struct timestamp_parser::format_list {
    /// An empty entry is Hive's `millis`.
    std::vector<timestamp_pattern> entries;

    // The calls go through these pointers so that only a program that makes a list compiles the matching of patterns.
    decltype(&timestamp_pattern::match) match = &timestamp_pattern::match;
    decltype(&timestamp_pattern::fits) fits = &timestamp_pattern::fits;

    /// Under `yyyyMMdd`, 20251332 is a wrong day and no count since 1970.
    [[nodiscard]] ROWLENS_OUTLINE bool has_form_of(std::string_view text) const noexcept {
        for (const timestamp_pattern& pattern : entries) {
            if (!pattern.empty() && (pattern.*fits)(text)) return true;
        }
        return false;
    }
};

/// Returns the pattern that an entry of `timestamp.formats` stands for.
ROWLENS_COLD inline timestamp_pattern pattern_for(std::string_view entry) {
    if (equals_ignoring_ascii_case(entry, "millis")) return {};
    if (equals_ignoring_ascii_case(entry, "rfc1123")) entry = "[EEE, ]d MMM yyyy HH:mm[:ss] z";
    // The spelling with dashes and colons is built in.
    if (equals_ignoring_ascii_case(entry, "iso8601")) entry = "yyyyMMdd'T'HHmm[ss[.SSSSSSSSS][.SSSSSS][.SSS]][X]";
    return timestamp_pattern{entry};
}

ROWLENS_OUTLINE ROWLENS_DECL timestamp_parser::timestamp_parser(std::string_view formats, time_zone zone,
                                                                epoch_unit unit)
    : zone_{std::move(zone)}, unit_{unit} {
    if (!formats.empty()) read_formats(formats);
}

ROWLENS_COLD ROWLENS_DECL void timestamp_parser::read_formats(std::string_view formats) {
    format_list list;
    while (!formats.empty()) {
        if (const std::string entry = take_format(formats); !entry.empty()) list.entries.push_back(pattern_for(entry));
    }
    if (!list.entries.empty()) formats_ = std::make_shared<const format_list>(std::move(list));
}

ROWLENS_OUTLINE ROWLENS_DECL bool timestamp_parser::parse_any(std::string_view text, timestamp& value) const {
    civil_time time;
    scanned_number number;
    if (formats_) {
        for (const auto& pattern : formats_->entries) {
            if (!pattern.empty()
                    ? (pattern.*formats_->match)(text, time) && to_timestamp(time, zone_, value)
                    : scan_number(text, number) && epoch_to_timestamp(number, epoch_unit::millis, zone_, value)) {
                return true;
            }
        }
        if (scan_number(text, number) && formats_->has_form_of(text) && unit_ == epoch_unit::automatic) return false;
    }
    if (timestamp instant; read_usual_epoch(text, unit_, instant.seconds, instant.nanoseconds)) {
        return fit_instant(instant.seconds, instant.nanoseconds, zone_, value);
    }
    if (read_civil_time(trim_blanks(text), time)) return to_timestamp(time, zone_, value);
    return scan_number(text, number) && epoch_to_timestamp(number, unit_, zone_, value);
}

ROWLENS_OUTLINE ROWLENS_DECL bool timestamp_parser::match_day(std::string_view text, date& value) const {
    for (const auto& pattern : formats_->entries) {
        if (civil_time time; !pattern.empty() && (pattern.*formats_->match)(text, time) && to_written_day(time, value))
            return true;
        timestamp instant;
        if (scanned_number number; pattern.empty() && scan_number(text, number) &&
                                   epoch_to_timestamp(number, epoch_unit::millis, zone_, instant)) {
            value = {static_cast<std::int32_t>((instant.seconds - first_day * seconds_per_day) / seconds_per_day) +
                     first_day};
            return true;
        }
    }
    return false;
}

ROWLENS_COLD ROWLENS_DECL std::string_view timestamp_parser::why_no_timestamp(std::string_view text) const noexcept {
    if (scanned_number number; scan_number(text, number)) {
        if (formats_ && formats_->has_form_of(text) && unit_ == epoch_unit::automatic) {
            return "by timestamp.formats there is no such day or time; if it is a count since 1970, give the option "
                   "epoch_unit";
        }
        if (unit_ != epoch_unit::automatic || implied_unit(number) != epoch_unit::automatic) {
            return "as a count since 1970, it is outside the years 1 to 9999 or finer than a nanosecond; check the "
                   "option epoch_unit";
        }
        if (spells_a_day(number)) {
            return "it could be a day or a count since 1970; give a pattern such as yyyyMMdd in timestamp.formats, or "
                   "set the option epoch_unit to seconds, millis, micros or nanos";
        }
        return "its unit is ambiguous; set the option epoch_unit to seconds, millis, micros or nanos, or give a "
               "pattern in timestamp.formats";
    }
    return why_no_date(text);
}

ROWLENS_COLD ROWLENS_DECL std::string_view timestamp_parser::why_no_date(std::string_view text) noexcept {
    if (civil_time time; read_civil_time(trim_blanks(text), time)) return "there is no such day or time";
    if (std::none_of(text.begin(), text.end(), is_digit)) return {};
    return "for this spelling, give a pattern in timestamp.formats";
}

}  // namespace rowlens::detail
