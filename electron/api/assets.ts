import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** This file stands two folders below the project's root, both as source and when built. */
export const ROOT = join(import.meta.dirname, '..', '..');
const IS_SOURCE = import.meta.filename.endsWith('.ts');

export const RENDERER_DIRECTORY = join(ROOT, 'dist', 'renderer');
export const PRELOAD_FILE = join(ROOT, 'dist', 'preload', 'preload.cjs');
export const WORKER_FILE = pathToFileURL(join(ROOT, IS_SOURCE ? 'electron/api/worker.ts' : 'dist/main/worker.js'));

/** Inline styles are for React Aria and ECharts, which inject them. Nothing remote can load. */
export const PAGE_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};
