/** Each list runs from the bottom up: a folder imports only from those before it. */
const LAYERS = {
  shared: ['model', 'proofs', 'scoring', 'feeds', 'shapes', 'venues', 'contract', 'presentation', 'charts'],
  electron: [
    'ledger',
    'platform',
    'archive',
    'scoring',
    'questions',
    'sharing',
    'forecasting',
    'claims',
    'today',
    'doctor',
    'demo',
    'api',
    'cli',
    'desktop',
  ],
  renderer: ['state', 'components', 'charts', 'screens'],
};

/** @type {(name: string, from: object, to: object) => object} */
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layers = Object.entries(LAYERS).flatMap(([root, folders]) =>
  folders
    .slice(0, -1)
    .map((folder, index) =>
      forbid(
        `${root}-layers`,
        { path: `^${root}/${folder}/` },
        { path: `^${root}/(${folders.slice(index + 1).join('|')})/` },
      ),
    ),
);

export default {
  forbidden: [
    ...layers,
    forbid('no-cycle', {}, { circular: true }),
    { ...forbid('no-folder-cycle', {}, { circular: true }), scope: 'folder' },
    forbid('no-loose-file', { path: '^(shared|electron)/[^/]+$' }, {}),
    forbid('no-node-outside-main', { path: '^(shared|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid('no-main-outside-main', { path: '^(shared|renderer)/' }, { path: '^electron/|/better-sqlite3/' }),
    forbid('no-page-outside-page', { path: '^(shared|electron)/' }, { path: '^renderer/|node_modules/react/' }),
    forbid('electron-in-desktop-only', { pathNot: '^electron/desktop/' }, { path: 'node_modules/electron/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    preserveSymlinks: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
