/** Tells a recorder whose files to note, and where. Code from Node's compile cache lacks the positions that a record needs. */
export const RECORDING = 'OGUARD_ROOT={root} OGUARD_CAPTURES={scratch}/captures NODE_DISABLE_COMPILE_CACHE=1';
