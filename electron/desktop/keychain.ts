import { join } from 'node:path';
import { safeStorage } from 'electron';
import { z } from 'zod';
import { UserError } from '../../shared/model/errors.ts';
import type { KeyStore } from '../platform/dependencies.ts';
import { jsonFile } from '../platform/workspace/json-file.ts';
import { memoryKeyStore } from '../platform/workspace/open.ts';

/** Linux without a keyring falls back on a fixed password, which protects nothing. */
function hasKeychain(): boolean {
  if (process.platform !== 'linux') return true;
  return safeStorage.getSelectedStorageBackend() !== 'basic_text' && safeStorage.isEncryptionAvailable();
}

/** Keys are encrypted with a secret in the OS keychain, and kept in the app's folder, outside every workspace. */
export function openKeyStore(home: string): KeyStore {
  if (!hasKeychain()) return memoryKeyStore();
  const file = jsonFile(join(home, 'keys.json'), z.array(z.tuple([z.string(), z.base64()])), []);
  const without = (name: string): [string, string][] => file.read().filter(([other]) => other !== name);
  return {
    storage: 'keychain',
    get(name) {
      const sealed = new Map(file.read()).get(name);
      try {
        return sealed === undefined ? undefined : safeStorage.decryptString(Buffer.from(sealed, 'base64'));
      } catch {
        // The keychain is locked or was reset, so the key has to be typed again.
        return undefined;
      }
    },
    set(name, key) {
      if (!safeStorage.isEncryptionAvailable())
        throw new UserError('The keychain is locked. Unlock it, or use an environment variable.');
      file.write([...without(name), [name, safeStorage.encryptString(key).toString('base64')]]);
    },
    delete: (name) => file.write(without(name)),
  };
}
