import { Failure } from '../../scripts/lib/command.mjs';
import { fetchMiniLm } from '../../scripts/lib/hub.mjs';

/** Options for test(): skips, with the reason, where neither the models' folder nor the hub has MiniLM. */
export const NEEDS_MINILM = await fetchMiniLm().then(
  () => ({}),
  (error) => (error instanceof Failure ? { skip: error.message.split('\n')[0] } : Promise.reject(error)),
);
