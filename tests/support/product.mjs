// The built package's entry points, configured from the environment as scripts/lib/package.mjs describes.
import { importPackage } from '../../scripts/lib/package.mjs';

export { dist, entryUrl } from '../../scripts/lib/package.mjs';

export const { webnn, loadOps, diagnostics, settings } = await importPackage();
export const { ml, MLGraphBuilder, install, configure } = webnn;
