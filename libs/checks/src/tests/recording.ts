/** Tells a recorder whose files to note, and where. */
export const RECORDING = 'OGUARD_ROOT={root} OGUARD_CAPTURES={scratch}/captures';
