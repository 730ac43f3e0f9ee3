import { cpSync, globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Configuration } from 'electron-builder';
import manifest from '../../package.json' with { type: 'json' };
import { required } from '../../shared/model/errors.ts';
import { APP_ID } from '../../shared/presentation/desktop.ts';
import type { Electron } from '../electron-binary.ts';
import { NOTICES_FILE } from '../notices.ts';
import { ROOT } from '../shell.ts';

export const ICONS = join(ROOT, 'build', 'icons');
/** What a .deb installs as /usr/bin/reckoner. */
export const ON_PATH = join(ROOT, 'build', 'packaging', 'on-path.sh');
export const MAINTAINER = 'The Reckoner contributors';
export const BUNDLE_TYPE = { ext: 'reckoner', description: 'Reckoner bundle', mimeType: 'application/x-reckoner' };

export const LINUX = {
  // `reckoner` is the command.
  executableName: 'reckoner-desktop',
  category: 'Science;DataVisualization',
  synopsis: 'forecasting workbench',
  description: 'Score forecasters beside prediction markets',
};

/** GTK brings most of what Chromium links to. Newer Debian and Ubuntu have renamed two libraries. */
export const DEBIAN = {
  packageCategory: 'science',
  depends: [
    'libc6 (>= 2.34)',
    'libstdc++6',
    'libgtk-3-0t64 | libgtk-3-0',
    'libasound2t64 | libasound2',
    'libgbm1',
    'libnss3',
    'libudev1',
  ],
  recommends: ['libnotify4', 'libsecret-1-0', 'xdg-utils', 'bubblewrap', 'socat'],
};

const SYSTEM = { darwin: 'mac', win32: 'win' }[process.platform as string] ?? process.platform;
const METAL = SYSTEM === 'mac' && process.arch === 'arm64' ? '-metal' : '';
const LLAMA_BUILD = `node_modules/@node-llama-cpp/${SYSTEM}-${process.arch}${METAL}`;
const SQLITE = 'node_modules/better-sqlite3';
const SQLITE_FILES = ['package.json', 'lib', `prebuilds/${process.platform}-${process.arch}.node`];

/**
 * The command brings its own Node, so that the app's binary can stay fused. As `extraResources`, these files would be
 * left out of the app itself.
 */
function addCommand(resources: string): void {
  const [node, script] = process.platform === 'win32' ? ['node.exe', 'reckoner.cmd'] : ['node', 'reckoner'];
  const licence = required(globSync('node_modules/node/node_modules/*/LICENSE', { cwd: ROOT })[0], "Node's licence");
  const copy = (from: string, to: string): void => cpSync(join(ROOT, from), join(resources, to), { recursive: true });
  copy(`build/packaging/bin/${script}`, `bin/${script}`);
  copy(`node_modules/node/bin/${node}`, `command/${node}`);
  copy(licence, 'command/LICENSE.node.txt');
  const native = [LLAMA_BUILD, ...SQLITE_FILES.map((file) => `${SQLITE}/${file}`)];
  for (const path of ['package.json', ...manifest.files, ...native]) copy(path, `command/${path}`);
}

/** Nothing in the environment or on the command line can make the app's binary run other code. */
const FUSES: Configuration['electronFuses'] = {
  runAsNode: false,
  enableNodeOptionsEnvironmentVariable: false,
  enableNodeCliInspectArguments: false,
  grantFileProtocolExtraPrivileges: false,
  onlyLoadAppFromAsar: true,
  enableEmbeddedAsarIntegrityValidation: true,
  enableCookieEncryption: true,
  // Setting fuses breaks the signature that Apple silicon demands even of an unsigned app.
  resetAdHocDarwinSignature: true,
};

/** electron-builder's configuration, for this machine's system and processor. */
export function builderConfig(electron: Electron, output: string): Configuration {
  return {
    appId: APP_ID,
    copyright: `Copyright © 2026 ${MAINTAINER}`,
    artifactName: '${name}-${version}-${os}-${arch}.${ext}',
    directories: { output, buildResources: ICONS },
    electronDist: electron.directory,
    electronVersion: electron.version,
    electronFuses: FUSES,
    extraMetadata: { author: { name: MAINTAINER }, desktopName: `${LINUX.executableName}.desktop` },
    // All else is bundled, so this turns off the rebuilding and copying of node_modules, which holds a whole Node.
    beforeBuild: () => Promise.resolve(false),
    files: [
      'dist/{main,preload,renderer}/**',
      { from: SQLITE, to: SQLITE, filter: SQLITE_FILES },
      { from: LLAMA_BUILD, to: LLAMA_BUILD },
    ],
    asar: { smartUnpack: false },
    // The system loads these, and cannot see into the archive.
    asarUnpack: ['**/*.node', `${LLAMA_BUILD}/bins/**`],
    extraResources: [
      { from: 'LICENSE', to: 'LICENSE.txt' },
      { from: NOTICES_FILE, to: 'THIRD-PARTY-NOTICES.txt' },
    ],
    afterPack({ packager, appOutDir }): void {
      rmSync(join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
      rmSync(join(appOutDir, 'version'), { force: true });
      addCommand(packager.getResourcesDir(appOutDir));
    },
    fileAssociations: [{ ...BUNDLE_TYPE, name: `${manifest.productName}.Bundle`, role: 'Viewer' }],
    publish: null,
    linux: { ...LINUX, target: ['AppImage', 'deb'], icon: ICONS, maintainer: MAINTAINER, syncDesktopName: true },
    deb: { ...DEBIAN, fpm: [`${ON_PATH}=/usr/bin/reckoner`] },
    // The default is --no-sandbox.
    appImage: { executableArgs: [] },
    mac: { target: 'dmg', icon: join(ICONS, 'icon.icns'), category: 'public.app-category.productivity' },
    win: { target: 'nsis', icon: join(ICONS, 'icon.ico') },
    // electron-builder promises file associations only to an installation for all users.
    nsis: { oneClick: false, perMachine: true, allowToChangeInstallationDirectory: true },
  };
}
