import { LAYERS } from './layers.mjs';
import { QUANTIZED_LAYERS } from './quantized-layers.mjs';
import { TRANSFORMER_LAYERS } from './transformer-layers.mjs';

export const FAMILIES = { ...LAYERS, ...TRANSFORMER_LAYERS, ...QUANTIZED_LAYERS };
