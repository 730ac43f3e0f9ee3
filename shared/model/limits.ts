const MIB = 1024 * 1024;

/** Past one of these, Reckoner refuses at once and names the limit. */
export const LIMITS = {
  fileBytes: 2048 * MIB,
  documentBytes: 256 * MIB,
  unpackedBundleBytes: 8192 * MIB,
  cellBytes: 16 * MIB,
  pageBytes: 4 * MIB,
  replyBytes: 16 * MIB,
  requestBytes: MIB,
  agentWritesADay: 10_000,
  agentBytesADay: 32 * MIB,
  nesting: 64,
  marketsPerEvent: 2000,
} as const;

/** In characters. What is longer is stored whole, and cut where it is printed for people. JSON and CSV keep all of it. */
export const PRINTED = { cell: 300, line: 2000 } as const;
