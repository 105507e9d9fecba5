import { replayFiles } from './replay-files.mjs';

self.onmessage = ({ data }) => replayFiles(data).then(self.postMessage, self.reportError);
