import { join } from 'node:path';
import { z } from 'zod';
import { THEMES } from '../../shared/presentation/desktop.ts';
import { jsonFile } from '../platform/workspace/json-file.ts';

const schema = z
  .object({
    bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
    isMaximized: z.boolean(),
    /** The page keeps the theme too. This copy colours the window before the page has loaded. */
    theme: z.enum(THEMES),
    staysInTray: z.boolean(),
    recentWorkspaces: z.array(z.string()),
  })
  .partial();
type Values = z.infer<typeof schema>;

/** What the desktop app remembers across workspaces. */
export interface Preferences {
  read(): Values;
  update(changes: Values): void;
}

export function openPreferences(home: string): Preferences {
  const file = jsonFile(join(home, 'preferences.json'), schema, {});
  let values = file.read();
  return {
    read: () => values,
    update(changes) {
      const next = { ...values, ...changes };
      if (JSON.stringify(next) === JSON.stringify(values)) return;
      values = next;
      try {
        file.write(values);
      } catch {
        // A full disk must not keep the window from opening or closing. The change holds until the app quits.
      }
    },
  };
}
