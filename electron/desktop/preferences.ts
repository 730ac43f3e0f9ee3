import { join } from 'node:path';
import { z } from 'zod';
import { jsonFile } from '../workspace/json-file.ts';

const schema = z.object({
  size: z.object({ width: z.int(), height: z.int() }).optional(),
  staysInTray: z.boolean().optional(),
});
type Values = z.infer<typeof schema>;

/** What the desktop app remembers across workspaces. */
export interface Preferences {
  read(): Values;
  update(changes: Values): void;
}

export function openPreferences(home: string): Preferences {
  const file = jsonFile(join(home, 'preferences.json'), schema, {});
  return { read: () => file.read(), update: (changes) => file.write({ ...file.read(), ...changes }) };
}
