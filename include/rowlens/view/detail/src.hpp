#pragma once

// This file is its folder's part of <rowlens/src.hpp>.

#include <rowlens/view/detail/label.ipp>
#include <rowlens/view/detail/path.ipp>
#include <rowlens/view/detail/plan.ipp>
#include <rowlens/view/detail/policy.ipp>
#include <rowlens/view/detail/record_state.ipp>
#include <rowlens/view/detail/special_columns.ipp>
