// What the table of cases draws its tensors from.
import { Random } from '../tests/support/random.mjs';

/** A tensor yet to be filled, with values in `range`. A constant one is a weight, which a graph may pack ahead. */
export class Blank {
  constructor(dataType, shape, { range = dataType.startsWith('u') ? [1, 8] : [-4, 4], constant = false } = {}) {
    Object.assign(this, { dataType, shape, range, constant });
  }
}

export class Shapes extends Random {
  /** @param size the least number of elements in a case's main tensor */
  constructor(seed, size, dataType) {
    super(seed);
    this.size = size;
    this.dataType = dataType;
  }

  /** Dimensions of about equal, and seldom round, sizes. */
  dimensions(rank, size = this.size) {
    let left = size * this.real(1, 1.1);
    return Array.from({ length: rank }, (_, axis) => {
      const isLast = axis === rank - 1;
      const dimension = Math.ceil(left ** (1 / (rank - axis)) * (isLast ? 1 : this.real(0.75, 1.25)));
      left /= dimension;
      return dimension;
    });
  }

  tensor(shape, traits) {
    return new Blank(this.dataType, shape, traits);
  }

  ofRank(rank, traits) {
    return this.tensor(this.dimensions(rank), traits);
  }

  weight(shape, range = [-0.1, 0.1]) {
    return this.tensor(shape, { range, constant: true });
  }

  indices(shape, size, dataType = 'int32') {
    return new Blank(dataType, shape, { range: [0, size] });
  }

  /** A number of channels, rows or units: at least 32 in large cases, and not a round number. */
  width() {
    return Math.ceil(Math.cbrt(this.size) * this.real(0.5, 1));
  }

  /** One image of `c` channels, at least 5 pixels a side. */
  image(layout, c = this.width(), size = this.size) {
    const [h, w] = this.dimensions(2, size / c).map((side) => Math.max(side, 5));
    return this.tensor(layout === 'nchw' ? [1, c, h, w] : [1, h, w, c]);
  }
}
