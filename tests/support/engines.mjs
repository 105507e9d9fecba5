// The two ways into the package, as the replayer's engines.
import { directEngine, webnnEngine } from '../../build/replay.js';
import { loadOps, webnn } from './product.mjs';

export const throughWebNN = await webnnEngine(webnn);
export const direct = directEngine(await loadOps());
export const engines = [throughWebNN, direct];
