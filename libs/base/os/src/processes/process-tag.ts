/** Tells this process's scratch files from others'. Its id is not enough, as each sandboxed command counts from 1. */
export const PROCESS_TAG = `${process.pid}-${Math.random().toString(36).slice(2, 8)}`;
