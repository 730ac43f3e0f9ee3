import { z } from 'zod';
import { blobHash, label, stamp } from './common.ts';

/** One version of a prompt template. A later entry with the same name is the next version. */
export const prompt = z.strictObject({
  name: label,
  template: blobHash,
  written: stamp.optional(),
});
