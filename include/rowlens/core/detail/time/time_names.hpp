#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/core/detail/time/civil_time.hpp>

// The English words in times. They match in any letter case.
namespace rowlens::detail {

inline constexpr std::string_view month_names[]{"January", "February", "March",     "April",   "May",      "June",
                                                "July",    "August",   "September", "October", "November", "December"};
inline constexpr std::string_view weekday_names[]{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                  "Friday", "Saturday", "Sunday"};
inline constexpr std::string_view half_day_names[]{"AM", "PM"};
inline constexpr std::string_view era_names[]{"AD"};

/// Takes one of `names`, whole or as its first three letters. `number` is its position, from 1.
inline bool take_time_name(std::string_view& text, std::span<const std::string_view> names, int& number) noexcept {
    number = 0;
    for (const std::string_view name : names) {
        ++number;
        if (take_ignoring_case(text, name) || take_ignoring_case(text, name.substr(0, 3))) return true;
    }
    return false;
}

/// Takes an offset, `UTC` or `GMT` with or without one, or a zone's abbreviation. Those that are in common use for
/// several zones, such as IST and BST, are refused; the North American ones mean what RFC 822 says.
ROWLENS_OUTLINE inline bool take_named_zone(std::string_view& text, int& offset) noexcept {
    struct abbreviation {
        std::string_view name;
        int hours;
    };
    static constexpr abbreviation known[]{{"EST", -5}, {"EDT", -4}, {"CST", -6}, {"CDT", -5},  {"MST", -7}, {"MDT", -6},
                                          {"PST", -8}, {"PDT", -7}, {"WET", 0},  {"WEST", 1},  {"CET", 1},  {"CEST", 2},
                                          {"EET", 2},  {"EEST", 3}, {"JST", 9},  {"AEST", 10}, {"AEDT", 11}};
    for (const auto& [name, hours] : known) {
        offset = hours * 3600;
        if (take_ignoring_case(text, name)) return true;
    }
    if (!take_ignoring_case(text, "UTC") && !take_ignoring_case(text, "GMT") && !take_ignoring_case(text, "UT")) {
        return take_zone(text, any_zone_form, offset);
    }
    offset = 0;
    const bool behind = take_char(text, '-');
    if (!behind && !take_char(text, '+')) return true;
    int hours = 0;
    int minutes = 0;
    if (!take_field(text, 1, 2, hours)) return false;
    const bool has_minutes = take_char(text, ':') || (!text.empty() && is_digit(text.front()));
    if (has_minutes && !take_field(text, 2, 2, minutes)) return false;
    offset = (hours * 60 + minutes) * (behind ? -60 : 60);
    return hours < 24 && minutes < 60;
}

/// Takes a region such as `Europe/Paris`.
inline bool take_region(std::string_view& text) noexcept {
    std::size_t size = 0;
    while (size < text.size() && (is_letter(text[size]) || is_digit(text[size]) ||
                                  std::string_view{"/_+-"}.find(text[size]) != std::string_view::npos)) {
        ++size;
    }
    text.remove_prefix(size);
    return size != 0;
}

}  // namespace rowlens::detail
