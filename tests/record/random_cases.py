"""Cases for the distributions that take parameters."""
import os

import numpy as np
import tensorflow as tf

from recorder import case, floats, main

raw = tf.raw_ops
CLOSE = {"rtol": 1e-4, "atol": 1e-5}


@case
def GammaVariates(c):
    for dtype in (np.float32, np.float64):
        alpha = c.feed(np.array([[0.05, 0.7, 1], [1.5, 30, np.nan]], dtype))
        c.check(raw.RandomGamma(shape=[20], alpha=alpha, seed=1, seed2=2),
                raw.StatelessRandomGammaV2(shape=[4, 5, 2, 3], seed=[3, 4], alpha=alpha),
                tf.random.stateless_gamma([20, 2, 3], [5, 6], alpha, dtype=dtype), **CLOSE)
    c.fails(raw.StatelessRandomGammaV2(shape=c.feed(np.int32([3, 2])), seed=[3, 4], alpha=alpha))


@case
def PoissonVariates(c):
    rates = c.feed(np.float32([0, -1, 0.4, 9.9, 10, 55, 1e6]))
    c.check(raw.RandomPoissonV2(shape=[40], rate=rates, seed=1, seed2=2),
            tf.random.stateless_poisson([40, 7], [3, 4], rates))


@case
def BinomialVariates(c):
    counts = c.feed(np.float32([[0], [7], [25], [1000], [1e7]]))
    chances = c.feed(np.float32([0, 0.01, 0.45, 0.5, 0.9, 1]))
    c.check(tf.random.stateless_binomial([20, 5, 6], [1, 2], counts, chances),
            tf.random.stateless_binomial([2], [1, 2], 5.0, c.feed(np.float32(np.nan)), tf.float32))
    generator = tf.random.Generator.from_seed(7)
    with tf.control_dependencies([generator.uniform([2])]):
        drawn = generator.binomial([3, 5, 6], counts, chances)
    with tf.control_dependencies([drawn]):
        c.check(drawn, generator.state.read_value(), init=[generator.state.initializer])


@case
def TruncatedVariates(c):
    for dtype in (np.float32, np.float64):
        low = c.feed(np.array([-2, -0.5, 3, -np.inf, 1, -9, 2], dtype))
        high = c.feed(np.array([2, 1, np.inf, -2, 1.2, -4, 6], dtype))
        mean, deviation = dtype(0.25), dtype(1.5)
        c.check(tf.random.stateless_parameterized_truncated_normal([15, 7], [1, 2], mean, deviation, low, high),
                [raw.ParameterizedTruncatedNormal(shape=[7, 31], means=mean, stdevs=deviation, minvals=a, maxvals=b,
                                                  seed=3)
                 for a, b in [(low, high), (low[0], high[0])]], **CLOSE)
    c.fails(tf.random.stateless_parameterized_truncated_normal([7], [1, 2], mean, deviation, high, low))


@case
def ManyCategories(c):
    c.check(tf.random.stateless_categorical(c.feed(floats(60, 30)), 9, [1, 2]))


@case
def UnigramSamplers(c):
    classes = c.feed(np.int64([[0, 3], [5, 2]]))
    for unique in (False, True):
        c.check(tf.random.fixed_unigram_candidate_sampler(classes, 2, 5, unique, 9, distortion=0.75, num_reserved_ids=2,
                                                          unigrams=[9, 1, 30, 4, 4, 7, 2], seed=1), **CLOSE)
    (c.folder / "words.csv").write_text("".join(f"word,{count}\n" for count in range(1, 13)))
    os.chdir(c.folder)
    c.check(tf.random.fixed_unigram_candidate_sampler(classes, 2, 20, False, 6, "words.csv", num_shards=2, shard=1,
                                                      seed=2), **CLOSE)


if __name__ == "__main__":
    main()
