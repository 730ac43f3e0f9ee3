import type { ReactElement } from 'react';
import { hasBundleName } from '../../../shared/model/files.ts';
import { closeDialog, useOverlays } from '../../state/overlays.ts';
import { onDemand } from './on-demand.tsx';

const Palette = onDemand<object>(async () => (await import('./Palette.tsx')).Palette);
const ShortcutSheet = onDemand<object>(async () => (await import('./ShortcutSheet.tsx')).ShortcutSheet);
const DownloadDialog = onDemand(async () => (await import('../events/import/DownloadDialog.tsx')).DownloadDialog);
const LinkDialog = onDemand(async () => (await import('../events/markets/LinkBox.tsx')).LinkDialog);
const PublishDialog = onDemand(async () => (await import('../challenges/PublishDialog.tsx')).PublishDialog);
const ImportDialog = onDemand(async () => (await import('../events/import/ImportDialog.tsx')).ImportDialog);
const BundleDialog = onDemand(async () => (await import('../sharing/BundleDialog.tsx')).BundleDialog);

export function Dialogs(): ReactElement {
  const {
    dialog,
    importQueue: [path],
    bundles,
  } = useOverlays();
  const FileDialog =
    path !== undefined && (bundles.includes(path) || hasBundleName(path)) ? BundleDialog : ImportDialog;
  return (
    <>
      {path !== undefined && <FileDialog key={path} path={path} />}
      {dialog === 'palette' && <Palette />}
      {dialog === 'shortcuts' && <ShortcutSheet />}
      {dialog === 'link' && <LinkDialog onClose={closeDialog} />}
      {dialog === 'challenge' && <PublishDialog onClose={closeDialog} />}
      {dialog === 'download' && <DownloadDialog onClose={closeDialog} />}
    </>
  );
}
