/** The files that pytest collects by default. */
export const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
