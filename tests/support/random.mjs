/** A seeded source of random numbers: a Weyl sequence through MurmurHash3's mixer. */
export class Random {
  #state = 0;

  /** @param {string | number} seed */
  constructor(seed) {
    for (const character of String(seed)) this.#state = this.uint32() ^ character.codePointAt(0);
  }

  uint32() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    const once = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  }

  /** From `low` up to `high`, which is left out. */
  real(low = 0, high = 1) {
    return low + (this.uint32() / 2 ** 32) * (high - low);
  }

  /** From `low` to `high`, both included. */
  integer(low, high) {
    return Math.floor(this.real(low, high + 1));
  }

  chance(probability = 0.5) {
    return this.real() < probability;
  }

  pick(items) {
    return items[this.integer(0, items.length - 1)];
  }

  shuffled(items) {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.integer(0, i);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
