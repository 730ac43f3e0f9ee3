import {
  chmodSync,
  cpSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { demand, ROOT } from '../shell.ts';
import { BUNDLE_TYPE, DEBIAN, ICONS, LINUX, MAINTAINER, ON_PATH } from './config.ts';

const NAME = LINUX.executableName;
const HOME = `/opt/${manifest.productName}`;
const DEBIAN_ARCH = process.arch === 'x64' ? 'amd64' : process.arch;
const STEM = `${manifest.name}-${manifest.version}-linux`;

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=${manifest.productName}
Comment=${LINUX.description}
Exec=${HOME}/${NAME} %F
Icon=${NAME}
Terminal=false
StartupWMClass=${NAME}
Categories=${LINUX.category};
MimeType=${BUNDLE_TYPE.mimeType};
`;

const MIME_TYPE = `<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="${BUNDLE_TYPE.mimeType}">
    <comment>${BUNDLE_TYPE.description}</comment>
    <sub-class-of type="application/zip"/>
    <icon name="${NAME}"/>
    <glob pattern="*.${BUNDLE_TYPE.ext}"/>
  </mime-type>
</mime-info>
`;

/** There are no maintainer scripts: dpkg's triggers refresh the menus, the icons and the MIME types. */
function controlFile(kilobytes: number): string {
  return `Package: ${manifest.name}
Version: ${manifest.version.replaceAll('-', '~')}
Architecture: ${DEBIAN_ARCH}
Maintainer: ${MAINTAINER}
Installed-Size: ${kilobytes}
Depends: ${DEBIAN.depends.join(', ')}
Recommends: ${DEBIAN.recommends.join(', ')}
Section: ${DEBIAN.packageCategory}
Priority: optional
Description: ${LINUX.synopsis}
 ${LINUX.description}.
`;
}

function layOut(app: string, root: string): void {
  const place = (path: string): string => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  cpSync(app, place(HOME), { recursive: true, verbatimSymlinks: true });
  symlinkSync(`${HOME}/${NAME}`, place(`usr/bin/${NAME}`));
  cpSync(ON_PATH, place('usr/bin/reckoner'));
  writeFileSync(place(`usr/share/applications/${NAME}.desktop`), DESKTOP_ENTRY);
  writeFileSync(place(`usr/share/mime/packages/${NAME}.xml`), MIME_TYPE);
  for (const icon of globSync('*.png', { cwd: ICONS }))
    cpSync(join(ICONS, icon), place(`usr/share/icons/hicolor/${basename(icon, '.png')}/apps/${NAME}.png`));
  const licence = readFileSync(join(ROOT, 'LICENSE'), 'utf8');
  const others = `The notices of the software that it includes are in ${HOME} and ${HOME}/resources.\n`;
  writeFileSync(place(`usr/share/doc/${manifest.name}/copyright`), `${licence}\n${others}`);
  writeFileSync(place('DEBIAN/control'), controlFile(Number.parseInt(demand('du', ['-sk', root]), 10)));
  // Whatever the umask was, every user may read the app and none may change it.
  demand('chmod', ['-R', 'u=rwX,go=rX', root]);
  // Where user namespaces are closed, as on Ubuntu 24.04, Chromium's sandbox needs this helper to run as root.
  chmodSync(join(root, HOME, 'chrome-sandbox'), 0o4755);
}

/** Makes a .deb of an app folder, beside it, and returns its path. dpkg-deb's own choice, xz, takes minutes. */
export function buildDeb(app: string, { isCompressed = true } = {}): string {
  const file = join(dirname(app), `${STEM}-${DEBIAN_ARCH}.deb`);
  const root = mkdtempSync(join(dirname(app), 'deb-'));
  try {
    layOut(app, root);
    demand('dpkg-deb', [
      '--root-owner-group',
      ...(isCompressed ? ['-Zgzip', '-z6'] : ['-Znone']),
      '--build',
      root,
      file,
    ]);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
  return file;
}

/** Makes a .tar.gz of an app folder with the system's tar, beside that folder, and returns its path. */
export function buildArchive(app: string): string {
  const name = `${STEM}-${process.arch}`;
  const file = join(dirname(app), `${name}.tar.gz`);
  const neutral = ['--owner=0', '--group=0', '--numeric-owner', '--mode=u=rwX,go=rX'];
  demand('tar', ['-czf', file, '-C', app, ...neutral, `--transform=s,^\\.,${name},S`, '.']);
  return file;
}
