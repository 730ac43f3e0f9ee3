import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, capture, IS_ROOT, say } from './shell.ts';

export const WINDOW_PACKAGES = [
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libxss1',
  'libxtst6',
  'fonts-noto-core',
  'fonts-noto-cjk',
];

/** A proxy and its certificates, a session bus, a keyring, a notification server and the sandbox. The tests start each themselves. */
export const TEST_PACKAGES = [
  'tinyproxy-bin',
  'openssl',
  'libnss3-tools',
  'dbus',
  'gnome-keyring',
  'libsecret-1-0',
  'libnotify4',
  'dunst',
  'bubblewrap',
  'socat',
];

/** Newer Debian and Ubuntu have renamed some libraries with a `t64` suffix. */
function spellings(name: string): string[] {
  return [`${name}t64`, name];
}

function isInstalled(name: string): boolean {
  return spellings(name).some(
    (one) => capture('dpkg-query', ['-W', '-f=${db:Status-Status}', one]).output === 'installed',
  );
}

function available(names: string[]): string[] {
  return names.map((name) => spellings(name).find((one) => capture('apt-cache', ['show', one]).ok) ?? name);
}

/** As root it installs what is missing; otherwise it prints the command. Other systems are left to their own tools. */
export function ensureSystemPackages(names: string[]): void {
  if (process.platform !== 'linux' || !capture('dpkg-query', ['--version']).ok) return;
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  if (!IS_ROOT) {
    say(
      `System packages are missing. Install them with:\n  sudo apt-get update && sudo apt-get install -y ${available(missing).join(' ')}`,
    );
    return;
  }
  say(`Installing system packages: ${missing.join(' ')}`);
  capture('apt-get', ['update']);
  const { ok, output } = capture('apt-get', ['install', '-y', '--no-install-recommends', ...available(missing)], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
  if (!ok) say(`They could not be installed:\n${output}`);
}

/** Debian's own build. It is only unpacked, since installing it would start a web server on port 80. */
export const NGINX = join(CACHE, 'nginx', 'usr', 'sbin', 'nginx');

export function ensureNginx(): void {
  if (existsSync(NGINX) || !capture('dpkg-query', ['--version']).ok) return;
  const folder = join(CACHE, 'nginx');
  mkdirSync(folder, { recursive: true });
  const script = 'cd "$0" && apt-get download nginx && dpkg-deb -x nginx_*.deb . && rm nginx_*.deb';
  const unpack = (): ReturnType<typeof capture> => capture('sh', ['-c', script, folder]);
  if (unpack().ok) return;
  if (IS_ROOT) capture('apt-get', ['update']);
  const { ok, output } = unpack();
  if (!ok) say(`nginx could not be fetched:\n${output}`);
}
