// For each operator, a row:
//   draw(draw)                random arguments, by their WebIDL names and in their order, with `options` last
//   reference(call)           the outputs, computed plainly from the arguments and options in one object
//   tolerance(outputs, call)  how close the package must come; exact where it is left out
import { elementwise } from './elementwise.mjs';
import { indexing } from './indexing.mjs';
import { matrix } from './matrix.mjs';
import { movement } from './movement.mjs';
import { normalization } from './normalization.mjs';
import { quantization } from './quantization.mjs';
import { recurrent } from './recurrent.mjs';
import { reductions } from './reduction.mjs';
import { windowed } from './window.mjs';

export const OPERATORS = {
  ...elementwise,
  ...movement,
  ...indexing,
  ...reductions,
  ...normalization,
  ...matrix,
  ...windowed,
  ...recurrent,
  ...quantization,
};
