#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <rowlens/json/detail/framing/record_loader.hpp>

namespace rowlens::json::detail {

/// An input up to this size gets an index of its own size, and as a message it is indexed from a padded copy.
inline constexpr std::size_t short_input = 2048;

ROWLENS_DECL record_loader::record_loader(rowlens::detail::record_state& state, const options& given)
    : tree_{state},
      input_{tree_, given},
      parser_{given.strict, given.limits.max_depth},
      build_{chosen_builder()},
      rules_{given.limits.max_depth, given.strict},
      replaces_invalid_text_{given.invalid_text == invalid_text::replace} {
    rowlens::detail::require_in_range(given.limits);
}

ROWLENS_DECL void record_loader::restart() noexcept {
    const std::size_t size = input_.from(input_.begin).size();
    const bool is_short = input_.is_complete() && size <= short_input;
    rules_.reserved_tokens = is_short ? std::max(size, smallest_batch) : index_rules{}.reserved_tokens;
    batch_begin_ = input_.begin;
    is_first_batch_ = true;
    message_is_cut_short_ = false;
    unclosed_at_error_.clear();
    too_deep_.clear();
}

/// Copies the whole input between margins of blanks, if it starts an object and is no longer than `longest`.
ROWLENS_DECL bool record_loader::pad_message(std::size_t longest) {
    const std::string_view text = input_.from(0);
    if (text.size() > std::min(longest, input_.max_bytes()) || !text.starts_with('{')) return false;
    char* const copy = padded_message_.room(std::max(text.size(), smallest_batch) + 2 * index::margin) + index::margin;
    std::memset(copy - index::margin, ' ', index::margin);
    std::memset(copy + text.size(), ' ', index::margin);
    rules_.padded_copy = copy;
    std::memcpy(copy, text.data(), text.size());
    return true;
}

ROWLENS_DECL void record_loader::index_message() {
    if (!pad_message(short_input)) return;
    const std::string_view text = input_.from(0);
    index_text(text, text.size(), nullptr);
    message_is_cut_short_ = tree_.indexed().limit == 1 && tree_.indexed().is_sound_so_far;
}

[[gnu::flatten]] ROWLENS_DECL bool record_loader::take_message(handle& row) {
    std::string_view text = input_.from(0);
    while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
    // A longer message suits the vector index, and one that is cut short should not be read twice.
    constexpr std::size_t longest = 512;
    if (message_indexer_ == nullptr || !text.ends_with('}') || !pad_message(longest)) return false;
    index& batch = tree_.start_batch(text.data(), 0, nullptr);
    batch.text = text;
    if (!message_indexer_(batch, rules_, tree_, *message_row_)) return false;
    input_.end = text.size();
    row = row_ = 1;
    return true;
}

ROWLENS_DECL bool record_loader::load(handle& row, bool resumable) {
    if (message_is_cut_short_ && input_.begin == 0) {
        report(verdict::cut_short, 0, input_.from(0), "input", resumable);
        return false;
    }
    if ((!unclosed_at_error_.empty() || !too_deep_.empty()) && report_known_fault(resumable)) return false;
    const index& batch = tree_.indexed();
    for (std::size_t least = 1; !find_in_batch();) {
        if (input_.from(input_.begin).size() < least && !input_.more()) break;
        index_batch(least);
        if (batch.faulted || batch.text.size() > input_.max_bytes()) break;
        const std::size_t available = input_.from(input_.begin).size();
        least = batch.text.size() < available ? std::min(2 * batch.text.size(), available) : batch.text.size() + 1;
    }
    if (find_in_batch()) {
        if (take(next_, row)) return true;
        input_.fail_too_large(resumable);
        return false;
    }
    if (!parse_value(input_.begin, resumable)) return false;
    input_.end = input_.begin + parser_.position();
    check_encoding();
    rules_.padded_copy = nullptr;
    index_text(parser_.rewritten(), parser_.rewritten().size(), parser_.origins());
    row = row_ = 1;
    tree_.drop_batch();
    return true;
}

ROWLENS_DECL std::uint64_t record_loader::accepted_end(std::size_t size) {
    if (!find_in_batch()) index_batch(size);
    return find_in_batch() && end_of(next_) <= input_.begin + size ? end_of(next_) : 0;
}

/// Returns whether the batch's next record, after any comma, starts at the cursor.
ROWLENS_DECL bool record_loader::find_in_batch() noexcept {
    const index& batch = tree_.indexed();
    const handle opener = next_ < batch.limit && batch.tokens[next_] == token::comma ? next_ + 1 : next_;
    if (opener >= batch.limit || offset_of(opener) != input_.begin) return false;
    next_ = opener;
    return true;
}

/// Indexes at least `least` bytes from the cursor on.
ROWLENS_OUTLINE ROWLENS_DECL void record_loader::index_batch(std::size_t least) {
    const std::string_view rest = input_.from(input_.begin).substr(0, std::max(input_.max_bytes() + 1, largest_batch));
    const std::uint64_t used = is_first_batch_ ? largest_batch : input_.begin - batch_begin_;
    is_first_batch_ = false;
    const std::size_t size = std::max(least, std::clamp<std::size_t>(2 * used, smallest_batch, largest_batch));
    rules_.padded_copy = nullptr;
    index_text(rest.substr(0, size + std::max<std::size_t>(size, 2 * used)), size, nullptr);
}

ROWLENS_DECL void record_loader::index_text(std::string_view text, std::size_t wanted_size, const origin* origins) {
    index& batch = tree_.start_batch(input_.from(input_.begin).data(), input_.begin, origins);
    batch.text = text;
    batch_begin_ = input_.begin;
    rules_.wanted_size = wanted_size;
    next_ = 1;
    build_(batch, rules_);
}

ROWLENS_DECL bool record_loader::parse_value(std::uint64_t offset, bool resumable) {
    return parse(offset, &lenient_parser::value, resumable);
}

ROWLENS_DECL bool record_loader::parse_key(std::uint64_t offset) { return parse(offset, &lenient_parser::key, false); }

ROWLENS_OUTLINE ROWLENS_DECL bool record_loader::parse(std::uint64_t offset, parser_step step, bool resumable) {
    for (;;) {
        const std::string_view text = input_.from(offset).substr(0, input_.max_bytes());
        const verdict found = (parser_.*step)(text);
        if (found == verdict::sound) return true;
        if (found == verdict::cut_short && input_.from(offset).size() > input_.max_bytes()) {
            input_.fail_too_large(resumable);
            return false;
        }
        if (found == verdict::cut_short && input_.more()) continue;
        report(found, offset, text, "input", resumable);
        remember_fault(found, offset, resumable);
        return false;
    }
}

ROWLENS_DECL bool record_loader::parse_in_line(std::uint64_t offset, std::string_view text) {
    const verdict found = parser_.value(text);
    if (found != verdict::sound) report(found, offset, text, "line", true);
    return found == verdict::sound;
}

ROWLENS_DECL void record_loader::check_encoding() {
    if (parser_.replaced() == 0) return;
    const std::uint64_t first = input_.begin + parser_.first_replaced();
    if (!replaces_invalid_text_) return fail_encoding(first, true);
    reader_counts& counts = tree_.state().counts();
    if (counts.invalid_utf8 == 0 && !input_.in_split()) {
        counts.first_invalid_utf8_line = input_.record_line() + input_.lines_before(first);
    }
    counts.invalid_utf8 += parser_.replaced();
}

ROWLENS_COLD ROWLENS_DECL void record_loader::report(verdict found, std::uint64_t offset, std::string_view text,
                                                     std::string_view what_ends, bool resumable) {
    const std::uint64_t at = offset + parser_.position();
    if (found == verdict::malformed && parser_.expected() == lenient_parser::valid_utf8) {
        fail_encoding(at, resumable);
    } else if (found == verdict::malformed) {
        input_.fail_syntax(at, parser_.expected(), resumable);
    } else if (found == verdict::too_deep) {
        fail_too_deep(at, resumable);
    } else {
        // Reading more may have moved the text.
        const rowlens::detail::excerpt start{input_.from(offset).substr(0, text.size())};
        tree_.state().fail(errc::syntax, {.offset = offset + text.size(), .resumable = resumable},
                           "malformed JSON: the {} ends inside the record `{}`", what_ends, start);
    }
}

ROWLENS_COLD ROWLENS_DECL void record_loader::remember_fault(verdict found, std::uint64_t offset, bool resumable) {
    if (found == verdict::too_deep) {
        if (!resumable) return;
        parser_.find_too_deep(offset, too_deep_);
        std::reverse(too_deep_.begin(), too_deep_.end());
        return;
    }
    const auto unclosed = parser_.unclosed();
    if (unclosed.size() < 2 || !unclosed_at_error_.empty()) return;
    for (std::size_t at = unclosed.size() - 1; at != 0; --at) unclosed_at_error_.push_back(offset + unclosed[at]);
    error_offset_ = tree_.state().held().site.offset;
}

/// Reports the fault that is remembered for the record at the cursor. Returns false if there is none.
ROWLENS_COLD ROWLENS_DECL bool record_loader::report_known_fault(bool resumable) {
    const std::uint64_t begin = input_.begin;
    while (!unclosed_at_error_.empty() && unclosed_at_error_.back() < begin) unclosed_at_error_.pop_back();
    if (!unclosed_at_error_.empty() && unclosed_at_error_.back() == begin) {
        tree_.state().fail(errc::syntax, {.offset = error_offset_, .resumable = resumable},
                           "malformed JSON: the record is still open at the fault at byte {}", error_offset_);
        return true;
    }
    while (!too_deep_.empty() && too_deep_.back().opener < begin) too_deep_.pop_back();
    if (too_deep_.empty() || too_deep_.back().opener != begin) return false;
    fail_too_deep(too_deep_.back().fault, resumable);
    return true;
}

ROWLENS_COLD ROWLENS_DECL void record_loader::fail_too_deep(std::uint64_t offset, bool resumable) {
    tree_.state().fail(errc::too_deep, {.offset = offset, .resumable = resumable},
                       "the record is nested deeper than the limit of {}", rules_.max_depth);
}

ROWLENS_COLD ROWLENS_DECL void record_loader::fail_encoding(std::uint64_t offset, bool resumable) {
    tree_.state().fail(errc::encoding, {.offset = offset, .resumable = resumable},
                       "malformed JSON: the byte {} is not valid UTF-8; name the input's encoding with the option "
                       "encoding{}",
                       rowlens::detail::excerpt{input_.from(offset).substr(0, 1)},
                       input_.is_strict() ? "" : ", or let the option invalid_text replace such bytes");
}

}  // namespace rowlens::json::detail
