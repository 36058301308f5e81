// A small seeded source of choices.

export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1) | 1;
    this.below(1);
  }

  below(limit) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}
