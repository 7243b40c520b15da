export type { Host } from './host.ts';
export { HOSTS } from './hosts.ts';
export { targetNames } from './install/targets.ts';
export { examine } from './operations/doctor.ts';
export { installGuard, type Installed, type InstallRequest } from './operations/install.ts';
export { uninstallGuard } from './operations/uninstall.ts';
export { isGuardTool } from './protocol/mcp-shells.ts';
export { senderOf } from './sender.ts';
export { whoLine, whoOf } from './who.ts';
