// Template: the gamma, von Mises and Zipf distributions, by rejection.
//
// A loop of attempts keeps a CPU from vectorising. So the common distributions have two speeds:
// the FAST form makes the first attempt or two without a branch, and gives REJECTED if they fail.

// An attempt takes two things from one block: a normal number from words 0 to 2, and the logarithm
// of a uniform number, which decides, from word 3.
INLINE NUM FN(candidate_normal)(const RandomBlock block) {
    const NUM radius = INSTRUCTION(sqrt)(2 * FN(exponential)(block.first));
    const NUM angle = ((NUM)(int)(block.second >> 32) + LITERAL(0.5)) * LITERAL(0x1p-31);
    return radius * FN(exact_quarter_sine)(angle);
}

INLINE NUM FN(log_of_decider)(const RandomBlock block) {
    return FN(random_log)(((NUM)(uint)block.second + LITERAL(0.5)) * LITERAL(0x1p-32));
}

// Marsaglia and Tsang (2000), for shape >= 1. Their test is rearranged so that its terms do not
// grow with the shape. A shape that is infinite or NaN passes it, and is the result.
INLINE NUM FN(gamma_attempt)(const RandomBlock block, const NUM shape) {
    const NUM third = LITERAL(0.3333333333333333333), d = shape - third;
    const NUM z = FN(candidate_normal)(block);
    const NUM w = z * (third / INSTRUCTION(sqrt)(d)), root = 1 + w;
    const NUM log_ratio = z * z / 6 + d * (3 * FN(exact_log_less)(root, w, w) - w * w * w);
    const int fails = (root <= 0) | (FN(log_of_decider)(block) > log_ratio);
    return fails ? REJECTED : d * (root * root * root);
}

OUTLINE NUM FN(random_gamma_u64)(ulong key, ulong stream, ulong counter, NUM shape) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const NUM value = FN(gamma_attempt)(philox(key, stream + attempt, counter), shape);
        if (value != REJECTED) return value;
    }
    return shape;
}

INLINE NUM FAST(random_gamma_u64_)(ulong key, ulong stream, ulong counter, NUM shape) {
    return FN(gamma_attempt)(philox(key, stream, counter), shape);
}

// An angle of t half turns has the density exp(-2 kappa sin^2(pi t / 2)). That lies under a
// constant, and also under the normal curve exp(-2 kappa t^2), which is closer for a large kappa.
OUTLINE NUM FN(random_vonmises_u64)(ulong key, ulong stream, ulong counter, NUM kappa) {
    const int is_flat = kappa < LITERAL(0.4);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const RandomBlock block = philox(key, stream + attempt, counter);
        const NUM z = is_flat ? 0 : FN(candidate_normal)(block);
        const NUM t = is_flat ? FN(with_sign)(FN(fine_fraction)(block.first), block.second)
                              : z / (2 * INSTRUCTION(sqrt)(kappa));
        const NUM sine = FN(exact_quarter_sine)(t), log_ratio = z * z / 2 - kappa * sine * sine * 2;
        const int fails = (INSTRUCTION(fabs)(t) > 1) | (FN(log_of_decider)(block) > log_ratio);
        if (!fails) return t * REAL_PI;
    }
    return 0;
}

// Devroye (1986), for the exponent 1 + excess: the whole part of a Pareto number. As in NumPy, the
// distribution is cut off where int64 ends.
OUTLINE long FN(random_zipf_u64)(ulong key, ulong stream, ulong counter, NUM excess) {
    const NUM log_beyond = -63 * REAL_LN2 * excess;
    const NUM beyond = FN(random_exp)(log_beyond), within = -FN(random_expm1)(log_beyond);
    const NUM chance_of_one = -FN(random_expm1)(-REAL_LN2 * excess);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const RandomBlock block = philox(key, stream + attempt, counter);
        const NUM above = beyond + within * FN(fine_fraction)(~block.first);
        const NUM below = within * FN(fine_fraction)(block.first);
        const NUM pareto = FN(random_exp)(-FN(exact_log_less)(above, -below, 0) / excess);
        const NUM k = INSTRUCTION(floor)(pareto);
        const NUM chance_of_k = -FN(random_expm1)(-FN(random_log1p)(1 / k) * excess);
        if (FN(fine_fraction)(block.second) * k * chance_of_k <= chance_of_one)
            return FN(saturated)(k);
    }
    return 1;
}
