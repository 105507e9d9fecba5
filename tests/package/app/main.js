import { compute } from './compute.js';

globalThis.outcome = compute(globalThis.settings);
