// Replays the case files that a visitor drops or chooses.
import { type Case, CaseFileError, type Engine, readCases, replay, Score } from '../replay/index.js';
import { byId, element, nextTask } from './dom.js';

/** The files in data/, which the build copies beside the page. */
declare const SAMPLE_FILES: string[];

const MS_BETWEEN_FRAMES = 30;

function showFailure(title: string, lines: readonly string[]): void {
  byId('failures').append(
    element('li', {}, element('strong', {}, title), ...lines.map((line) => element('p', {}, line))),
  );
}

function showScore(score: Score): void {
  byId('score').textContent = String(score);
  byId('score').classList.toggle('failed', score.failed > 0);
  const rows = [...score.bySubject].map(([name, { passed, total, worstUlp }]) => {
    const cells = [`${passed} of ${total} passed`, `worst ${worstUlp} ULP`].map((text) => element('td', {}, text));
    return element('tr', {}, element('th', {}, name), ...cells);
  });
  byId('subjects').replaceChildren(...rows);
}

async function casesIn(file: File, score: Score): Promise<Case[]> {
  try {
    return readCases(file.name, new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    score.addBrokenFile();
    const why = error instanceof CaseFileError ? error.message : 'If it is a folder, drop the files in it instead.';
    showFailure(`${file.name} cannot be read`, [why]);
    return [];
  }
}

async function replayFiles(files: readonly File[], engines: readonly Engine[]): Promise<void> {
  const score = new Score();
  byId('failures').replaceChildren();
  const queue = [];
  for (const file of files) for (const testCase of await casesIn(file, score)) queue.push({ file, testCase });

  const progress = Object.assign(byId<HTMLProgressElement>('progress'), { hidden: false, max: queue.length, value: 0 });
  let drawnAt = performance.now();
  for (const { file, testCase } of queue) {
    const outcome = await replay(testCase, engines);
    score.addCase(testCase, outcome);
    if (outcome.faults.length > 0) showFailure(`${file.name}: ${testCase.name}`, outcome.faults);
    progress.value++;
    if (performance.now() - drawnAt < MS_BETWEEN_FRAMES) continue;
    showScore(score);
    await nextTask();
    drawnAt = performance.now();
  }
  showScore(score);
}

const fetchSample = async (name: string) => new File([await (await fetch(`data/${name}`)).blob()], name);

export function startPlayer(engines: readonly Engine[]): void {
  // Files that arrive during a replay wait their turn.
  let playing = Promise.resolve();
  const play = (files: readonly File[]) => {
    if (files.length > 0) playing = playing.then(() => replayFiles(files, engines));
  };

  const input = byId<HTMLInputElement>('files');
  input.onchange = () => {
    play([...(input.files ?? [])]);
    input.value = '';
  };
  byId('samples').onclick = async () => play(await Promise.all(SAMPLE_FILES.map(fetchSample)));

  // The whole page takes drops, so that a near miss does not make the browser open the file.
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      byId('drop').classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') play([...(event.dataTransfer?.files ?? [])]);
    });
  }
}
