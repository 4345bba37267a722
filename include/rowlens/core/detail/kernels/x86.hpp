#pragma once

// The intrinsics that the x86 kernels use.
//
// With g++ 12, <immintrin.h> takes over half a second to parse, mostly for instruction sets that no kernel has. Its
// parts may be included only while its guard is defined, so the guard is set around them and then removed; a later
// <immintrin.h> adds the other parts. The parts change between releases, so any other compiler gets them all.
// So does an unoptimised build: after a precompiled header that has fmt, g++ 12 wrongly defines __OPTIMIZE__, and would
// then misread the parts that a program includes later.
#if defined(__x86_64__)
#if defined(__GNUC__) && __GNUC__ == 12 && !defined(__clang__) && defined(__OPTIMIZE__) && \
    !defined(_X86GPRINTRIN_H_INCLUDED)
// clang-format off
#include <smmintrin.h>
#define _X86GPRINTRIN_H_INCLUDED
#include <bmiintrin.h>
#include <bmi2intrin.h>
#undef _X86GPRINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
using __mmask32 = unsigned int;  // The next part needs only this of the large <avx512vlintrin.h>.
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
#include <avx512vbmiintrin.h>
#include <avx512vbmi2intrin.h>
#include <vpclmulqdqintrin.h>
#undef _IMMINTRIN_H_INCLUDED
// clang-format on
#else
#include <immintrin.h>
#endif
#endif
