#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "support/json.hpp"

namespace rowlens::testing {

enum class input_style : std::uint8_t { regular, shuffled, dirty, mutated };

/// Makes a random table, and records for it.
class table_maker {
public:
    table_maker(unsigned seed, input_style style) : maker_{seed}, style_{style}, spaced_{maker_.below(3) == 0} {}

    std::string struct_type(int depth) {
        std::string text;
        for (const std::string_view name :
             {"a", "id", "Name", "seven77", "fourteen_bytes", "a_rather_long_key_name", "b", "c",
              "a_key_that_is_longer_than_any_pattern_that_the_column_loops_can_hold"}) {
            if (name == "a" || maker_.below(2) == 0) text += fmt::format(",{}:{}", name, type(depth - 1));
        }
        return "struct<" + text.substr(1) + ">";
    }

    std::string records(const rowlens::schema& row, std::size_t count, bool as_list) {
        std::string text = as_list ? "[" : "";
        for (; count != 0; --count) {
            const std::string record = object(row);
            text += style_ == input_style::mutated && maker_.below(12) == 0 ? maker_.mutated(record) : record;
            text += as_list && count != 1 ? ",\n" : "\n";
        }
        return text + (as_list ? "]" : "");
    }

    rowlens::json::options options() {
        rowlens::json::options given{.on_error = static_cast<rowlens::on_error>(maker_.below(3))};
        given.strict = maker_.below(5) == 0;
        given.case_insensitive = maker_.below(5) != 0;
        given.keep_case = maker_.below(3) != 0;
        given.null_for_invalid = maker_.below(6) == 0;
        given.dots_in_keys = maker_.below(12) == 0;
        given.serde = maker_.below(4) == 0 ? rowlens::json::serde::openx : rowlens::json::serde::none;
        return given;
    }

private:
    std::string type(int depth) {
        switch (depth > 0 ? maker_.below(8) : 3) {
        case 0: return struct_type(depth);
        case 1: return "array<" + type(depth - 1) + ">";
        case 2: return fmt::format("map<{},{}>", maker_.any({"string", "string", "int"}), type(depth - 1));
        default:
            return std::string{
                maker_.any({"string", "string", "string", "bigint", "int", "tinyint", "double", "float", "boolean",
                            "binary", "timestamp", "date", "decimal(9,2)", "char(4)", "json"})};
        }
    }

    bool is_dirty() { return style_ == input_style::dirty && maker_.below(150) == 0; }

    std::string joined(char opener, const std::vector<std::string>& parts, char closer) const {
        return fmt::format("{}{}{}", opener, fmt::join(parts, spaced_ ? ", " : ","), closer);
    }

    std::string member(std::string_view key, const std::string& text) const {
        return fmt::format("\"{}\":{}{}", key, spaced_ ? " " : "", text);
    }

    std::string object(const rowlens::schema& of) {
        std::vector<std::string> members;
        if (maker_.below(3) == 0) members.push_back(member("other", maker_.value(1)));
        for (const rowlens::member& field : of.members()) {
            if (maker_.below(6) != 0) members.push_back(member(field.name, value(field.type)));
            if (is_dirty()) {
                members.push_back(
                    member(maker_.any({"a", "A", "ID", "other", "OTHER", "xa", "\\u0061", "\\\"a", "\\ud800"}), "1"));
            }
        }
        for (std::size_t at = 1; at < members.size(); ++at) {
            if (style_ == input_style::shuffled || is_dirty()) std::swap(members[at], members[maker_.below(at + 1)]);
        }
        return joined('{', members, '}');
    }

    std::string container(const rowlens::schema& of) {
        const bool is_map = of.kind() == rowlens::type_kind::map;
        std::vector<std::string> parts;
        for (std::size_t left = maker_.below(maker_.below(20) == 0 ? 12 : 4); left != 0; --left) {
            const std::string item = value(of.members().back().type);
            const bool has_text_keys = of.members().front().type.kind() == rowlens::type_kind::string;
            const std::string_view start = has_text_keys ? maker_.any({"k", "k", "k", "a_long_start_", "K", "É"}) : "";
            parts.push_back(is_map ? member(fmt::format("{}{}", start, is_dirty() ? 1 : left), item) : item);
        }
        return is_map ? joined('{', parts, '}') : joined('[', parts, ']');
    }

    std::string value(const rowlens::schema& of) {
        using enum rowlens::type_kind;
        if (maker_.below(10) == 0) return "null";
        if (is_dirty()) return maker_.below(2) == 0 ? maker_.value(2) : odd_scalar();
        switch (of.kind()) {
        case struct_: return object(of);
        case array:
        case map: return container(of);
        case boolean: return std::string{maker_.any({"true", "false"})};
        case int8: return std::to_string(static_cast<int>(maker_.below(256)) - 128);
        case int32:
        case int64: return number(of.kind() == int32 ? 9 : 18);
        case float32:
        case float64:
            if (maker_.below(8) == 0)
                return std::string{maker_.any({"0", "-0", "0.0", "-0.5", "12", "\"NaN\"", "1e7"})};
            return fmt::format("{}.{}{}", number(9), maker_.below(1000000), maker_.any({"", "", "", "e-3"}));
        case decimal: return fmt::format("{}.{}", number(6), maker_.below(200));
        case date: return fmt::format("\"2024-02-{:02}\"", 1 + maker_.below(29));
        case timestamp:
            return fmt::format("\"20{:02}-12-31{}23:59:{:02}{}\"", maker_.below(100), maker_.any({"T", " "}),
                               maker_.below(60), maker_.any({"", "Z", ".5", ".125Z", ".000001", "+02:00"}));
        case binary: return std::string{maker_.any({"\"\"", "\"AQ==\"", "\"cm93bGVucw==\""})};
        case json: return maker_.value(2);
        default:
            return fmt::format("\"{}{}{}\"", maker_.below(90) == 0 ? maker_.any({"=", "\\\"", "@"}) : "",
                               std::string(maker_.below(maker_.below(30) == 0 ? 300 : 20), 'x'),
                               maker_.any({"", "", "", "", " ", "é", "\\n", "\\\"", ",:"}));
        }
    }

    std::string number(std::size_t most_digits) {
        std::string text = fmt::format("{}{}", maker_.any({"", "", "-"}), 1 + maker_.below(9));
        for (std::size_t left = maker_.below(most_digits); left != 0; --left) text += std::to_string(maker_.below(10));
        return text;
    }

    std::string odd_scalar() {
        return std::string{maker_.any({"007",
                                       "+1",
                                       "-",
                                       "-0",
                                       "1.",
                                       ".5",
                                       "1e999",
                                       "128",
                                       "2147483648",
                                       "9223372036854775808",
                                       "NaN",
                                       "TRUE",
                                       "fals",
                                       "falze",
                                       "nul",
                                       "  1 ",
                                       "\t\"x\"",
                                       "\"x\" ",
                                       "'x'",
                                       "\"\"",
                                       "\"\\ud800\"",
                                       "\"\xFF\"",
                                       "[]",
                                       "{}",
                                       "\"2023-02-29\"",
                                       "\"2024-01-01T24:00:00\"",
                                       "\"2024-01-01T00:00:00.1234567\"",
                                       "1767225600123"})};
    }

    json_maker maker_;
    input_style style_;
    bool spaced_;
};

/// Returns the text of both around the first place where they differ, so that a failure shows little.
inline std::pair<std::string, std::string> around_difference(const std::string& one, const std::string& other) {
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    const auto around = [same](const std::string& all) {
        return fmt::format("{:?}", all.substr(same - std::min<std::size_t>(same, 100), 200));
    };
    return {around(one), around(other)};
}

}  // namespace rowlens::testing
