// Has Mocha run the chosen files, and report each test.
import { attach } from '../inside/attach.ts';

attach({});
