// The build writes this from libs/languages/*/file-names.json. Edit those, and commit the result.
import type { FileNames } from './file-names.ts';

export const FILE_NAMES = {
  java: {"endings":["java"],"caches":[".gradle"],"workFolders":["target"],"inHome":[".gradle",".m2"]},
  python: {"endings":["py","pyi"],"testSide":"(^|/)(test_[^/]*|[^/]*_test|conftest|tests)\\.py$","caches":["__pycache__",".pytest_cache"],"workFolders":[".tox",".nox",".hypothesis"]},
  rust: {"endings":["rs"],"testSide":"(^|/)tests?\\.rs$","workFolders":["target"],"inHome":[".cargo"]},
} satisfies Record<string, FileNames>;
