// Cuts an element-wise operation into boxes. A box takes one index of each outer axis, a run of one axis, and all of the
// inner ones. So its part of every tensor, broadcast or not, is contiguous.
import { countOf } from '../core/descriptor.js';

type Shape = readonly number[];

export class Boxes {
  /** How many indices of the cut axis a box takes. The last box of a row may take fewer. */
  readonly run: number;
  readonly #output: Shape;
  readonly #axis: number;

  /** For an output with more than `maxElements`, the most that a box may have. */
  constructor(output: Shape, maxElements: number) {
    let axis = output.length - 1;
    let inner = 1;
    while (inner * output[axis] <= maxElements) inner *= output[axis--];
    this.run = Math.floor(maxElements / inner);
    this.#output = output;
    this.#axis = axis;
  }

  #padded(shape: Shape): number[] {
    return [...new Array(this.#output.length - shape.length).fill(1), ...shape];
  }

  /** The shape of a tensor's part of a box with this run. */
  partOf(shape: Shape, run: number): number[] {
    const [size, ...inner] = this.#padded(shape).slice(this.#axis);
    return [Math.min(size, run), ...inner];
  }

  /** The run of the last box of each row, if that is a shorter one, or else 0. */
  get lastRun(): number {
    return this.#output[this.#axis] % this.run;
  }

  /** Visits each box in order, with the element at which its part of each tensor starts. */
  forEach(shapes: Shape[], visit: (starts: number[], isShort: boolean) => void): void {
    const strides = shapes.map((shape) =>
      this.#padded(shape).map((size, axis, sizes) => (size === 1 ? 0 : countOf(sizes.slice(axis + 1)))),
    );
    const walk = (axis: number, origins: number[]) => {
      const size = this.#output[axis];
      const isCut = axis === this.#axis;
      for (let index = 0; index < size; index += isCut ? this.run : 1) {
        const starts = origins.map((origin, tensor) => origin + index * strides[tensor][axis]);
        if (isCut) visit(starts, index + this.run > size);
        else walk(axis + 1, starts);
      }
    };
    walk(0, new Array(shapes.length).fill(0));
  }
}
