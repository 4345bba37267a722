#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <rowlens/json/detail/framing/array_judge.hpp>
#include <rowlens/json/detail/framing/broken_record.hpp>
#include <rowlens/json/detail/framing/scanner.hpp>

namespace rowlens::json::detail {

ROWLENS_DECL scanner::scanner(rowlens::detail::record_state& state, const schema* row, const options& given)
    : scanner{state, row, given, without_path{}} {
    if (!given.records.empty()) lists_.set_path(given.records);
}

ROWLENS_DECL scanner::scanner(rowlens::detail::record_state& state, const schema* row)
    : scanner{state, row, options{}, without_path{}} {}

ROWLENS_DECL scanner::scanner(rowlens::detail::record_state& state, const schema* row, const options& given,
                              without_path)
    : loader_{state, given},
      lines_{loader_, given.ignore_malformed},
      lists_{loader_, given, row != nullptr},
      row_{row},
      framing_{row == nullptr ? framing::list : given.framing},
      header_lines_{given.skip_lines},
      by_lines_{given.by_lines || ignores_malformed(given)} {}

// NOLINTNEXTLINE(modernize-use-equals-default): g++ warns of a defaulted destructor that is not inlined.
ROWLENS_OUTLINE ROWLENS_DECL scanner::~scanner() {}

ROWLENS_DECL void scanner::restart(std::string_view text) {
    input().restart(text);
    start();
}

ROWLENS_DECL void scanner::restart(byte_stream& stream) {
    input().restart(stream);
    start();
}

ROWLENS_DECL void scanner::restart(rowlens::detail::input_range& range) {
    const auto* const state = static_cast<const boundary_state*>(range.start.state.get());
    input().restart(range, state == nullptr || state->known().starts_line);
    start();
    at_boundary_ = &scanner::offer_boundary;
    if (state == nullptr) return;
    at_head_ = false;
    lists_.resume(state->known().lists);
    arrays_ = state->known().arrays;
    // Every split has the state of the input's first record, so a later one adds that a record has been given.
    if (input().in_split() && input().begin > state->offset()) arrays_.gave_record = true;
}

ROWLENS_DECL void scanner::start_message(std::string_view text) {
    restart(text);
    if (by_lines_ || header_lines_ != 0 || lists_.has_path()) return;
    loader_.index_message();
    in_run_ = arrays_.gave_record = tree().indexed().limit > 1;
    at_head_ = !in_run_;
}

ROWLENS_DECL bool scanner::take_message(std::string_view text, handle& row) {
    if (took_message_) [[likely]] {
        input().restart(text);
    } else {
        if (by_lines_ || header_lines_ != 0 || lists_.has_path()) return false;
        restart(text);
        at_head_ = false;
    }
    took_message_ = loader_.take_message(row);
    return took_message_;
}

ROWLENS_DECL void scanner::start() noexcept {
    loader_.restart();
    lines_.restart();
    lists_.restart();
    in_run_ = in_run_of_split_ = in_list_ = is_broken_ = took_message_ = false;
    at_head_ = true;
    arrays_ = {};
    if (shortcut_) shortcut_->restart();
}

ROWLENS_OUTLINE ROWLENS_DECL bool scanner::step(handle& row) {
    in_run_ = in_run_of_split_ = false;
    last_size_ = input().end - input().begin;
    if (is_broken_) pass_broken_record();
    input().line = 0;
    if (at_head_) input().pass_head(header_lines_);
    at_head_ = false;
    found last = found::nothing;
    while (last == found::nothing) {
        last = by_lines_ ? step_by_lines(row) : lists_.is_open() ? step_in_list(row) : step_at_top(row);
    }
    in_list_ = lists_.in_list();
    return last == found::record;
}

ROWLENS_DECL found scanner::step_by_lines(handle& row) {
    if (!lines_.in_line()) {
        input().begin = input().end;
        if (range_ends_at(input().begin) || input().peek(input().end) == input_cursor::no_byte) return found::end;
        if (!lines_.enter_line()) {
            is_broken_ = true;
            return found::record;
        }
    }
    return lines_.next_in_line(row) ? found::record : found::nothing;
}

ROWLENS_DECL found scanner::step_in_list(handle& row) {
    const int c = lists_.next_child();
    if (c != ']' && input().in_split()) input().refuse_split("its records are in a list");
    if (c == 0) return found::record;
    if (c == '{' && lists_.in_list() && range_ends_at(input().begin)) return found::end;
    bool loaded = false;
    const found last = lists_.take_child(c, row, loaded);
    in_run_ = loaded && lists_.in_list();
    return last;
}

ROWLENS_DECL found scanner::step_at_top(handle& row) {
    const int c = input().pass_spaces();
    if (c == input_cursor::no_byte || range_ends_at(input().begin - input().indentation())) return found::end;
    if (!is_opener(c)) {
        input().fail_syntax(input().begin, "a record", true);
        return mark_broken();
    }
    if (lists_.has_path()) return start_path(c, row);
    if (c == '[') {
        const std::optional<framing> as = framing_ == framing::automatic ? judge_array() : framing_;
        if (!as) return found::record;
        if (*as == framing::list) {
            lists_.enter_list();
            return found::nothing;
        }
    }
    arrays_.gave_record = true;
    if (!loader_.load(row, true)) return mark_broken();
    in_run_of_split_ = input().in_split();
    in_run_ = !in_run_of_split_;
    if (input().in_split() && input().spans_lines(input().end)) input().refuse_split("a record spans lines");
    return found::record;
}

ROWLENS_DECL found scanner::start_path(int c, handle& row) {
    if (input().in_split()) input().refuse_split("its records are in a list");
    lists_.mark_line();
    std::uint64_t after = input().begin + 1;
    if (const int first = c == '[' ? input().look_past_spaces(after) : '{'; is_opener(first) || first == ']') {
        lists_.enter_path(c);
        return found::nothing;
    }
    // This may well be a line of prose such as `[INFO] started`, after which reading can go on.
    if (!loader_.load(row, true)) return mark_broken();
    return lists_.fail_path("is an array of scalars, so it has no list", true);
}

/// Returns whether the array at the cursor is a list or a row, or nothing after a fault.
ROWLENS_DECL std::optional<framing> scanner::judge_array() {
    input_cursor& in = input();
    std::uint64_t at = in.begin + 1;
    int c = in.look_past_spaces(at);
    if (c == ']') return arrays_.gave_record && !arrays_.gave_list ? framing::rows : framing::list;

    // Moves past `null` or a hole if that is the whole element.
    const auto pass_null = [&] {
        if (c == ',') return !in.is_strict();
        std::uint64_t after = at;
        for (const char letter : {'n', 'u', 'l', 'l'}) {
            if ((in.peek(after++) | 0x20) != letter) return false;
        }
        const int next = in.look_past_spaces(after);
        if (next != ']' && !in.is_separator(next)) return false;
        at = after;
        return true;
    };

    array_judge judge{*row_};
    std::optional<framing> as;
    while (!as && c != ']') {
        const bool is_object = c == '{';
        as = judge.take(is_object                                        ? value_kind::object
                        : c == '['                                       ? value_kind::array
                        : at - in.begin <= in.max_bytes() && pass_null() ? value_kind::null
                                                                         : value_kind::string);
        if (!as && is_object && arrays_.chosen != framing::automatic) as = arrays_.chosen;
        if (as) break;
        if (is_object && !loader_.parse_value(at, false)) return std::nullopt;
        if (is_object) at += loader_.parser().position();
        c = in.look_past_spaces(at);
        if (c == ']') break;
        if (!in.is_separator(c)) {
            in.fail_syntax(at, "`,` or `]`", false);
            return std::nullopt;
        }
        c = in.look_past_spaces(++at);
    }
    if (!as) as = judge.at_end(in.spans_lines(at));
    if (as == framing::automatic) {
        array_judge::fail_ambiguous(tree().state(), in.begin);
        return std::nullopt;
    }
    if (judge.is_ambiguous() && judge.has_seen_object()) arrays_.chosen = *as;
    arrays_.gave_list = arrays_.gave_list || as == framing::list;
    return as;
}

/// Returns whether the range that is being read ends before the record at the cursor.
ROWLENS_DECL bool scanner::range_ends_at(std::uint64_t boundary) {
    return boundary >= input().stop() && (this->*at_boundary_)(boundary);
}

/// Asks the range whether it ends at a boundary that is at or past its stop.
ROWLENS_DECL bool scanner::offer_boundary(std::uint64_t boundary) {
    // The next split starts where it starts, so a split must end here whatever it knows of the records ahead.
    if (loader_.has_fault_ahead() && !input().in_split()) return false;
    boundary_state::facts known{by_lines_, input().starts_line(boundary), arrays_, lists_.position_at_record()};
    return input().range_ends_at({boundary, std::make_shared<boundary_state>(std::move(known), boundary, last_size_)});
}

/// The record is passed over only later, so that a run that stops at the fault stops at once.
ROWLENS_DECL found scanner::mark_broken() noexcept {
    is_broken_ = true;
    tree().drop_batch();
    return found::record;
}

ROWLENS_OUTLINE ROWLENS_DECL void scanner::pass_broken_record() {
    input_cursor& in = input();
    is_broken_ = false;
    in.end = in.begin;
    if (by_lines_) return in.pass_line(true);
    broken_record extent{in.indentation()};
    bool line_has_ended = false;
    bool goes_on = true;
    for (std::uint64_t at = in.begin; goes_on && in.peek(at) != input_cursor::no_byte; in.release_if_too_large()) {
        for (const char c : in.from(at)) {
            ++at;
            const broken_record::verdict is = extent.take(c);
            if (is == broken_record::verdict::inside || is == broken_record::verdict::last) {
                // The next split could start inside the record, and would take its inner objects for records.
                if (line_has_ended && in.in_split()) in.refuse_split("a bad record spans lines");
                line_has_ended = line_has_ended || c == '\n' || c == '\r';
                in.end = at;
            }
            goes_on = is == broken_record::verdict::inside ||
                      (is == broken_record::verdict::unsure && at - in.end <= in.max_bytes());
            if (!goes_on) break;
        }
    }
}

ROWLENS_DECL std::string_view scanner::record_text() {
    if (is_broken_) pass_broken_record();
    std::string_view text = input().from(input().begin).substr(0, input().end - input().begin);
    while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
    return text;
}

ROWLENS_DECL bool scanner::record_shares_line() const noexcept {
    const input_cursor& in = loader_.input();
    const std::string_view text = in.from(in.begin);
    return in.line == 0 && !text.empty() && is_opener(text.front()) && !in.starts_line(in.begin);
}

}  // namespace rowlens::json::detail
