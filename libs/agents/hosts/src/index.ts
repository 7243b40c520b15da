export { diagnose } from './doctor/diagnose.ts';
export type { Host } from './host.ts';
export { HOSTS } from './hosts.ts';
export { findPlace } from './install/place.ts';
export { targetNames } from './install/targets.ts';
export { installGuard, type Installed, type InstallRequest } from './operations/install.ts';
export { uninstallGuard } from './operations/uninstall.ts';
export { whoLine, whoOf } from './who.ts';
