// Run-time choice of instruction set. Hot code is written once, as plain loops; `Isa::run`
// inlines it into a function that the compiler builds for that instruction set.
#pragma once

#include <cstdint>
#include <string_view>

#ifdef __GNUC__
#define KINGME_INLINE [[gnu::always_inline]] inline
#define KINGME_INLINE_LAMBDA __attribute__((always_inline))
#define KINGME_NOINLINE [[gnu::noinline]]
#else
#define KINGME_INLINE __forceinline
#define KINGME_INLINE_LAMBDA
#define KINGME_NOINLINE __declspec(noinline)
#endif

#if defined(__GNUC__) && defined(__x86_64__) && !defined(KINGME_BASELINE_ONLY)
#define KINGME_X86_DISPATCH
#endif

namespace kingme {

struct Baseline {
    static constexpr std::string_view name = "baseline";
    template <class Work, class... Args> KINGME_NOINLINE static auto run(Work work, Args... args) {
        return work(args...);
    }
};

#ifdef KINGME_X86_DISPATCH
struct Avx2 {
    static constexpr std::string_view name = "avx2";
    template <class Work, class... Args>
    [[gnu::noinline, gnu::target("avx2,bmi,bmi2,popcnt")]] static auto run(Work work,
                                                                           Args... args) {
        return work(args...);
    }
};

struct Avx512 {
    static constexpr std::string_view name = "avx512";
    template <class Work, class... Args>
    [[gnu::noinline, gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx512vpopcntdq,"
                                 "bmi,bmi2,popcnt")]] static auto
    run(Work work, Args... args) {
        return work(args...);
    }
};
#endif

// Calls `choose` with the tag of the best instruction set that this processor has. Without
// `Wide`, that is AVX2 at most.
template <bool Wide = true, class Choose> auto with_best_isa(const Choose& choose) {
#ifdef KINGME_X86_DISPATCH
#ifndef KINGME_NO_AVX512
    if constexpr (Wide) {
        if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vpopcntdq")) {
            return choose(Avx512{});
        }
    }
#endif
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        return choose(Avx2{});
    }
#endif
    return choose(Baseline{});
}

// Runs `work`, a KINGME_INLINE_LAMBDA, as compiled for the best instruction set.
template <class Work> auto run_fast(const Work& work) {
    return with_best_isa([&](auto isa) { return decltype(isa)::run(work); });
}

KINGME_INLINE void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

} // namespace kingme
