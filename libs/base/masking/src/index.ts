export { isEnvFileName } from './env-files.ts';
export { Masker, withoutTags } from './masker.ts';
export { maskComplaint, maskerOf, maskerOfRun, maskingIn } from './maskers.ts';
export { maskCredentials, SECRET_SHAPES } from './shapes.ts';
export { sourceMasker, withoutPrivateKeys, type SourceMasker } from './source-text.ts';
