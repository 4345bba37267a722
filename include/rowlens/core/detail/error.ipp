#pragma once

#include <string>
#include <utility>

#include <rowlens/core/detail/text/append.hpp>
#include <rowlens/core/error.hpp>

namespace rowlens {

ROWLENS_OUTLINE ROWLENS_DECL error::error(errc code, std::string message, location where, bool resumable)
    : code_{code}, resumable_{resumable}, where_{std::move(where)}, message_{std::move(message)} {
    using detail::append_all;
    what_.reserve(message_.size() + where_.path.size() + where_.value_path.size() + 64);
    if (where_.line != 0) {
        const bool is_known = where_.line != detail::unknown_line;
        append_all(what_, {is_known ? "line " : "byte ",
                           fmt::format_int{is_known ? where_.line : where_.offset}.c_str(), ": "});
        if (!is_known) where_.line = 0;
    }
    if (!where_.path.empty() && where_.path != where_.value_path) append_all(what_, {"column ", where_.path, ": "});
    append_all(what_, {message_});
    if (where_.record != 0) append_all(what_, {" (record ", fmt::format_int{where_.record}.c_str()});
    if (!where_.value_path.empty()) append_all(what_, {where_.record != 0 ? ", at " : " (at ", where_.value_path});
    if (where_.record != 0 || !where_.value_path.empty()) append_all(what_, {")"});
}

}  // namespace rowlens
