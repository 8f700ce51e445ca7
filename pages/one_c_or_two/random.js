// The stream of numpy.random.default_rng(words).random(), to which the seeds in links refer:
// O'Neill's PCG64 (XSL-RR), seeded through NumPy's SeedSequence.

const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/**
 * Return a function that gives the stream's next number in [0, 1).
 * @param {number[]} words At most four whole numbers below 2³².
 */
export function uniformStream(words) {
  const [start, sequence] = seedsFrom(words);
  const increment = 2n * sequence + 1n;
  let state = (increment + start) * MULTIPLIER + increment;
  return () => {
    state = BigInt.asUintN(128, state * MULTIPLIER + increment);
    const folded = BigInt.asUintN(64, (state >> 64n) ^ state);
    const rotated = BigInt.asUintN(64, ((folded << 64n) | folded) >> (state >> 122n));
    return Number(rotated >> 11n) / 2 ** 53;
  };
}

/** Spread a few small numbers over two of 128 bits. @param {number[]} words */
function seedsFrom(words) {
  const [hashIn, hashOut] = [hasher(0x43b0d7e5, 0x931e8875), hasher(0x8b51f9dd, 0x58f38ded)];
  const pool = [0, 1, 2, 3].map((i) => hashIn(words[i] ?? 0));
  for (const from of pool.keys()) {
    for (const to of pool.keys()) {
      if (to === from) continue;
      pool[to] = fold(Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hashIn(pool[from])));
    }
  }
  return [0, 1].map(() => {
    const [a, b, c, d] = pool.map((word) => BigInt(hashOut(word)));
    return (b << 96n) | (a << 64n) | (d << 32n) | c;
  });
}

/** @param {number} key @param {number} step @returns {(word: number) => number} */
function hasher(key, step) {
  return (word) => {
    const mixed = word ^ key;
    key = Math.imul(key, step);
    return fold(Math.imul(mixed, key));
  };
}

/** @param {number} word */
function fold(word) {
  return (word ^ (word >>> 16)) >>> 0;
}
