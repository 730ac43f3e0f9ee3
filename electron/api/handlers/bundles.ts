import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BundleRequest, MergeReport } from '../../../shared/contract/bundles.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { decide, listConflicts, resolveOwn } from '../../sharing/bundles/conflicts.ts';
import { partialPath } from '../../sharing/bundles/export.ts';
import { makeScratch, removeScratch, withScratch } from '../../sharing/bundles/scratch.ts';
import { readShownBundle } from '../../sharing/bundles/shown.ts';
import { suppliedRoots } from '../../sharing/checkpoints/roots.ts';
import { type Host, procedure, streamProgress } from '../procedure.ts';
import type { TaskOptions } from '../tasks/runner.ts';

const api = procedure.bundles;

/** The user's own workspace, also while a bundle is shown. */
export function ownWorkspace(host: Host): Dependencies {
  const deps = host.current();
  return deps.ledger.isBundle ? (host.own?.() ?? deps) : deps;
}

/** Adds the timestamp authorities that the user trusts in their workspace. */
function completed(host: Host, request: BundleRequest): BundleRequest {
  const roots = [...suppliedRoots(ownWorkspace(host).ledger.db), ...(request.roots ?? [])];
  return { ...request, path: resolve(request.path), roots };
}

function merge(host: Host, request: BundleRequest, isPreview: boolean, options: TaskOptions): Promise<MergeReport> {
  return withScratch((scratch) =>
    host.runTask(ownWorkspace(host), 'mergeBundle', { ...completed(host, request), scratch, isPreview }, options),
  );
}

export const bundles = {
  preview: api.preview.handler(({ context: { host, deps }, input, signal }) =>
    streamProgress((report) => host.runTask(deps, 'previewExport', input, { report, signal })),
  ),
  export: api.export.handler(({ context: { host, deps }, input, signal }) =>
    streamProgress((report) => {
      const path = resolve(input.path);
      return withScratch((scratch) =>
        host.runTask(deps, 'exportBundle', { ...input, path, scratch }, { report, signal }),
      ).finally(() => rmSync(partialPath(path), { force: true }));
    }),
  ),
  verify: api.verify.handler(({ context: { host, deps }, input, signal }) =>
    streamProgress((report) =>
      withScratch((scratch) =>
        host.runTask(deps, 'verifyBundle', { ...completed(host, input), scratch }, { report, signal }),
      ),
    ),
  ),
  open: api.open.handler(({ context: { host }, input, signal }) =>
    streamProgress(async (report) => {
      if (!host.open) throw new UserError('This process serves one workspace only.');
      const scratch = makeScratch();
      let isShown = false;
      try {
        const request = { ...completed(host, input), scratch };
        const verification = await host.runTask(ownWorkspace(host), 'showBundle', request, { report, signal });
        if (verification.ok) await host.open({ bundle: scratch });
        isShown = verification.ok;
        return verification;
      } finally {
        if (!isShown) await removeScratch(scratch);
      }
    }),
  ),
  opened: api.opened.handler(({ context }) => readShownBundle(context.deps.ledger)),
  previewMerge: api.previewMerge.handler(({ context: { host }, input, signal }) =>
    streamProgress((report) => merge(host, input, true, { report, signal })),
  ),
  merge: api.merge.handler(({ context: { host }, input, signal }) =>
    streamProgress((report) => merge(host, input, false, { report, signal })),
  ),
  conflicts: api.conflicts.handler(({ context, input }) =>
    context.deps.ledger.read((db) => listConflicts(db, input.event)),
  ),
  decide: api.decide.handler(({ context, input }) => decide(context.deps.ledger, input)),
  resolve: api.resolve.handler(({ context, input }) => resolveOwn(context.deps.ledger, input)),
};
