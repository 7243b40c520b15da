/** Whether this is `npm run test:long`. */
export const LONG = Boolean(process.env.OGUARD_TEST_LONG);

/** Cases that repeat a behaviour on one more toolchain or host, which only the long run has time for. */
export const inLongRun = (...cases) => (LONG ? cases : []);
