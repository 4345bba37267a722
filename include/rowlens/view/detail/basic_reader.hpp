#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <rowlens/core/result.hpp>
#include <rowlens/io/byte_stream.hpp>
#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/view/dynamic.hpp>
#include <rowlens/view/policy.hpp>
#include <rowlens/view/typed.hpp>
#include <rowlens/view/untyped.hpp>

namespace rowlens::detail {

template <class Schema, class Engine>
struct row_of : std::type_identity<struct_view<descriptor_t<Schema>, Engine>> {
    static_assert(traits_of<Schema>::kind == type_kind::struct_,
                  "rowlens: a reader's schema must be a struct, or a variant of structs that each have an rl::tag");
};
template <tagged_variant Schema, class Engine>
struct row_of<Schema, Engine> : std::type_identity<union_view<descriptor_t<Schema>, Engine>> {};
template <class Engine>
struct row_of<dynamic, Engine> : std::type_identity<dynamic_view<Engine>> {};
template <class Engine>
struct row_of<untyped, Engine> : std::type_identity<untyped_view<Engine>> {};

/// What the readers of all formats share: iteration, and what happens to bad records.
///
/// `Engine` is a `source` (for `untyped`, a `tree`) that also finds the records. It has:
/// - `restart(input)`, for each kind of input that it takes;
/// - `bool advance(handle& row)`, which moves to the next record and is false at the end. It is called with
///   faults held. For a record that it cannot give, it calls `fail`, moves past the record and returns true;
/// - optionally `start_message(text)`, a quicker `restart` for a text that should hold one record;
/// - optionally `bool take_message(text, handle& row)`, which starts over and gives the open row of a text that is
///   exactly one record, or returns false if it cannot tell that at once. It reports no faults;
/// - `bool exhausted()`, true only if it is sure, without ending the current record's life, that nothing follows.
template <class Schema, class Engine>
class basic_reader {
    static_assert(report_unsupported<Schema>());

    using handle = typename Engine::handle;
    static constexpr bool has_schema = !std::same_as<Schema, untyped>;
    static constexpr bool is_typed = has_schema && !std::same_as<Schema, dynamic>;
    static constexpr bool has_alternatives = tagged_variant<Schema>;

public:
    /// A view of one record. It lasts until the reader moves on: `next`, `++`, `parse`, `reset` or its end.
    using row_type = typename row_of<Schema, Engine>::type;

    /// A single-pass iterator. `++` throws as `next` does.
    class iterator {
    public:
        using value_type = row_type;
        using difference_type = std::ptrdiff_t;
        using iterator_concept = std::input_iterator_tag;

        iterator() = default;
        explicit iterator(basic_reader& rows) : rows_{&rows} { ++*this; }

        ROWLENS_INLINE row_type operator*() const noexcept { return rows_->row(); }
        ROWLENS_INLINE iterator& operator++() {
            if (!rows_->advance()) rows_ = nullptr;
            return *this;
        }
        void operator++(int) { ++*this; }
        friend bool operator==(const iterator& at, std::default_sentinel_t) noexcept { return at.rows_ == nullptr; }

    private:
        basic_reader* rows_ = nullptr;
    };

    /// Moves to the next row, so a second loop goes on where the first stopped.
    [[nodiscard]] iterator begin() { return iterator{*this}; }
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

    /// The next row, or nothing at the end. After it throws a `resumable` error, the next call goes on past that
    /// record; after any other, the input is at its end.
    [[nodiscard]] std::optional<row_type> next() & { return advance() ? std::optional<row_type>{row()} : std::nullopt; }

    /// Reads a row as `next` does, but returns an error as a result. Bad data throws nothing, even internally; only a
    /// stream or a handler can throw.
    [[nodiscard]] result<std::optional<row_type>> try_next() & {
        try {
            const outcome found = try_advance();
            if (found == outcome::fault) return held_error();
            return found == outcome::row ? std::optional<row_type>{row()} : std::nullopt;
        } catch (const error& failure) {
            return failure;
        }
    }

    /// Starts over on `text`, which is never written to and must outlive the reading. The buffers are kept.
    void reset(std::string_view text) { restart(text); }

    /// Starts over on `stream`, which must outlive the reading.
    void reset(byte_stream& stream) { restart(stream); }

    template <temporary_string Text>
    void reset(Text&&) = delete;

    /// The row of a message that holds exactly one record; anything else throws. `text` must outlive the row.
    [[nodiscard]] ROWLENS_INLINE row_type parse(std::string_view text) & {
        if (!load_message(text)) [[unlikely]] {
            throw_held();
        }
        return row();
    }

    /// Reads `text` as `parse` does, but returns an error as a result instead of throwing it.
    [[nodiscard]] result<row_type> try_parse(std::string_view text) & {
        try {
            if (load_message(text)) return row();
            return held_error();
        } catch (const error& failure) {
            return failure;
        }
    }

    // A row would outlive a temporary string, or a temporary reader.
    template <temporary_string Text>
    row_type parse(Text&&) & = delete;
    template <temporary_string Text>
    result<row_type> try_parse(Text&&) & = delete;
    row_type parse(std::string_view) && = delete;
    result<row_type> try_parse(std::string_view) && = delete;
    std::optional<row_type> next() && = delete;
    result<std::optional<row_type>> try_next() && = delete;

    /// Treats the current record as bad after all, as `on_error` says: throws `reason`, gives nothing, or gives a row
    /// of NULLs to use in its place.
    std::optional<row_type> reject(const error& reason) {
        if (policy_.on_error == on_error::fail || !reason.resumable()) throw error{reason};
        const bool as_nulls = policy_.on_error == on_error::null;
        if (!as_nulls) --engine_->counts().rows;
        pass_over(as_nulls);
        if (policy_.on_bad_record) policy_.on_bad_record({reason, engine_->record_text()});
        return as_nulls ? std::optional<row_type>{row()} : std::nullopt;
    }

    /// Sets the text of the `supplied` column `name` for all rows from now on; nothing is NULL.
    void supply(std::string_view name, std::optional<std::string> text)
        requires std::same_as<Schema, dynamic>
    {
        for (const node& column : type_->members()) {
            if (column.supplied && column.declared->name == name) {
                engine_->supplied_text(column) = std::move(text);
                return;
            }
        }
        throw error{errc::usage, fmt::format("the schema has no supplied column `{}`", excerpt{name})};
    }

    /// The line where the current record starts; 0 in a split.
    [[nodiscard]] std::uint64_t line() {
        const std::uint64_t found = engine_->record_line();
        return found == unknown_line ? 0 : found;
    }

    /// The current record's number in the input, from 1; 0 in a split. Bad records are numbered too.
    [[nodiscard]] std::uint64_t record_number() const { return engine_->record_number(); }

    /// The current record's key, where the path to the records ends in `*`. It lasts as long as the row.
    [[nodiscard]] std::optional<std::string_view> record_key() { return engine_->record_key(); }

    /// What was read, skipped and made NULL so far.
    [[nodiscard]] const reader_counts& counts() {
        count_nulls();
        return engine_->counts();
    }

    // Threads and splits use the functions below.
    friend void start_range(basic_reader& rows, input_range& part) {
        using numbering = record_state::numbering;
        rows.restart(part);
        const numbering ahead = part.is_speculative ? numbering::unknown_yet : numbering::known;
        rows.engine_->start_numbering(part.is_split ? numbering::unknown : ahead, part.records_before);
        rows.warns_at_end_ = !part.start.state && !part.is_split && part.stop == no_offset;
    }
    friend bad_record_handler& handler_of(basic_reader& rows) noexcept { return rows.policy_.on_bad_record; }

    /// Turns off the warning at the end of the input, for a caller that gives `no_match_warning` itself, on the counts
    /// of all its inputs.
    friend void leave_match_warning(basic_reader& rows) noexcept { rows.warns_at_end_ = false; }

    /// Frames the next record, and takes no notice of its faults.
    friend void pass_record(basic_reader& rows) {
        rows.engine_->holding_faults([&rows] { return rows.engine_->advance(rows.row_); });
    }

    /// Is done with the current row, and returns the engine so that it can read on in bulk. Returns null if the reading
    /// has stopped, the last record was a bad one, or each row must be checked against the program's own types.
    friend Engine* engine_after_row(basic_reader& rows) {
        rows.count_nulls();
        if constexpr (is_typed) {
            if (needs_check<Schema> && rows.policy_.on_error != on_error::fail) return nullptr;
        }
        return rows.stopped_ || rows.engine_->held() ? nullptr : rows.engine_.get();
    }

protected:
    basic_reader(std::unique_ptr<Engine> engine, reader_policy policy) : basic_reader{std::move(engine)} {
        policy_ = std::move(policy);
        engine_->null_invalid_values(policy_.null_invalid || policy_.on_error == on_error::null);
        if constexpr (has_schema) {
            if (policy_.null_malformed || policy_.on_error != on_error::fail) validate_ = &basic_reader::validate_row;
        }
    }

    /// Makes a reader with the default policy, which needs no code to validate rows.
    explicit basic_reader(std::unique_ptr<Engine> engine) : engine_{std::move(engine)} {
        // Naming the function refuses at compile time a type that views cannot read, whatever the policy.
        if constexpr (is_typed) static_cast<void>(&check_row<Schema, Engine>);
        if constexpr (has_schema) {
            type_ = &engine_->layout().root();
            if (!is_typed && type_->kind != type_kind::struct_) {
                throw error{errc::schema, "a reader's schema must be a struct"};
            }
        }
    }

    [[nodiscard]] Engine& engine() noexcept { return *engine_; }

    template <class Input>
    void restart(Input& input) {
        forget_input();
        warns_at_end_ = true;
        engine_->restart(input);
    }

private:
    /// What an attempt to move to the next row has come to. After a fault, the engine holds it.
    enum class outcome : std::uint8_t { row, end, fault };

    ROWLENS_INLINE void forget_input() {
        // The last input may be gone, so a value made NULL in its last row can no longer be shown.
        engine_->move_on();
        engine_->start_numbering(record_state::numbering::known, 0);
        // Assigning would cost a short message a twentieth of its time.
        std::destroy_at(&engine_->counts());
        std::construct_at(&engine_->counts());
        stopped_ = false;
    }

    [[nodiscard]] ROWLENS_INLINE place<Engine> row_place() const noexcept {
        return {engine_.get(), type_, row_, engine_->generation()};
    }

    [[nodiscard]] ROWLENS_INLINE row_type row() const noexcept {
        if constexpr (has_alternatives) {
            return row_type{row_place(), alternative_};
        } else {
            return row_type{row_place()};
        }
    }

    ROWLENS_INLINE bool advance() {
        const outcome found = try_advance();
        if (found == outcome::fault) [[unlikely]] {
            throw_held();
        }
        return found == outcome::row;
    }

    ROWLENS_INLINE outcome try_advance() {
        for (;;) {
            count_nulls();
            engine_->move_on();
            nulls_counted_ = false;
            if (stopped_) return outcome::end;
            stopped_ = true;  // An exception from the input leaves the reader stopped.
            if (!engine_->holding_faults([this] { return load(); })) return reach_end();
            stopped_ = false;
            if (engine_->held()) [[unlikely]] {
                const on_error action = recover();
                if (action == on_error::fail) return outcome::fault;
                if (action == on_error::skip) continue;
            }
            ++engine_->counts().rows;
            return outcome::row;
        }
    }

    ROWLENS_COLD outcome reach_end() {
        if (!warns_at_end_ || !policy_.on_warning) return outcome::end;
        if (const std::string text = no_match_warning(engine_->counts()); !text.empty()) policy_.on_warning(text);
        return outcome::end;
    }

    /// Moves to the only row of a message. Returns false after a fault, which the engine then holds.
    bool load_message(std::string_view text) {
        forget_input();
        warns_at_end_ = false;
        if constexpr (requires { engine_->take_message(text, row_); }) {
            if (validate_ == nullptr && engine_->take_message(text, row_)) [[likely]] {
                engine_->start_numbering(record_state::numbering::known, 1);
                engine_->counts().rows = 1;
                nulls_counted_ = false;
                stopped_ = true;
                return true;
            }
        }
        return frame_message(text);
    }

    /// The general way of `load_message`.
    ROWLENS_OUTLINE bool frame_message(std::string_view text) {
        if constexpr (requires { engine_->start_message(text); }) {
            engine_->start_message(text);
        } else {
            engine_->restart(text);
        }
        const outcome found = try_advance();
        if (found == outcome::row && engine_->exhausted()) [[likely]] {
            return true;
        }
        return check_record_count(found, text);
    }

    ROWLENS_OUTLINE error held_error() { return engine_->to_error(engine_->held()); }
    [[noreturn]] ROWLENS_COLD void throw_held() { throw held_error(); }

    ROWLENS_INLINE bool load() {
        if (!engine_->advance(row_)) return false;
        if constexpr (has_schema) {
            if (engine_->held()) return true;
            if constexpr (has_alternatives) {
                row_ = engine_->open_union(row_, *type_, alternative_);
            } else {
                row_ = engine_->open_struct(row_, *type_);
            }
            if (validate_ != nullptr) (this->*validate_)();
        }
        return true;
    }

    ROWLENS_OUTLINE void validate_row() {
        if constexpr (is_typed) {
            validate_opened_as<descriptor_t<Schema>>(*engine_, row_, *type_, alternative_);
            const bool checks = policy_.on_error != on_error::fail && !engine_->held();
            if (checks && !check_row<Schema>(row_place(), alternative_)) engine_->hold_nulled();
        } else {
            validate_opened(*engine_, row_, *type_);
        }
        if (!engine_->held()) count_nulls();
    }

    /// Deals with the held fault, and returns what becomes of its record.
    ROWLENS_COLD on_error recover() {
        const fault& found = engine_->held();
        const bool is_malformed =
            found.code == errc::syntax || found.code == errc::duplicate_key || found.code == errc::encoding;
        on_error action = policy_.null_malformed && is_malformed ? on_error::null : policy_.on_error;
        // Under `null`, an invalid value is held only if the reader's own struct cannot take NULL in its place.
        if (is_typed && action == on_error::null && found.code == errc::invalid_value) action = on_error::skip;
        if (!found.site.resumable || action == on_error::fail) {
            stopped_ = !found.site.resumable;
            nulls_counted_ = true;
            return on_error::fail;
        }
        pass_over(action == on_error::null);
        notify(found);
        return action;
    }

    void pass_over(bool as_nulls) {
        reader_counts& counts = engine_->counts();
        if (nulls_counted_ && engine_->nulled()) --counts.rows_with_nulled;
        engine_->nulled().code = {};
        nulls_counted_ = true;
        ++(as_nulls ? counts.null_rows : counts.skipped);
        counts.bytes_passed_over += engine_->record_text().size();
        row_ = {};
    }

    /// Counts the current record, once, if a value of it was made NULL.
    ROWLENS_INLINE void count_nulls() {
        if (engine_->nulled() && !nulls_counted_) [[unlikely]] {
            nulls_counted_ = true;
            ++engine_->counts().rows_with_nulled;
            notify(engine_->nulled());
        }
    }

    ROWLENS_COLD void notify(const fault& found) {
        if (policy_.on_bad_record) policy_.on_bad_record({engine_->to_error(found), engine_->record_text()});
    }

    /// Finishes `load_message` where the message may not hold exactly one record. Looking for a second record ends the
    /// life of the first, so that one is then read again, with no call to the handler.
    ROWLENS_COLD bool check_record_count(outcome found, std::string_view text) {
        if (found == outcome::fault) return false;
        engine_->move_on();
        const bool is_wrong = engine_->holding_faults([&] {
            if (found == outcome::end) {
                engine_->fail(errc::record_count, {.line = 1}, "the message gives no row");
                return true;
            }
            if (handle other{}; !engine_->advance(other)) return false;
            engine_->fail(errc::record_count, {.offset = engine_->record_offset()},
                          "the message holds more than one record");
            return true;
        });
        if (is_wrong) {
            stopped_ = true;
            return false;
        }
        bad_record_handler handler = std::exchange(policy_.on_bad_record, nullptr);
        forget_input();
        engine_->restart(text);
        const bool has_row = try_advance() == outcome::row;
        policy_.on_bad_record = std::move(handler);
        return has_row;
    }

    std::unique_ptr<Engine> engine_;  // Views point at it, so it stays put when the reader is moved.
    reader_policy policy_;
    const node* type_ = nullptr;
    handle row_{};
    std::size_t alternative_ = 0;                 // The one that the row holds, if the schema is a variant.
    void (basic_reader::*validate_)() = nullptr;  // This is null if the policy lets rows be given unvalidated.
    bool stopped_ = true;
    bool nulls_counted_ = true;
    bool warns_at_end_ = false;  // The reader sees a whole input, so its counts tell whether any column matched.
};

}  // namespace rowlens::detail
