import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { chunksFor } from './build/chunks.ts';
import { bundledLlama, LLAMA_EXTERNALS } from './build/llama.ts';
import { thirdPartyNotices } from './build/notices.ts';
import { withoutClashingShims } from './build/shims.ts';
import { inlinedSiteScript } from './build/site-script.ts';

const notices = thirdPartyNotices();

const ENTRIES = {
  desktop: 'electron/desktop/main.ts',
  reckoner: 'electron/cli/launcher.ts',
  worker: 'electron/api/worker.ts',
  'chunks-worker': 'electron/questions/imports/rows/chunks-worker.ts',
  engine: 'electron/forecasting/local/engine/main.ts',
  'markup-worker': 'electron/forecasting/tools/read/markup-worker.ts',
  'relay-worker': 'electron/platform/net/relay-worker.ts',
  'zip-worker': 'electron/sharing/bundles/format/zip-worker.ts',
};

/** What a command loads, and what scoring adds to that. */
const URGENT = ['electron/cli/main.ts', 'electron/scoring/verdicts/leaderboard.ts'];

export default defineConfig({
  main: {
    plugins: [bundledLlama(), withoutClashingShims(), inlinedSiteScript(), notices],
    build: {
      outDir: 'dist/main',
      rolldownOptions: {
        external: [LLAMA_EXTERNALS],
        input: ENTRIES,
        // Chunks stay beside the entries, since code finds the project's root from its own folder.
        output: {
          format: 'es',
          chunkFileNames: '[name]-[hash].js',
          codeSplitting: chunksFor(URGENT, Object.values(ENTRIES)),
        },
      },
    },
  },
  preload: {
    plugins: [notices],
    build: {
      outDir: 'dist/preload',
      // A sandboxed preload script cannot be an ES module.
      rolldownOptions: { input: { preload: 'electron/desktop/preload.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), notices],
    build: {
      outDir: 'dist/renderer',
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
