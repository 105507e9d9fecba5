// What the core tells of a compiled graph.

export interface StepDescription {
  /** The kernel, with what was fused into it. */
  name: string;
  shapes: string;
  flops: number;
}

export interface GraphDescription {
  steps: StepDescription[];
  /** The memory held for constants, after packing. */
  weightBytes: number;
  /** The memory that intermediate results share. */
  arenaBytes: number;
  /** The graph as text, pass by pass, if it was built with `dump`. */
  dump?: string;
}
