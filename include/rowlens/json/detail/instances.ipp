#pragma once

#include <cstdint>
#include <string_view>

#include <rowlens/json/detail/binding/binder.ipp>
#include <rowlens/json/detail/binding/converter.ipp>
#include <rowlens/json/detail/binding/source.ipp>
#include <rowlens/json/detail/framing/scanner.hpp>

// The binder, the converter and the source are templates only so that they serve Boost.JSON's values too. Under
// separate compilation a user's file sees just their declarations, and their forms for text are compiled here.
namespace rowlens::json::detail {

template class binder<token_tree>;
template class converter<token_tree>;
template class source<scanner>;
template bool converter<token_tree>::read(token_tree&, token_tree::handle, const node&, std::string_view&);
template std::string_view lowered_key(token_tree&, token_tree::handle);
template void validate_opened(source<scanner>&, token_tree::handle, const node&);

template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, bool&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, std::int8_t&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, std::int16_t&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, std::int32_t&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, std::int64_t&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, float&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, double&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, decimal_value&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, rowlens::detail::bytes&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, date&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, timestamp&);
template bool source<scanner>::read_out_of_line(token_tree::handle, const node&, std::string_view&);

}  // namespace rowlens::json::detail
