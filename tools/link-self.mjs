// Lets Nx find the plugin and the executors in this checkout, so that the repository can guard itself.
import { linkPackage, ROOT } from './scratch.mjs';

linkPackage(ROOT, ROOT);
