#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/detail/time/civil_time.hpp>
#include <rowlens/core/detail/time/pattern_fields.hpp>
#include <rowlens/core/detail/time/time_names.hpp>
#include <rowlens/core/error.hpp>
#include <rowlens/core/limits.hpp>

namespace rowlens::detail {

/// One pattern of `timestamp.formats`, in the letters of Java's `DateTimeFormatter` and of Joda-Time.
class timestamp_pattern {
public:
    /// Makes an empty pattern.
    timestamp_pattern() = default;

    /// Throws an `error` with `errc::schema` if the pattern is not one that we read.
    ROWLENS_COLD explicit timestamp_pattern(std::string_view pattern) {
        bool quoted = false;
        plain_vector<std::size_t> open_sections;
        for (std::string_view rest = pattern; !rest.empty();) {
            const char c = rest.front();
            std::size_t count = 1;
            if (rest.starts_with("''")) {
                steps_.push_back({.literal = c});
                count = 2;
            } else if (c == '\'') {
                quoted = !quoted;
            } else if (!quoted && c == '[') {
                if (open_sections.size() == max_nesting) refuse(pattern, "nests deeper than the limit of 512");
                open_sections.push_back(steps_.size());
                steps_.push_back({.reads = reading::section});
            } else if (!quoted && c == ']') {
                if (open_sections.empty()) refuse(pattern, "has a ] with no [; a literal one is written ']'");
                steps_[open_sections.back()].section_end = steps_.size();
                open_sections.pop_back();
                first_adjacent_ = steps_.size();
            } else if (quoted || !is_letter(c)) {
                steps_.push_back({.literal = c});
            } else {
                while (count < rest.size() && rest[count] == c) ++count;
                add_field(step_for(pattern, rest.substr(0, count)));
            }
            rest.remove_prefix(count);
        }
        if (quoted) refuse(pattern, "has a ' that is never closed");
        // As in Java, the end of the pattern closes the sections that are still open.
        for (const std::size_t open : open_sections) steps_[open].section_end = steps_.size();
        require_enough_fields(pattern);
    }

    [[nodiscard]] bool empty() const noexcept { return steps_.empty(); }

    /// Whether all of `text` has this pattern. Fields that the pattern leaves out are zero.
    ROWLENS_OUTLINE bool match(std::string_view text, civil_time& time) const noexcept {
        pattern_fields fields;
        return take_all(text, fields) && fields.combine(time);
    }

    /// Whether `text` has this pattern's form, even if there is no such day or time.
    [[nodiscard]] bool fits(std::string_view text) const noexcept {
        pattern_fields fields;
        return take_all(text, fields);
    }

private:
    enum class reading : unsigned char { literal, section, spaces, digits, fraction, name, offset, named_zone, region };

    struct step {
        reading reads = reading::literal;
        time_field field = time_field::era;
        std::size_t least = 0;  ///< Digits.
        std::size_t most = 0;
        int base = 0;            ///< What is added to the digits, for a year of two.
        int hours_in_clock = 0;  ///< If the hours count from 1, this is 12 or 24, and that hour means 0.
        std::span<const std::string_view> names{};
        zone_forms forms{};
        char literal = 0;
        std::size_t reserved = 0;     ///< The digits of the fields that follow with nothing between, as in `Hmm`.
        std::size_t section_end = 0;  ///< The first step after an optional section.
    };

    [[noreturn]] ROWLENS_COLD static void refuse(std::string_view pattern, std::string_view fault) {
        std::string message = "timestamp.formats: the pattern \"";
        throw error{errc::schema, message.append(printable(pattern)).append("\" ").append(fault)};
    }

    ROWLENS_COLD static step step_for(std::string_view pattern, std::string_view letters) {
        using enum time_field;
        const std::size_t count = letters.size();
        const auto digits = [count](time_field field, int hours_in_clock = 0) {
            return step{reading::digits, field, count, 2, 0, hours_in_clock};
        };
        const auto name = [](time_field field, std::span<const std::string_view> names) {
            return step{.reads = reading::name, .field = field, .names = names};
        };
        const auto zone = [](zone_forms forms) {
            return step{.reads = reading::offset, .field = offset, .forms = forms};
        };
        const char c = letters.front();
        if ((c == 'y' || c == 'u' || c == 'Y') && count <= 4) {
            return count == 2 ? step{reading::digits, year, 2, 2, 2000} : step{reading::digits, year, 4, 4};
        }
        if ((c == 'M' || c == 'L') && count <= 4) return count <= 2 ? digits(month) : name(month, month_names);
        if (c == 'D' && count <= 3) return {reading::digits, day_of_year, count, 3};
        if ((c == 'E' || ((c == 'e' || c == 'c') && count >= 3)) && count <= 4) return name(weekday, weekday_names);
        if (c == 'a' && count <= 2) return name(half_day, half_day_names);
        if (c == 'G' && count <= 3) return name(era, era_names);
        if (c == 'd' && count <= 2) return digits(day);
        if (c == 'H' && count <= 2) return digits(hour);
        if (c == 'k' && count <= 2) return digits(hour, 24);
        if (c == 'K' && count <= 2) return digits(hour_of_half_day);
        if (c == 'h' && count <= 2) return digits(hour_of_half_day, 12);
        if (c == 'm' && count <= 2) return digits(minute);
        if (c == 's' && count <= 2) return digits(second);
        if (c == 'S' && count <= 9) return {reading::fraction, nanosecond, count, count};
        if (c == 'n' && count <= 9) return {reading::digits, nanosecond, count, 9};
        if (c == 'p') return {.reads = reading::spaces};
        if ((c == 'X' || c == 'x') && count <= 5 && letters != "xxxx") {
            // Joda's `xxxx` is the year of a week, so it is refused below.
            const bool colon = count == 3 || count == 5;
            return zone({.letter = c == 'X', .hours = count == 1, .compact = !colon, .colon = colon});
        }
        // Java and Joda disagree on which count of `Z` has a colon, so each takes every spelling of an offset.
        if (c == 'Z' && count <= 2) return zone(any_zone_form);
        if (c == 'Z' || c == 'z' || c == 'O') return {reading::named_zone, offset};
        if (letters == "VV") return {reading::region, offset};
        refuse(pattern, std::string{"has "}.append(letters).append(
                            ", which is none of the fields y, M, d, D, E, a, H, k, h, K, m, s, S, n, X, x, Z, z, O and "
                            "VV in a length that it takes; literal text goes in single quotes"));
    }

    void add_field(const step& added) {
        for (std::size_t at = steps_.size(); at > first_adjacent_ && steps_[at - 1].most != 0; --at) {
            step& before = steps_[at - 1];
            before.reserved += added.least;
            if (before.least != before.most) break;
        }
        steps_.push_back(added);
    }

    void require_enough_fields(std::string_view pattern) const {
        using enum time_field;
        unsigned fields = 0;
        for (const step& each : steps_) fields |= 1U << static_cast<unsigned>(each.field);
        const auto has = [fields](time_field field) { return (fields >> static_cast<unsigned>(field) & 1U) != 0; };
        if (!has(year) || !(has(day_of_year) || (has(month) && has(day)))) {
            refuse(pattern, "needs a year, a month and a day; a comma that is part of a pattern is written ','");
        }
        if (has(hour_of_half_day) && !has(half_day)) {
            refuse(pattern, "has an hour from 1 to 12, but no `a` for AM or PM; the hour of the day is HH");
        }
    }

    bool take_all(std::string_view text, pattern_fields& fields) const noexcept {
        return take_steps(0, steps_.size(), text, fields) && text.empty();
    }

    /// An optional section is taken whole if it matches, and is otherwise left out. There is no second try.
    ROWLENS_OUTLINE bool take_steps(std::size_t at, std::size_t end, std::string_view& text,
                                    pattern_fields& fields) const noexcept {
        while (at < end) {
            const step& next = steps_[at++];
            if (next.reads != reading::section) {
                if (!take(next, text, fields)) return false;
                continue;
            }
            std::string_view rest = text;
            if (pattern_fields tried = fields; take_steps(at, next.section_end, rest, tried)) {
                text = rest;
                fields = tried;
            }
            at = next.section_end;
        }
        return true;
    }

    /// A field of varying width leaves enough digits for the fields that follow it.
    static bool take_number(const step& next, std::string_view& text, int& value) noexcept {
        std::string_view ahead = text.substr(0, next.most + next.reserved);
        const std::size_t width = std::max(take_digits(ahead).size(), next.least + next.reserved) - next.reserved;
        if (!take_field(text, next.least, width, value)) return false;
        value += next.base;
        if (next.hours_in_clock == 0) return next.field != time_field::hour_of_half_day || value < 12;
        const bool on_clock = value >= 1 && value <= next.hours_in_clock;
        value %= next.hours_in_clock;
        return on_clock;
    }

    static bool take(const step& next, std::string_view& text, pattern_fields& fields) noexcept {
        int value = 0;
        bool taken = false;
        switch (next.reads) {
        case reading::literal: return take_char(text, next.literal);
        case reading::section: break;
        case reading::spaces: text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); return true;
        case reading::digits: taken = take_number(next, text, value); break;
        case reading::fraction: taken = take_fraction(text, next.least, next.most, value); break;
        case reading::name: taken = take_time_name(text, next.names, value); break;
        case reading::offset: taken = take_zone(text, next.forms, value); break;
        case reading::region:
            // After an offset, the region adds nothing. Without one, its rules would be needed, so only a name is
            // taken.
            if (fields.has(time_field::offset)) return take_region(text);
            [[fallthrough]];
        case reading::named_zone: taken = take_named_zone(text, value); break;
        }
        return taken && fields.set(next.field, value);
    }

    plain_vector<step> steps_;
    std::size_t first_adjacent_ = 0;  ///< While the pattern is parsed: the first step after the last section.
};

}  // namespace rowlens::detail
