import { z } from 'zod';
import { safe } from './route.ts';

export const diagnostics = {
  /** Versions, counts and the end of the log, as text for a bug report. It holds no key, content or path. */
  read: safe.output(z.string()),
  /** Logs a fault of the page. Only its class and its places in the app's own code are kept. */
  logFault: safe.input(z.object({ name: z.string().max(100), stack: z.string().max(20_000) })),
};
