#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/error.hpp>

namespace rowlens::detail {

/// What the scanners have a kernel for, the fastest first.
enum class instruction_set : std::uint8_t { avx512, avx2, neon, portable };

inline constexpr std::array<std::string_view, 4> instruction_set_names{"avx512", "avx2", "neon", "portable"};

inline bool can_run(instruction_set set) noexcept {
#if defined(__x86_64__)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    if (set == instruction_set::avx2) return avx2;
    if (set == instruction_set::avx512) {
        return avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
               __builtin_cpu_supports("vpclmulqdq");
    }
#elif defined(__aarch64__)
    if (set == instruction_set::neon) return true;
#endif
    return set == instruction_set::portable;
}

/// The one named `forced`, or the fastest if that is empty. Throws `errc::usage` if this machine cannot run it.
ROWLENS_COLD inline instruction_set choose_instruction_set(std::string_view forced) {
    for (std::size_t index = 0; index < instruction_set_names.size(); ++index) {
        const auto set = static_cast<instruction_set>(index);
        if ((forced.empty() || forced == instruction_set_names[index]) && can_run(set)) return set;
    }
    throw error{errc::usage,
                fmt::format("ROWLENS_KERNEL is `{}`, which is no kernel that this machine can run", excerpt{forced})};
}

/// Chosen once, as the environment variable ROWLENS_KERNEL says.
inline instruction_set chosen_instruction_set() {
    static const instruction_set chosen = [] {
        const char* forced = std::getenv("ROWLENS_KERNEL");
        return choose_instruction_set(forced != nullptr ? forced : "");
    }();
    return chosen;
}

}  // namespace rowlens::detail
