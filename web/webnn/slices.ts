// Shares the thread with the rest of the page. All contexts together work for one slice of time, and then wait for a
// task of the event loop. A slice spans microtasks too, so a loop of awaited calls cannot starve the page.
import { taskPoster } from '../core/host.js';

/** The task that ends a slice is posted as it begins, so others may have to wait for two. */
const SLICE_MS = 10;

const waiting: (() => void)[] = [];
let deadline: number | undefined;
let postEndOfSlice: (() => void) | undefined;

function endSlice(): void {
  deadline = undefined;
  while (waiting.length > 0 && hasTime()) waiting.shift()?.();
}

/** Whether work may go on now. The first call after the event loop has turned begins a slice. */
export function hasTime(): boolean {
  const now = performance.now();
  if (deadline === undefined) {
    deadline = now + SLICE_MS;
    postEndOfSlice ??= taskPoster(endSlice);
    postEndOfSlice();
  }
  return now < deadline;
}

/** Calls `resume` in a later slice, in turn with others. Only for use once `hasTime` has said no. */
export function waitForSlice(resume: () => void): void {
  waiting.push(resume);
}
