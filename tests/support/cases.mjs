// The case files that tests replay: the project's own, and a larger collection if one lies beside the checkout.
import fs from 'node:fs';
import { caseFilesAt } from '../../scripts/lib/case-files.mjs';
import { inRoot, SHARED_CASES } from '../../scripts/lib/project.mjs';

export const caseFiles = ['data', SHARED_CASES]
  .map((folder) => inRoot(folder))
  .filter(fs.existsSync)
  .flatMap((folder) => caseFilesAt(folder));
