#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/core/field_path.hpp>
#include <rowlens/json/detail/framing/list_framer.hpp>
#include <rowlens/json/detail/text/unescape.hpp>

namespace rowlens::json::detail {

ROWLENS_DECL list_framer::list_framer(record_loader& loader, const options& given, bool has_schema)
    : loader_{loader}, input_{loader.input()}, framing_{has_schema ? given.framing : framing::list} {}

ROWLENS_COLD ROWLENS_DECL void list_framer::set_path(std::string_view records) {
    path_ = field_path{records};
    for (const field_path::step& step : path_.steps()) {
        if (step.kind == field_path::step_kind::position) {
            throw error{errc::usage, "the option records takes no positions: it searches every element of an array"};
        }
        is_keyed_ = step.kind == field_path::step_kind::every_member;
        if (!is_keyed_) ++name_count_;
    }
}

ROWLENS_COLD ROWLENS_DECL list_framer::position list_framer::position_at_record() const {
    if (!is_open()) return {};
    position at = at_;
    at.open.back().at_start = true;  // The separator before the record has been read.
    return at;
}

ROWLENS_DECL void list_framer::enter_list() {
    at_.line = 0;
    enter(role::record_list, 0);
}

ROWLENS_DECL void list_framer::enter_path(int c) {
    at_.has_records = false;
    input_.pinned = input_.begin;  // If the path leads nowhere, the value is a bad record, whose text is shown.
    enter(c == '[' ? role::path_array : name_count_ == 0 ? role::record_object : role::path_object, 0);
}

ROWLENS_OUTLINE ROWLENS_DECL found list_framer::enter(role is, std::size_t names_matched) {
    if (is == role::record_list || is == role::record_object) mark_records();
    at_.open.push_back({is, names_matched});
    ++input_.end;
    loader_.tree().drop_batch();
    return found::nothing;
}

ROWLENS_DECL void list_framer::mark_records() noexcept {
    at_.has_records = true;
    input_.pinned = rowlens::detail::no_offset;
}

ROWLENS_DECL found list_framer::leave() {
    at_.open.pop_back();
    ++input_.end;
    loader_.tree().drop_batch();
    if (is_open() || at_.has_records) return found::nothing;
    input_.begin = input_.kept_from();
    loader_.tree().state().counts().bytes_passed_over += input_.begin - input_.pinned;
    input_.pinned = rowlens::detail::no_offset;
    return fail_path(is_keyed_ ? "has no object" : "has no array", true);
}

ROWLENS_DECL int list_framer::next_child() {
    container& inner = at_.open.back();
    const bool is_array = inner.is == role::record_list || inner.is == role::path_array;
    const char closer = is_array ? ']' : '}';
    int c = input_.pass_spaces();
    // An empty array on the way is a batch that happens to have no records, and not a sign of a wrong path.
    if (inner.at_start && inner.is == role::path_array && c == closer) mark_records();
    bool lacks_child = false;
    if (!inner.at_start && c != closer) {
        if (!input_.is_separator(c)) {
            input_.fail_syntax(input_.begin, is_array ? "`,` or `]`" : "`,` or `}`", false);
            return 0;
        }
        ++input_.end;
        c = input_.pass_spaces();
        lacks_child = c == closer && input_.is_strict();
    }
    inner.at_start = false;
    if (!lacks_child && c != input_cursor::no_byte && c != 0) return c;
    input_.fail_syntax(input_.begin, is_array ? "a record" : "a key", false);
    return 0;
}

ROWLENS_DECL found list_framer::take_child(int c, record_loader::handle& row, bool& loaded) {
    const container inner = at_.open.back();
    if (inner.is == role::record_object || inner.is == role::path_object) {
        return c == '}' ? leave() : take_member(row, loaded);
    }
    if (c == ']') return leave();
    if (inner.is == role::record_list) return take_record(c, row, loaded);
    if (c == ',' && !input_.is_strict()) return found::nothing;
    return search_value(c, inner.names_matched, row, loaded);
}

/// Loads the value at the cursor as a record.
ROWLENS_OUTLINE ROWLENS_DECL found list_framer::take_record(int c, record_loader::handle& row, bool& loaded) {
    if (is_opener(c)) {
        loaded = loader_.load(row, false);
        return found::record;
    }
    // If the value is sound, or is a hole, reading can go on after it.
    const bool is_hole = c == ',' && in_list() && !input_.is_strict();
    if (!is_hole && skip_value() == found::record) return found::record;
    const bool was_guessed = framing_ == framing::automatic && !has_path();
    input_.fail_syntax(input_.begin, "a record", true,
                       was_guessed ? "; if the array is one row and not a list, say so with the option framing" : "");
    return found::record;
}

ROWLENS_DECL found list_framer::take_member(record_loader::handle& row, bool& loaded) {
    if (!loader_.parse_key(input_.begin)) return found::record;
    container& object = at_.open.back();
    const bool is_record = object.is == role::record_object;
    if (is_record) loader_.check_encoding();
    input_.end = input_.begin + loader_.parser().position();

    // The parser has rewritten the key as `"key":`.
    const std::string_view rewritten = loader_.parser().rewritten();
    const std::string_view inside = rewritten.substr(1, rewritten.size() - 3);
    std::string& key = is_record ? at_.key : last_key_;
    std::uint64_t uncounted = 0;
    key.resize(inside.size());
    const char* const key_end =
        unescape(key.data(), inside, is_record ? loader_.tree().state().counts().lone_surrogates : uncounted);
    key.resize(static_cast<std::size_t>(key_end - key.data()));

    const int c = input_.pass_spaces();
    if (is_record) {
        std::uint64_t after = input_.begin + 1;
        const int first = c == '[' && framing_ == framing::automatic ? input_.look_past_spaces(after) : 0;
        const bool is_list = c == '[' && (framing_ == framing::list || first == '{' || first == ']');
        if (is_list && !loader_.tree().state().held()) return enter(role::record_list, name_count_);
        return take_record(c, row, loaded);
    }
    if (key != path_.steps()[object.names_matched].name) return skip_value();
    if (is_opener(c) && object.has_match) return fail_path(c == '[' ? "has two arrays" : "has two objects", false);
    object.has_match = object.has_match || is_opener(c);
    return search_value(c, object.names_matched + 1, row, loaded);
}

/// Looks for records in the value at the cursor, to which so many names of the path lead.
ROWLENS_DECL found list_framer::search_value(int c, std::size_t names_matched, record_loader::handle& row,
                                             bool& loaded) {
    const bool has_arrived = names_matched == name_count_;
    if (is_opener(c) && at_.open.size() >= rowlens::detail::greatest_max_depth) {
        return fail_path("is nested too deeply", false);
    }
    if (c == '[') return enter(has_arrived && !is_keyed_ ? role::record_list : role::path_array, names_matched);
    if (c == '{' && !has_arrived) return enter(role::path_object, names_matched);
    if (c == '{' && is_keyed_) return enter(role::record_object, names_matched);
    if (!has_arrived || !has_passed_array()) return skip_value();
    // The path has gone through an array, each element of which may hold one record, or null for none.
    mark_records();
    if (c == '{') return take_record(c, row, loaded);
    if (skip_value() == found::record) return found::record;
    if (loader_.parser().rewritten() == "null") return found::nothing;
    input_.fail_syntax(input_.begin, "a record", true);
    return found::record;
}

ROWLENS_DECL bool list_framer::has_passed_array() const noexcept {
    for (const container& each : at_.open) {
        if (each.is == role::path_array) return true;
    }
    return false;
}

ROWLENS_OUTLINE ROWLENS_DECL found list_framer::skip_value() {
    if (!loader_.parse_value(input_.begin, false)) return found::record;
    input_.end = input_.begin + loader_.parser().position();
    return found::nothing;
}

ROWLENS_COLD ROWLENS_DECL found list_framer::fail_path(std::string_view problem, bool resumable) {
    loader_.tree().state().fail(errc::record_count, {.offset = input_.begin, .line = at_.line, .resumable = resumable},
                                "the top-level value {} at `{}`", problem,
                                rowlens::detail::excerpt{path_.text(), path_.text().size()});
    return found::record;
}

}  // namespace rowlens::json::detail
